// Under an improper prior an integral may be infinite although the density has a fine peak, as where a variance of groups
// has the prior 1/v. No rule would look far enough, so the far ends are tested by themselves.
import { log } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import type { Ready } from "./solution.js";

const DISTANCES = [1e25, 1e50, 1e100];
/** A fall in the log of the mass that counts as none, and the largest log in which doubles would show it. */
const LEVEL = 1e-6;
const LARGEST_LOG = 1e8;

/** Whether the mass for each step in the log of the distance stays level or rises, at points that go outward. */
function staysLevel(ready: Ready, points: readonly Float64Array[], logSteps: readonly number[]): boolean {
  const { target, inputs } = ready;
  const thetas = points.flatMap((point) => [...point]);
  const values = evaluate(target.value, { inputs, points: ready.points, thetas, count: points.length });
  const logs = logSteps.map((logStep, i) => values[i * target.value.outputs.length] + logStep);
  return Math.abs(logs[0]) < LARGEST_LOG && logs.slice(1).every((next, i) => next > logs[i] - LEVEL);
}

/** Whether the integral is seen to be infinite along a coordinate from a point, or a concave one along the ray to it. */
export function divergesFrom(ready: Ready, point: Float64Array): boolean {
  const { joint, features } = ready.problem;
  if (!joint.branch.some(({ law }) => law.isImproper) || point.length === 0) return false;
  const logs = DISTANCES.map(log);
  const alongAxis = joint.transforms.some(
    ({ bounded, limits }, k) =>
      !limits &&
      [1, -1].some((sign) => {
        const points = (bounded ? logs : DISTANCES).map((far) => point.with(k, sign * far));
        return staysLevel(ready, points, bounded ? [0, 0, 0] : logs);
      }),
  );
  if (alongAxis || !features.concave || point.every((value) => value === 0)) return alongAxis;
  return staysLevel(
    ready,
    DISTANCES.map((far) => point.map((value) => far * value)),
    [0, 0, 0],
  );
}
