import { type Draws, logLikelihood } from "../../index.js";
import { rounded } from "../../text/digits.js";
import { figures } from "../../text/table.js";
import { command } from "../command.js";
import { atOrDraws as at } from "../input/at.js";
import { data } from "../input/data.js";
import { model } from "../input/model.js";

export default command({
  name: "log-likelihood",
  summary: "the log-likelihood of data at given parameter values, or at each of a file of draws",
  example: '--model "y ~ cauchy(mu, sigma); mu ~ normal(0, 50); sigma ~ lognormal(0, 1)" --at mu=25,sigma=3 data.csv',
  inputs: { model, at, data },
  run: ({ model, at, data: { columns, counts } }): number | Float64Array =>
    logLikelihood(model, columns, { at: at as Draws, counts }),
  tabulate: (sum) => (typeof sum === "number" ? figures(["log-likelihood", rounded(sum, 1e-6)]) : sum),
});
