import { failuresIn, type Swept, swept } from "../../applications/sensitivity.js";
import { AsymbayesError, type Model, posterior } from "../../index.js";
import { LIMITS } from "../../limits.js";
import { listOf, openProbability, wholeNumber } from "../../options.js";
import { bandsOf } from "../../plot/curves/intervals.js";
import { parseNumber, parseNumbers } from "../../text/numbers.js";
import { dataTable } from "../../text/table.js";
import { LEVELS, posteriorTable, type Summary, summarise } from "../../text/tables/posterior.js";
import { sweptPosteriorTable } from "../../text/tables/sensitivity.js";
import { command } from "../command.js";
import { report, say } from "../failure.js";
import { data } from "../input/data.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { learningRate, seed, tolerance } from "../input/numbers.js";
import { sweep } from "../input/settings.js";

const tell = (refusal: AsymbayesError): void =>
  refusal.code === "CONDITION" ? say("note", refusal.message) : report(refusal);

export default command({
  name: "posterior",
  summary: "each parameter's posterior mode, mean, standard deviation and quantiles",
  example: '--model "y ~ normal(mu, sigma); mu ~ normal(25, 20); sigma ~ half_cauchy(10)" data.csv',
  inputs: {
    sweep,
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
  run({ sweep, model, quantiles = LEVELS, draws, seed, learningRate, tolerance, data: { columns, counts } }) {
    const of = (each: Model) => posterior(each, columns, { learningRate, tolerance, counts });
    if (sweep && draws !== undefined) throw new AsymbayesError("OPTION", "--draws takes no range in --set.");
    if (sweep) return swept(sweep, [model], ([each]) => [summarise(of(each), quantiles, tell)]);
    if (draws === undefined) return summarise(of(model), quantiles, tell);
    return { draws: of(model).draws(wholeNumber(0, LIMITS.draws)(draws, "--draws"), { seed }) };
  },
  tabulate(result, values) {
    if (Array.isArray(result)) return sweptPosteriorTable(result, values);
    return "draws" in result ? dataTable(result.draws) : posteriorTable(result, values);
  },
  failures: (result) => (Array.isArray(result) ? failuresIn(result) : []),
  plot: {
    subject: "the first six posteriors beside their normal limits, or their intervals over a range from --set",
    check({ sweep, quantiles }) {
      if (sweep && quantiles) throw new AsymbayesError("OPTION", "The picture of a range takes no --quantiles.");
    },
    draw: (plots, result, { sweep, model, learningRate, data: { columns, counts } }, size) =>
      sweep
        ? plots.plotBands(bandsOf(result as Swept<Summary>[]), size)
        : plots.plotPosterior(plots.posteriorCurves(model, columns, { counts, learningRate }), size),
  },
});
