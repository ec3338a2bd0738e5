import { expansion } from "../../index.js";
import { expansionTable } from "../../text/tables/expansion.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { model } from "../input/model.js";
import { size } from "../input/numbers.js";
import { truth } from "../input/theta.js";

export default command({
  name: "expansion",
  summary: "the Clarke–Barron expansion of D_n, with its terms and the matrices I and J",
  example: '--model "x ~ normal(mu, 1); mu ~ normal(0, 10)" --truth "laplace(1, 2)" --n 1e6',
  inputs: { model, truth, covariates, n: size },
  run: ({ model, ...options }) => expansion(model, options),
  tabulate: expansionTable,
});
