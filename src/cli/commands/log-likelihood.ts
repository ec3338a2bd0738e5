import { logLikelihood } from "../../index.js";
import { rounded } from "../../text/digits.js";
import { figures } from "../../text/table.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { model } from "../input/model.js";
import { at } from "../input/theta.js";

export default command({
  name: "log-likelihood",
  summary: "the log-likelihood of data at given parameter values",
  example: '--model "y ~ cauchy(mu, sigma); mu ~ normal(0, 50); sigma ~ lognormal(0, 1)" --at mu=25,sigma=3 data.csv',
  inputs: { model, at, data },
  run: ({ model, at, data: { columns, counts } }) => logLikelihood(model, columns, { at, counts }),
  tabulate: (sum) => figures(["log-likelihood", rounded(sum, 1e-6)]),
});
