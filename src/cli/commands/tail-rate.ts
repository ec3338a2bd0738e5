import { tailRate } from "../../index.js";
import { figures, flattened } from "../../text/table.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { model } from "../input/model.js";
import { tails } from "../input/tail.js";
import { truth } from "../input/theta.js";

export default command({
  name: "tail-rate",
  summary: "the exponent at which the posterior probability beyond center ± ε falls with n",
  example: '--model "x ~ cauchy(mu, 1); mu ~ normal(0, 10)" --truth mu=0 --parameter mu --epsilon 0.5',
  inputs: { model, truth, covariates, ...tails("the parameter's true value") },
  run: ({ model, ...options }) => tailRate(model, options),
  tabulate: ({ rate, upper, lower, ...rest }) => figures(...flattened({ rate, upper, lower, ...rest })),
});
