import type { Theta } from "../../model/values.js";
import { checkTruthText, isDistribution, parseTheta } from "../../text/theta.js";
import type { TruthOption } from "../../truth/truth.js";
import { type Input, type Parse, requiredFlag } from "./input.js";
import { pointing } from "./model.js";

export const parseTruth: Parse<TruthOption> = (text, name, earlier) => {
  if (!isDistribution(text)) return parseTheta(text, name, earlier);
  pointing((written) => checkTruthText(written, earlier.model), text);
  return text;
};

export const truth: Input<TruthOption> = requiredFlag(
  "--truth <values>",
  'what gives the data: values such as mu=0,sigma=1 or p=[0.2,0.3,0.5], a distribution such as "student_t(3, 0, 1)", or statements such as "y ~ normal(x^2, 1)"',
  parseTruth,
);

export const at: Input<Theta> = requiredFlag("--at <values>", "parameter values, such as mu=0,sigma=1", parseTheta);
