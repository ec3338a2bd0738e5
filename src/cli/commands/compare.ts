import { type Contrast, failuresIn, type Swept, sweptContrasts } from "../../applications/sensitivity.js";
import { type Comparison, compare, type Model } from "../../index.js";
import { listOf, positiveNumber } from "../../options.js";
import { contrastCurves } from "../../plot/curves/sensitivity.js";
import { parseNumbers } from "../../text/numbers.js";
import { comparisonTable } from "../../text/tables/compare.js";
import { namesOf } from "../../text/tables/redundancy-profile.js";
import { contrastsTable } from "../../text/tables/sensitivity.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { flag } from "../input/input.js";
import { models } from "../input/model.js";
import { tolerance } from "../input/numbers.js";
import { sweep } from "../input/settings.js";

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
  run({ sweep, models: labelled, data: { columns, counts }, ...options }): Comparison[] | Swept<Contrast>[] {
    const models = labelled.map(({ model }) => model);
    const of = (each: readonly Model[]): Comparison[] => compare(each, columns, { counts, ...options });
    return sweep ? sweptContrasts(sweep, models, of) : of(models);
  },
  tabulate(result, { sweep, models, tolerance }) {
    if (sweep) return contrastsTable(result as Swept<Contrast>[], tolerance);
    const labels = models.map(({ label }) => label);
    return comparisonTable(result as Comparison[], labels, tolerance);
  },
  failures: failuresIn,
  plot: {
    subject: "the models' Bayes factors and probabilities, or the factors over a range from --set",
    draw(plots, result, { sweep, models }, size) {
      if (sweep) return plots.plotSensitivity(contrastCurves(result as Swept<Contrast>[]), size);
      const labelled = namesOf(models).map((label, k) => ({ label, ...(result[k] as Comparison) }));
      return plots.plotComparison(labelled, size);
    },
  },
});
