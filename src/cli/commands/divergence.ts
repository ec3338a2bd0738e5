import { divergence } from "../../index.js";
import { figures } from "../../text/table.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { model } from "../input/model.js";
import { at, truth } from "../input/theta.js";

export default command({
  name: "divergence",
  summary: "the Kullback–Leibler divergence from a truth to the model at given parameter values",
  example: '--model "x ~ exponential(rate); rate ~ gamma(1, 1)" --truth "weibull(2, 1)" --at rate=2',
  inputs: { model, truth, covariates, at },
  run: ({ model, ...options }) => divergence(model, options),
  tabulate: (nats) => figures(["divergence (nats)", nats]),
});
