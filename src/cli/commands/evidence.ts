import { evidence } from "../../index.js";
import { evidenceTable } from "../../text/tables/evidence.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { choice } from "../input/input.js";
import { model } from "../input/model.js";
import { tolerance } from "../input/numbers.js";

export default command({
  name: "evidence",
  summary: "the log marginal likelihood of data, beside its Laplace and BIC approximations",
  example: '--model "y ~ student_t(4, mu, sigma); mu ~ normal(25, 20); sigma ~ half_cauchy(10)" data.csv',
  inputs: {
    model,
    tolerance,
    method: choice("--method <name>", "how to integrate", ["auto", "exact", "gauss-hermite", "adaptive", "importance"]),
    data,
  },
  run: ({ model, data: { columns, counts }, ...options }) => evidence(model, columns, { counts, ...options }),
  tabulate: evidenceTable,
});
