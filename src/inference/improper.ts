// Under an improper prior an integral may be infinite although the density has a fine peak, as where a variance of groups
// has the prior 1/v. No rule would look far enough, so the far ends are tested by themselves.
import { exp, log } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import type { Ready } from "./solution.js";

const DISTANCES = [1e25, 1e50, 1e100];
const SEARCH_GRID = [1e10, 1e12, 1e14, 1e16, 1e20, 1e25, 1e30, 1e50, 1e100];
/** A fall in the log of the mass that counts as none, and the largest log in which doubles would show it. */
const LEVEL = 1e-6;
const LARGEST_LOG = 1e8;

function valuesAt({ target, inputs, points: rows }: Ready, points: readonly Float64Array[]): number[] {
  const thetas = points.flatMap((point) => [...point]);
  const values = evaluate(target.value, { inputs, points: rows, thetas, count: points.length });
  return points.map((_, i) => values[i * target.value.outputs.length]);
}

/** Whether the mass for each step in the log of the distance stays level or rises, at points that go outward. */
function staysLevel(ready: Ready, pointAt: (distance: number) => Float64Array, isLogarithmic: boolean): boolean {
  let distances = DISTANCES;
  let values = valuesAt(ready, distances.map(pointAt));
  if (values.includes(Infinity)) {
    // An exact fit makes a normal integral singular to within rounding. What comes well before that decides.
    const edge = SEARCH_GRID[valuesAt(ready, SEARCH_GRID.map(pointAt)).indexOf(Infinity)];
    distances = [0.6, 0.7, 0.8].map((share) => exp(share * log(edge)));
    values = valuesAt(ready, distances.map(pointAt));
  }
  const logs = values.map((value, i) => value + (isLogarithmic ? 0 : log(distances[i])));
  return Math.abs(logs[0]) < LARGEST_LOG && logs.slice(1).every((next, i) => next > logs[i] - LEVEL);
}

/** Whether the integral is seen to be infinite along a coordinate from a point, or a concave one along the ray to it. */
export function divergesFrom(ready: Ready, point: Float64Array): boolean {
  const { joint, features } = ready.problem;
  if (!joint.branch.some(({ law }) => law.isImproper) || point.length === 0) return false;
  const alongAxis = joint.transforms.some(
    ({ bounded, limits }, k) =>
      !limits &&
      [1, -1].some((sign) => staysLevel(ready, (far) => point.with(k, sign * (bounded ? log(far) : far)), bounded)),
  );
  if (alongAxis || !features.concave || point.every((value) => value === 0)) return alongAxis;
  return staysLevel(ready, (far) => point.map((value) => far * value), true);
}
