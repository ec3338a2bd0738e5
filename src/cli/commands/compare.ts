import { AsymbayesError } from "../../errors.js";
import { type Comparison, compare, type Model } from "../../index.js";
import { listOf, positiveNumber } from "../../options.js";
import { parseNumbers } from "../../text/numbers.js";
import { comparisonTable } from "../../text/tables/compare.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { flag } from "../input/input.js";
import { definedIn, models } from "../input/model.js";
import { tolerance } from "../input/numbers.js";
import { sweep } from "../input/settings.js";
import { checkSwept, curveOf, failuresIn, type Point, swept, sweptTable } from "../sweep.js";

/** Over a range the best model may change, so each Bayes factor is against one model throughout. */
interface Contrast extends Comparison {
  /** These two count the models from 1. */
  readonly model: number;
  readonly against: number;
  readonly logBayesFactorError: number;
}

/** The first model that the value does not change, which is the null as a rule, or else the first of all. */
function referenceAmong(models: readonly Model[], name: string): number {
  if (models.length === 1)
    throw new AsymbayesError("OPTION", "A Bayes factor needs two models. For one, use evidence.");
  return Math.max(
    0,
    models.findIndex(({ text }) => !definedIn(text).includes(name)),
  );
}

function contrasts(results: readonly Comparison[], reference: number): Contrast[] {
  const base = results[reference];
  return results
    .map((each, k) => ({
      ...each,
      model: k + 1,
      against: reference + 1,
      logBayesFactor: each.logEvidence - base.logEvidence,
      logBayesFactorError: each.error + base.error,
    }))
    .filter(({ model, against }) => model !== against);
}

export default command({
  name: "compare",
  summary: "Bayes factors and posterior probabilities of several models of the same data",
  example: '--model "y ~ normal(mu, 3); mu ~ normal(0, 50)" --model "y ~ cauchy(mu, 3); mu ~ normal(0, 50)" data.csv',
  inputs: {
    sweep,
    models,
    priors: flag(
      "--priors <list>",
      "the models' prior probabilities, or weights, such as 0.9,0.1 (default: equal)",
      (text, name) => listOf(positiveNumber)(parseNumbers(text, name), name),
    ),
    tolerance,
    data,
  },
  run({ sweep, models: labelled, data: { columns, counts }, ...options }): Comparison[] | Point<Contrast>[] {
    const models = labelled.map(({ model }) => model);
    const of = (each: readonly Model[]): Comparison[] => compare(each, columns, { counts, ...options });
    if (!sweep) return of(models);
    const reference = referenceAmong(models, sweep.name);
    return swept(sweep, models, (each) => contrasts(of(each), reference));
  },
  tabulate(result, { sweep, models, tolerance }) {
    if (!sweep)
      return comparisonTable(
        result as Comparison[],
        models.map(({ label }) => label),
        tolerance,
      );
    return sweptTable(result as Point<Contrast>[], (rows) =>
      comparisonTable(
        rows,
        rows.map(({ model, against }) => `${model} against ${against}`),
        tolerance,
      ),
    );
  },
  failures: failuresIn,
  plot: {
    subject: "the log Bayes factors over a range from --set",
    check: checkSwept,
    draw(plots, result, { sweep, models }, size) {
      const points = result as Point<Contrast>[];
      const { against } = points.find((point) => "against" in point) as Contrast;
      const curves = models.map((_, k) => ({
        label: `model ${k + 1}`,
        name: `${sweep?.name}`,
        quantity: `log Bayes factor against model ${against}`,
        level: 0,
        points: curveOf(
          points.filter((point) => "failure" in point || point.model === k + 1),
          ({ logBayesFactor, logBayesFactorError }) => ({ value: logBayesFactor, error: logBayesFactorError }),
        ),
      }));
      return plots.plotSensitivity(curves.toSpliced(against - 1, 1), size);
    },
  },
});
