import { AsymbayesError } from "../../errors.js";
import { type Sample, sample } from "../../index.js";
import { dataTable } from "../../text/table.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { argument, flag, group } from "../input/input.js";
import { checkDistribution, optionalModel } from "../input/model.js";
import { seed, size } from "../input/numbers.js";
import { parseTruth } from "../input/theta.js";

const misuse = (): AsymbayesError =>
  new AsymbayesError("OPTION", "sample takes either a distribution, or --model and --truth with any --covariates.");

export default command({
  name: "sample",
  summary: "random draws from a distribution, one a line, or a simulated data set of a model as CSV",
  example: '"gamma(2.5, 1)" --n 10 --seed 7',
  inputs: {
    distribution: group({ text: argument("[distribution]", "a distribution in the notation") }, ({ text }) =>
      text === undefined ? text : checkDistribution(text),
    ),
    model: optionalModel,
    truth: flag(
      "--truth <values>",
      "with --model: parameter values, a distribution or statements",
      (text, name, earlier) => {
        if (!earlier.model) throw misuse();
        return parseTruth(text, name, earlier);
      },
    ),
    covariates,
    n: size,
    seed,
  },
  run({ distribution, model, truth, covariates, ...options }): Float64Array | Sample {
    if (distribution !== undefined && !model && !covariates) return sample(distribution, options);
    if (distribution !== undefined || !model || truth === undefined) throw misuse();
    return sample(model, { truth, covariates, ...options });
  },
  tabulate: (result) => (result instanceof Float64Array ? result : dataTable(result)),
});
