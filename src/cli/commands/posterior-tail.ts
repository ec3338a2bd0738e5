import { posteriorTail } from "../../index.js";
import { summariseTails, tailTable } from "../../text/tables/posterior-tail.js";
import { command } from "../command.js";
import { report } from "../failure.js";
import { covariates } from "../input/covariates.js";
import { data } from "../input/data.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { learningRate, tolerance } from "../input/numbers.js";
import { tails } from "../input/tail.js";
import { parseTruth } from "../input/theta.js";

export default command({
  name: "posterior-tail",
  summary: "the log posterior probability beyond center ± ε, beside its approximations",
  example: '--model "y ~ cauchy(mu, 3); mu ~ normal(0, 50)" --parameter mu --epsilon 5 data.csv',
  inputs: {
    model,
    ...tails("the parameter's value at the mode"),
    truth: flag("--truth <values>", "the truth in Fu and Kass's exponent (default: the mode)", parseTruth),
    covariates,
    learningRate,
    tolerance,
    data,
  },
  run: ({ model, data: { columns, counts }, ...options }) =>
    summariseTails(posteriorTail(model, columns, { counts, ...options }), report),
  tabulate: tailTable,
  plot: {
    subject: "the log of both tails as the rows arrive, with the Fu–Kass slope",
    draw: (plots, _, { model, data: { columns, counts }, ...options }, size) =>
      plots.plotTail(plots.tailPath(model, columns, { counts, ...options }), size),
  },
});
