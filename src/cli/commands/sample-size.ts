import type { PowerOptions, SizeForPower } from "../../applications/testing/power.js";
import type { SizeForTail } from "../../consistency/tail-size.js";
import { type SizeForDesign, sampleSize, type TailSizeOptions } from "../../index.js";
import { parseNumber } from "../../text/numbers.js";
import { sizeTable } from "../../text/tables/sample-size.js";
import { parseDesign, parseTheta } from "../../text/theta.js";
import type { TruthOption } from "../../truth/truth.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { flag, type Parse } from "../input/input.js";
import { model } from "../input/model.js";
import { design, hypothesis } from "../input/testing.js";
import { parseTruth } from "../input/theta.js";
import { simulate } from "../simulation.js";

/** A test's design is no distribution of the data, so it is read in another way. */
const parseTruthOrDesign: Parse<TruthOption> = (text, name, earlier) =>
  ("null" in earlier && earlier.null !== undefined ? parseDesign : parseTruth)(text, name, earlier);

export default command({
  name: "sample-size",
  summary:
    "the number of observations needed for a test's power, by a Bayes factor or a level, or for a small posterior tail",
  example: '--model "x ~ normal(mu, 1); mu ~ normal(0, 0.5)" --null mu=0 --power 0.8',
  inputs: {
    model,
    null: flag("--null <values>", "for a test: what the null fixes, such as p=0.5", parseTheta),
    threshold: flag(
      "--threshold <factor>",
      "the Bayes factor to reach; without it, the test is of level alpha",
      parseNumber,
    ),
    alpha: hypothesis.alpha,
    design,
    power: flag("--power <probability>", "the chance to decide for the model, under the design", parseNumber),
    truth: flag(
      "--truth <values>",
      "for a test, the same as --design; for a tail, the true parameters or a distribution",
      parseTruthOrDesign,
    ),
    covariates,
    parameter: flag("--parameter <name>", "the parameter whose tail it is", String),
    epsilon: flag("--epsilon <distance>", "how far from the true value the tail begins", parseNumber),
    delta: flag("--delta <probability>", "the posterior probability of the tail to get below", parseNumber),
    assurance: flag("--assurance <share>", "the share of samples that must do so (default: 0.9)", parseNumber),
    simulate,
  },
  run: ({ model, simulate, ...flags }) =>
    simulate<SizeForPower | SizeForDesign | SizeForTail>((settings) =>
      sampleSize(model, { ...flags, ...settings } as PowerOptions & TailSizeOptions),
    ),
  tabulate: sizeTable,
});
