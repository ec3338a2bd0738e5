import { log, logSumExp } from "../kernel/math.js";
import { NO_POINTS, type Points } from "../kernel/memory.js";
import { lazyFields } from "../lazy.js";
import { hasRow } from "../model/graph/node.js";
import { inAllParameters, parametersAt } from "./coordinates.js";
import type { Observations } from "./data.js";
import { isQuadratic, localMaximum } from "./maxima/maximum.js";
import { branchObjective, likelihoodObjective } from "./maxima/objective.js";
import { inverseSdOf } from "./resolution.js";
import type { Solution } from "./solution.js";

/** The usual approximations of the log evidence. Each is null where it does not exist, and may be computed when read. */
export interface Approximations {
  /** Laplace's approximation at the highest mode of the posterior, in the parameters as written. */
  readonly laplace: number | null;
  /** Schwarz's: the greatest log-likelihood less (d/2) log n. */
  readonly bic: number | null;
}

const startsOf = ({ modes }: Solution): Float64Array[] => modes.map(({ point }) => point);

function laplaceOf(solution: Solution): number {
  // Between the kinks of the rows, the Hessian misses the curvature that they hold.
  if (solution.problem.features.kinks.some(({ value }) => hasRow(value))) return NaN;
  const objective = branchObjective(solution.problem);
  const maximum = localMaximum(objective, solution, startsOf(solution));
  if (!maximum || !isQuadratic(objective, solution, maximum)) return NaN;
  // At a stationary point, the Hessian changes with the coordinates by the Jacobian alone.
  return solution.offset + maximum.logMass + (parametersAt(solution, maximum.point).at(-1) as number);
}

function greatestLikelihood(solution: Solution): number {
  const maximum = localMaximum(likelihoodObjective(solution.problem), solution, startsOf(solution));
  return solution.offset + (maximum?.logDensity ?? NaN);
}

function approximationsOf(marginal: readonly Solution[], data: Observations, dimension: number): Approximations {
  const solutions = inAllParameters(marginal, data);
  const isContinuous = ({ problem }: Solution): boolean =>
    problem.joint.transforms.length > 0 && !problem.joint.transforms[0].limits;
  if (solutions.length === 0 || !solutions.every(isContinuous)) return { laplace: null, bic: null };
  const laplace = logSumExp(solutions.map(laplaceOf));
  const bic = Math.max(...solutions.map(greatestLikelihood)) - 0.5 * dimension * log(data.n);
  return { laplace: Number.isFinite(laplace) ? laplace : null, bic: Number.isFinite(bic) ? bic : null };
}

/** The most values of the data that a result keeps a copy of. */
const VALUES_TO_KEEP = 1e7;

/** Whether the optimisation will stay near the mode, where a summary holds and the rows are not needed. */
const isSharp = ({ problem, modes }: Solution): boolean =>
  modes.every(
    (mode) => mode.regular && problem.joint.transforms.every(({ bounded }, k) => !bounded || inverseSdOf(mode, k) > 10),
  );

const withLater = lazyFields<Approximations>("laplace", "bic");

const copyOf = ({ count, columns, weights }: Points): Points => ({
  count,
  columns: columns.map((column) => new Float64Array(column)),
  weights,
});

/**
 * Adds the approximations to a result. Finding their maxima costs more than a copy of the points, so they are computed
 * when they are read. The copy leaves the caller free to change the arrays meanwhile.
 */
export function withApproximations<Result extends object>(
  result: Result,
  solutions: readonly Solution[],
  data: Observations,
  dimension: number,
): Result & Approximations {
  if (solutions.some(({ problem }) => problem.joint.levels)) return { ...result, laplace: null, bic: null };
  const needsData = solutions.some((solution) => solution.inAllParameters);
  const pointsOf = (solution: Solution): Points => (needsData ? data.points : solution.points);
  const isLarge = ({ count, columns }: Points): boolean => count * columns.length > VALUES_TO_KEEP;
  if (solutions.some((solution) => isLarge(pointsOf(solution)) || (solution.rows && !isSharp(solution)))) {
    return Object.assign(result, approximationsOf(solutions, data, dimension));
  }
  // Points that stand for the rows, as a summary's do, are not the caller's and need no copy.
  const usesRows = needsData || solutions.some(({ points }) => points === data.points);
  const kept = { n: data.n, points: usesRows ? copyOf(data.points) : NO_POINTS };
  const copies = solutions.map((solution) => ({
    ...solution,
    points: solution.points === data.points ? kept.points : solution.points,
    rows: undefined,
  }));
  return withLater(result, () => approximationsOf(copies, kept, dimension));
}
