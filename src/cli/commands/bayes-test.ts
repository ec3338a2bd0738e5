import type { TestPath } from "../../applications/testing/bayes-test.js";
import { bayesTest } from "../../index.js";
import { parseNumber } from "../../text/numbers.js";
import { bayesTestTable } from "../../text/tables/bayes-test.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";
import { hypothesis, path } from "../input/testing.js";

export default command({
  name: "bayes-test",
  summary: "test a null on data: the Bayes factor, a level-α test and an anytime-valid p-value",
  example: '--model "y ~ normal(mu, 3); mu ~ normal(24, 5)" --null mu=24 data.csv',
  inputs: {
    model,
    ...hypothesis,
    path,
    tolerance: flag("--tolerance <error>", "the error of the log Bayes factor, as for evidence", parseNumber),
    data,
  },
  run: ({ model, data: { columns, counts }, ...options }) => bayesTest(model, columns, { counts, ...options }),
  tabulate: bayesTestTable,
  plot: {
    subject: "the path of the Bayes factor",
    draw(plots, { path }, { model, data: { columns, counts }, ...options }, size) {
      const looks = path ?? (bayesTest(model, columns, { counts, ...options, path: true }).path as TestPath);
      return plots.plotBayesFactor({ ...looks, alpha: options.alpha }, size);
    },
  },
});
