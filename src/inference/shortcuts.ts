import { log, logSumExp } from "../kernel/math.js";
import { hasRow } from "../model/graph/node.js";
import { nearestPeak } from "./peaks/peak.js";
import { branchSurface, likelihoodSurface } from "./peaks/surface.js";
import { parametersAt, type Solution } from "./question.js";

/** The usual approximations of the log evidence. Each is null where it does not exist. */
export interface Shortcuts {
  /** Laplace's approximation at the highest mode of the posterior, in the parameters as written. */
  readonly laplace: number | null;
  /** Schwarz's: the greatest log-likelihood less (d/2) log n. */
  readonly bic: number | null;
}

const startsOf = ({ modes }: Solution): Float64Array[] => modes.map(({ point }) => point);

function laplaceOf(solution: Solution): number {
  // Between the kinks of the rows, the Hessian misses the curvature that they hold.
  if (solution.problem.features.kinks.some(({ value }) => hasRow(value))) return NaN;
  const peak = nearestPeak(branchSurface(solution.problem), solution, startsOf(solution));
  if (!peak?.regular) return NaN;
  // At a stationary point, the Hessian changes with the coordinates by the Jacobian alone.
  return solution.offset + peak.logMass + (parametersAt(solution, peak.point).at(-1) as number);
}

function greatestLikelihood(solution: Solution): number {
  const peak = nearestPeak(likelihoodSurface(solution.problem), solution, startsOf(solution));
  return solution.offset + (peak?.height ?? NaN);
}

export function shortcutsOf(solutions: readonly Solution[], n: number, dimension: number): Shortcuts {
  const isContinuous = ({ problem }: Solution): boolean =>
    problem.joint.charts.length > 0 && !problem.joint.charts[0].limits;
  if (solutions.length === 0 || !solutions.every(isContinuous)) return { laplace: null, bic: null };
  const laplace = logSumExp(solutions.map(laplaceOf));
  const bic = Math.max(...solutions.map(greatestLikelihood)) - 0.5 * dimension * log(n);
  return { laplace: Number.isFinite(laplace) ? laplace : null, bic: Number.isFinite(bic) ? bic : null };
}
