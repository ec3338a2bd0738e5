import { type FailedSize, type Redundancy, redundancy, redundancyCurve } from "../../index.js";
import { command } from "../command.js";
import { choice } from "../input/input.js";
import { model } from "../input/model.js";
import { sizes } from "../input/numbers.js";
import { truth } from "../input/theta.js";
import { stepFor } from "../output/digits.js";
import type { Cell } from "../output/table.js";
import { failedSizes, sampling, simulate } from "../simulation.js";

type Point = Redundancy | FailedSize;

const TITLES = ["n", "D_n (nats)", "expansion", "gap", "method", "replicates"];

function rowOf(point: Point): Cell[] {
  if ("failure" in point) return [point.n, null, null, null, "failed", null];
  const { n, value, expansion, method, sampling, replicates } = point;
  const [error, step] = [point.standardError + point.error, stepFor()];
  const beside = expansion === null ? [null, null] : [expansion, value - expansion];
  const others = beside.map((value) => (value === null ? null : { value, error, step, bare: true }));
  return [n, { value, error, step }, ...others, sampling ? `simulated ${sampling}` : method, replicates];
}

export default command({
  name: "redundancy",
  summary: "the redundancy D_n at each n, beside the Clarke–Barron expansion",
  example: '--model "x ~ bernoulli(p); p ~ beta(0.5, 0.5)" --truth p=0.3 --n 10,1e3..1e6',
  inputs: {
    model,
    truth,
    sizes,
    method: choice("--method <name>", "how to find D_n", ["auto", "exact", "simulation"]),
    sampling,
    controlVariates: choice("--control-variates <order>", "their highest order (default: 2)", [0, 1, 2]),
    simulate,
  },
  run: ({ model, sizes, simulate, ...options }) =>
    simulate<Point | Point[]>((settings) =>
      sizes.length === 1
        ? redundancy(model, { ...options, ...settings, n: sizes[0] })
        : redundancyCurve(model, { ...options, ...settings, sizes }),
    ),
  tabulate: (result) => ({ titles: TITLES, rows: [result].flat().map(rowOf) }),
  failures: (result) => failedSizes([result].flat()),
});
