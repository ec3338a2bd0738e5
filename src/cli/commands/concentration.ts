import { concentration } from "../../index.js";
import { parseNumber } from "../../text/numbers.js";
import { concentrationTable } from "../../text/tables/concentration.js";
import { command } from "../command.js";
import { covariates } from "../input/covariates.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { sizes } from "../input/numbers.js";
import { tails } from "../input/tail.js";
import { truth } from "../input/theta.js";
import { failedSizes, sampling, simulate } from "../simulation.js";

export default command({
  name: "concentration",
  summary: "the simulated exponent of the posterior probability beyond center ± ε at each n, beside its limit",
  example: '--model "x ~ cauchy(mu, 1); mu ~ normal(0, 10)" --truth mu=0 --parameter mu --epsilon 0.5 --n 1e3,1e9',
  inputs: {
    model,
    truth,
    covariates,
    ...tails("the parameter's true value"),
    sizes,
    r: flag("--r <exponent>", "also give the share of samples whose tail exceeds exp(−n·r)", parseNumber),
    sampling,
    simulate,
  },
  run: ({ model, simulate, ...options }) => simulate((settings) => concentration(model, { ...options, ...settings })),
  tabulate: concentrationTable,
  failures: failedSizes,
  plot: {
    subject: "the log of the tails against n, with the Fu–Kass slope",
    draw: (plots, points, _, size) => plots.plotTail(points, size),
  },
});
