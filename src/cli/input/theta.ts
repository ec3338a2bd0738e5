import type { Theta } from "../../model/values.js";
import { isDistribution, parseTheta } from "../../text/theta.js";
import type { TruthOption } from "../../truth/truth.js";
import { type Input, type Parse, requiredFlag } from "./input.js";
import { checkDistribution } from "./model.js";

export const parseTruth: Parse<TruthOption> = (text, name, earlier) =>
  isDistribution(text) ? checkDistribution(text) : parseTheta(text, name, earlier);

export const truth: Input<TruthOption> = requiredFlag(
  "--truth <values>",
  'what gives the data: values such as mu=0,sigma=1 or p=[0.2,0.3,0.5], or a distribution such as "student_t(3, 0, 1)"',
  parseTruth,
);

export const at: Input<Theta> = requiredFlag("--at <values>", "parameter values, such as mu=0,sigma=1", parseTheta);
