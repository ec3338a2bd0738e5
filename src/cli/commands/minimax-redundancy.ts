import { minimaxRedundancy } from "../../index.js";
import { stepFor } from "../../text/digits.js";
import { figures } from "../../text/table.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { model } from "../input/model.js";
import { size, tolerance } from "../input/numbers.js";

export default command({
  name: "minimax-redundancy",
  summary: "the expansion of the least D_n that holds for all θ in the range of the priors",
  example: '--model "x ~ bernoulli(p); p ~ beta(1, 1)" --n 1000',
  inputs: { model, covariates, n: size, tolerance },
  run: ({ model, ...options }) => minimaxRedundancy(model, options),
  tabulate: ({ value, logJeffreysIntegral, error }, { tolerance }) =>
    figures(
      ["minimax redundancy (nats)", { value, error, step: stepFor(tolerance) }],
      ["log ∫ √det I", { value: logJeffreysIntegral, error, step: stepFor(tolerance) }],
    ),
});
