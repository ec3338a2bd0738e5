import { wbic } from "../../index.js";
import { rounded, stepFor } from "../../text/digits.js";
import { parseNumber } from "../../text/numbers.js";
import { figures } from "../../text/table.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { flag } from "../input/input.js";
import { model } from "../input/model.js";

export default command({
  name: "wbic",
  summary: "Watanabe's estimate of the log evidence, which holds for singular models too",
  example: '--model "y ~ normal(a * b, 10); a ~ normal(0, 5); b ~ normal(0, 5)" data.csv',
  inputs: {
    model,
    tolerance: flag(
      "--tolerance <error>",
      "the error to reach (default: 1e-4, or 0.05 past three parameters)",
      parseNumber,
    ),
    data,
  },
  run: ({ model, tolerance, data: { columns, counts } }) => wbic(model, columns, { counts, tolerance }),
  tabulate: ({ value, error, learningRate }, { tolerance = 1e-4 }) =>
    figures(["WBIC", { value, error, step: stepFor(tolerance) }], ["learning rate", rounded(learningRate, 1e-6)]),
});
