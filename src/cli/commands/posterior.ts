import { type AsymbayesError, posterior } from "../../index.js";
import { LIMITS } from "../../limits.js";
import { listOf, openProbability, wholeNumber } from "../../options.js";
import { parseNumber, parseNumbers } from "../../text/numbers.js";
import { dataTable } from "../../text/table.js";
import { LEVELS, posteriorTable, summarise } from "../../text/tables/posterior.js";
import { command } from "../command.js";
import { report, say } from "../failure.js";
import { data } from "../input/data.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { learningRate, seed, tolerance } from "../input/numbers.js";

const tell = (refusal: AsymbayesError): void =>
  refusal.code === "CONDITION" ? say("note", refusal.message) : report(refusal);

export default command({
  name: "posterior",
  summary: "each parameter's posterior mode, mean, standard deviation and quantiles",
  example: '--model "y ~ normal(mu, sigma); mu ~ normal(25, 20); sigma ~ half_cauchy(10)" data.csv',
  inputs: {
    model,
    quantiles: flag("--quantiles <list>", "their probabilities (default: 0.025,0.5,0.975)", (text, name) =>
      listOf(openProbability)(parseNumbers(text, name), name),
    ),
    draws: flag("--draws <count>", "write this many independent draws as CSV, in place of the table", parseNumber),
    seed,
    learningRate,
    tolerance,
    data,
  },
  run({ model, quantiles = LEVELS, draws, seed, learningRate, tolerance, data: { columns, counts } }) {
    const found = posterior(model, columns, { learningRate, tolerance, counts });
    if (draws === undefined) return summarise(found, quantiles, tell);
    return { draws: found.draws(wholeNumber(0, LIMITS.draws)(draws, "--draws"), { seed }) };
  },
  tabulate: (result, values) => ("draws" in result ? dataTable(result.draws) : posteriorTable(result, values)),
  plot: {
    subject: "the posteriors of the first six parameters, beside their normal limits",
    draw: (plots, _, { model, learningRate, data: { columns, counts } }, size) =>
      plots.plotPosterior(plots.posteriorCurves(model, columns, { counts, learningRate }), size),
  },
});
