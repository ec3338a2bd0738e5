import { bayesTest } from "../../index.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { parseNumber } from "../input/numbers.js";
import { hypothesis, path } from "../input/testing.js";
import { rounded } from "../output/digits.js";
import { figures, tableOf } from "../output/table.js";

export default command({
  name: "bayes-test",
  summary: "test a null on data: the Bayes factor, the decision and an anytime-valid p-value",
  example: '--model "y ~ normal(mu, 3); mu ~ normal(24, 5)" --null mu=24 data.csv',
  inputs: {
    model,
    ...hypothesis,
    path,
    tolerance: flag("--tolerance <error>", "the error of the log Bayes factor, as for evidence", parseNumber),
    data,
  },
  run: ({ model, data: { columns, counts }, ...options }) => bayesTest(model, columns, { counts, ...options }),
  tabulate: ({ path, ...test }) =>
    path
      ? tableOf([...path.n.keys()], {
          n: (look) => path.n[look],
          "log Bayes factor": (look) => rounded(path.logBayesFactor[look], Math.max(path.error, 1e-6)),
          "anytime p-value": (look) => path.anytimePValue[look],
          "least so far": (look) => path.leastPValue[look],
        })
      : figures(
          ["n", test.n],
          ["log Bayes factor", { value: test.logBayesFactor, error: test.error, step: 1e-6 }],
          ["critical value of log p0/m", rounded(test.criticalValue, 1e-6)],
          ["reject at this fixed n", test.reject === null ? null : test.reject ? "yes" : "no"],
          ["p-value at this fixed n", test.pValue],
          ["anytime p-value", test.anytimePValue],
        ),
});
