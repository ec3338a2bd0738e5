import { log, logSumExp } from "../kernel/math.js";
import { peakOf } from "./peaks.js";
import { parametersAt, type Solution } from "./question.js";

/** The usual approximations of the log evidence. Each is null where it does not exist. */
export interface Shortcuts {
  /** Laplace's approximation at the highest mode of the posterior, in the parameters as written. */
  readonly laplace: number | null;
  /** Schwarz's: the greatest log-likelihood less (d/2) log n. */
  readonly bic: number | null;
}

function laplaceOf(solution: Solution): number {
  const peak = peakOf(solution, "posterior");
  if (!peak?.regular || peak.atEdge) return NaN;
  // At a stationary point, the Hessian changes with the coordinates by the Jacobian alone.
  return solution.offset + peak.logMass + (parametersAt(solution, peak.point).at(-1) as number);
}

export function shortcutsOf(solutions: readonly Solution[], n: number, dimension: number): Shortcuts {
  const isContinuous = ({ problem }: Solution): boolean =>
    problem.joint.charts.length > 0 && !problem.joint.charts[0].limits;
  if (solutions.length === 0 || !solutions.every(isContinuous)) return { laplace: null, bic: null };
  const laplace = logSumExp(solutions.map(laplaceOf));
  const greatest = Math.max(...solutions.map((each) => each.offset + (peakOf(each, "likelihood")?.height ?? NaN)));
  const bic = greatest - 0.5 * dimension * log(n);
  return { laplace: Number.isFinite(laplace) ? laplace : null, bic: Number.isFinite(bic) ? bic : null };
}
