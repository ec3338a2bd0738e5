import { failuresIn, type Swept, swept } from "../../applications/sensitivity.js";
import { type Evidence, evidence } from "../../index.js";
import { evidenceCurves } from "../../plot/curves/sensitivity.js";
import { evidenceTable } from "../../text/tables/evidence.js";
import { sweptTable } from "../../text/tables/sensitivity.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { choice } from "../input/input.js";
import { model } from "../input/model.js";
import { learningRate, tolerance } from "../input/numbers.js";
import { checkSwept, sweep } from "../input/settings.js";

export default command({
  name: "evidence",
  summary: "the log marginal likelihood of data, beside its Laplace and BIC approximations",
  example: '--model "y ~ student_t(4, mu, sigma); mu ~ normal(25, 20); sigma ~ half_cauchy(10)" data.csv',
  inputs: {
    sweep,
    model,
    learningRate,
    tolerance,
    method: choice("--method <name>", "how to integrate", ["auto", "exact", "gauss-hermite", "adaptive", "importance"]),
    data,
  },
  run({ sweep, model, data: { columns, counts }, ...options }): Evidence | Swept<Evidence>[] {
    const of = (each: typeof model): Evidence => evidence(each, columns, { counts, ...options });
    return sweep ? swept(sweep, [model], (models) => models.map(of)) : of(model);
  },
  tabulate: (result, values) =>
    Array.isArray(result) ? sweptTable(result, (rows) => evidenceTable(rows, values)) : evidenceTable(result, values),
  failures: (result) => failuresIn([result].flat()),
  plot: {
    subject: "the log evidence over a range from --set",
    check: checkSwept,
    draw: (plots, result, _, size) => plots.plotSensitivity(evidenceCurves(result as Swept<Evidence>[]), size),
  },
});
