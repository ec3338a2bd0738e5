// Where the likelihood levels off, as Student's does in ν, a heavy prior leaves the posterior without a mean,
// though the tail may lie too low for any integral to notice it.
import { log } from "../../kernel/math.js";
import { branchSurface, farFromModes, heightsAt, moved } from "../peaks/surface.js";
import { parametersAt, type Solution } from "../question.js";
import type { Fit } from "./fit.js";
import type { Quantity } from "./quantity.js";

const DISTANCES = [1e40, 1e70, 1e100];

/** The power of the distance as which the density falls along a coordinate, or NaN where it follows none. */
function powerAlong(solution: Solution, quantity: Quantity, k: number, direction: number): number {
  const { problem, summit } = solution;
  const isLogarithmic = problem.joint.charts[k].bounded;
  const points = DISTANCES.map((far) => moved(summit.point, k, direction * (isLogarithmic ? log(far) : far)));
  const logs = points.map((point) => log(Math.abs(quantity.at(parametersAt(solution, point)))));
  if (!(logs[0] > 80)) return NaN;
  const heights = heightsAt(branchSurface(problem), farFromModes(solution), points);
  const [near, far] = [0, 1].map((i) => (heights[i] - heights[i + 1]) / (logs[i + 1] - logs[i]));
  return Math.abs(near - far) < 1e-4 ? far : NaN;
}

/** Whether the density falls so slowly, with the other parameters at their mode, that a moment is infinite. */
export function hasHeavyTail(fit: Fit, quantity: Quantity, order: number): boolean {
  if (quantity.range.every(Number.isFinite)) return false;
  return fit.evidence.solutions.some((solution) => {
    const k = solution.problem.joint.places.indexOf(quantity.place);
    return [-1, 1].some((direction) => powerAlong(solution, quantity, k, direction) <= order + 1 + 1e-4);
  });
}
