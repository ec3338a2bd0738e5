import { log, logSumExp } from "../kernel/math.js";
import { lazyFields } from "../lazy.js";
import { hasRow } from "../model/graph/node.js";
import { nearestPeak } from "./peaks/peak.js";
import { branchSurface, likelihoodSurface } from "./peaks/surface.js";
import { parametersAt, type Solution } from "./question.js";
import { sharpnessOf } from "./resolution.js";

/** The usual approximations of the log evidence. Each is null where it does not exist, and may be computed when read. */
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

function shortcutsOf(solutions: readonly Solution[], n: number, dimension: number): Shortcuts {
  const isContinuous = ({ problem }: Solution): boolean =>
    problem.joint.charts.length > 0 && !problem.joint.charts[0].limits;
  if (solutions.length === 0 || !solutions.every(isContinuous)) return { laplace: null, bic: null };
  const laplace = logSumExp(solutions.map(laplaceOf));
  const bic = Math.max(...solutions.map(greatestLikelihood)) - 0.5 * dimension * log(n);
  return { laplace: Number.isFinite(laplace) ? laplace : null, bic: Number.isFinite(bic) ? bic : null };
}

/** Up to so many rows, a copy of them costs far less than the two climbs that it puts off. */
const ROWS_TO_KEEP = 2000;

/** Whether the climbs will stay near the mode, where a summary holds and the rows are not needed. */
const isSharp = ({ problem, modes }: Solution): boolean =>
  modes.every(
    (mode) => mode.regular && problem.joint.charts.every(({ bounded }, k) => !bounded || sharpnessOf(mode, k) > 10),
  );

const withLater = lazyFields<Shortcuts>("laplace", "bic");

/**
 * Adds the shortcuts to a result. On few points they are a quarter of the work, and so wait until they are read.
 * The solutions are then cut loose from the caller's arrays.
 */
export function withShortcuts<Result extends object>(
  result: Result,
  solutions: readonly Solution[],
  n: number,
  dimension: number,
): Result & Shortcuts {
  if (solutions.some((solution) => solution.points.count > ROWS_TO_KEEP || (solution.rows && !isSharp(solution)))) {
    return Object.assign(result, shortcutsOf(solutions, n, dimension));
  }
  for (const solution of solutions) {
    const { count, columns, weights } = solution.points;
    const points = { count, columns: columns.map((column) => new Float64Array(column)), weights };
    Object.assign(solution, { points, rows: undefined });
  }
  return withLater(result, () => shortcutsOf(solutions, n, dimension));
}
