import type { PowerOptions, SizeForPower } from "../../applications/testing/power.js";
import type { SizeForTail } from "../../consistency/tail-size.js";
import { sampleSize, type TailSizeOptions } from "../../index.js";
import { rounded } from "../../text/digits.js";
import { parseNumber } from "../../text/numbers.js";
import { figures, type Table } from "../../text/table.js";
import { designFigures } from "../../text/tables/test-design.js";
import { parseTheta } from "../../text/theta.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { hypothesis } from "../input/testing.js";
import { parseTruth } from "../input/theta.js";
import { simulate } from "../simulation.js";

function forPower({ n, standardError, asymptotic, design }: SizeForPower): Table {
  return figures(
    ["n", standardError > 0 ? { value: n, error: standardError, step: 1 } : n],
    ["n by the limit", asymptotic],
    ...designFigures(design),
  );
}

function forTail({ n, range, assurance, standardError, asymptotic }: SizeForTail): Table {
  return figures(
    ["n", n],
    ["clearly too few", range[0]],
    ["clearly enough", range[1]],
    ["assurance at n", { value: assurance, error: standardError }],
    ["n by the exponent", rounded(asymptotic, 1)],
  );
}

export default command({
  name: "sample-size",
  summary: "the number of observations needed for a test's average power, or for a small posterior tail",
  example: '--model "x ~ normal(mu, 1); mu ~ normal(0, 0.5)" --null mu=0 --power 0.8',
  inputs: {
    model,
    null: flag("--null <values>", "for a test: the parameters under the null, such as p=0.5", parseTheta),
    alpha: hypothesis.alpha,
    power: flag("--power <probability>", "the chance to reject, averaged over the prior", parseNumber),
    truth: flag("--truth <values>", "for a tail: the true parameters, or a distribution", parseTruth),
    covariates,
    parameter: flag("--parameter <name>", "the parameter whose tail it is", String),
    epsilon: flag("--epsilon <distance>", "how far from the true value the tail begins", parseNumber),
    delta: flag("--delta <probability>", "the posterior probability of the tail to get below", parseNumber),
    assurance: flag("--assurance <share>", "the share of samples that must do so (default: 0.9)", parseNumber),
    simulate,
  },
  run: ({ model, simulate, ...flags }) =>
    simulate<SizeForPower | SizeForTail>((settings) =>
      sampleSize(model, { ...flags, ...settings } as PowerOptions & TailSizeOptions),
    ),
  tabulate: (result) => ("design" in result ? forPower(result) : forTail(result)),
});
