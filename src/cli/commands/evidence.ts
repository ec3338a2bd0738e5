import { type Evidence, evidence } from "../../index.js";
import { evidenceTable } from "../../text/tables/evidence.js";
import { command } from "../command.js";
import { data } from "../input/data.js";
import { choice } from "../input/input.js";
import { model } from "../input/model.js";
import { learningRate, tolerance } from "../input/numbers.js";
import { sweep } from "../input/settings.js";
import { checkSwept, curveOf, failuresIn, type Point, swept, sweptTable } from "../sweep.js";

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
  run({ sweep, model, data: { columns, counts }, ...options }): Evidence | Point<Evidence>[] {
    const of = (each: typeof model): Evidence => evidence(each, columns, { counts, ...options });
    return sweep ? swept(sweep, [model], (models) => models.map(of)) : of(model);
  },
  tabulate: (result, values) =>
    Array.isArray(result) ? sweptTable(result, (rows) => evidenceTable(rows, values)) : evidenceTable(result, values),
  failures: (result) => failuresIn([result].flat()),
  plot: {
    subject: "the log evidence over a range from --set",
    check: checkSwept,
    draw(plots, result, { sweep }, size) {
      const points = curveOf(result as Point<Evidence>[], ({ logEvidence, error }) => ({ value: logEvidence, error }));
      return plots.plotSensitivity([{ name: `${sweep?.name}`, quantity: "log evidence", points }], size);
    },
  },
});
