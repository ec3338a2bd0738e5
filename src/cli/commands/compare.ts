import { compare } from "../../index.js";
import { stepFor } from "../../text/digits.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { models } from "../input/model.js";
import { tolerance } from "../input/numbers.js";

export default command({
  name: "compare",
  summary: "Bayes factors and posterior probabilities of several models of the same data",
  example: '--model "y ~ normal(mu, 3); mu ~ normal(0, 50)" --model "y ~ cauchy(mu, 3); mu ~ normal(0, 50)" data.csv',
  inputs: { models, tolerance, data },
  run: ({ models, tolerance, data: { columns, counts } }) =>
    compare(
      models.map(({ model }) => model),
      columns,
      { tolerance, counts },
    ),
  tabulate(results, { models, tolerance }) {
    const step = stepFor(tolerance);
    const worst = Math.max(...results.map(({ error }) => error));
    return {
      titles: ["log evidence", "log Bayes factor", "probability", "model"],
      rows: results.map(({ logEvidence, error, logBayesFactor, probability }, index) => [
        { value: logEvidence, error, step },
        { value: logBayesFactor, error: 2 * worst, step, bare: true },
        { value: probability, error: 2 * worst * probability, bare: true },
        models[index].label,
      ]),
    };
  },
});
