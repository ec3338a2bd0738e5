// The highest points of the posterior density and of the likelihood, in the parameters as written.
import { cached } from "../cached.js";
import { findModes, type Mode } from "../kernel/integral.js";
import { node } from "../model/graph/node.js";
import { isSmooth } from "../model/target/features.js";
import { compileClimb, type Problem } from "../model/target/problem.js";
import type { Solution } from "./question.js";

export type Surface = "posterior" | "likelihood";

/** A mode in a solution's coordinates. Its height leaves out the solution's offset. */
export interface Peak extends Mode {
  /** Whether it lies at an end of a parameter's range, which the climb can only approach. */
  readonly atEdge: boolean;
}

const climbFor = cached((problem: Problem, surface: Surface) =>
  compileClimb(problem, surface === "posterior" ? problem.joint.logPrior : node(0)),
);

/** The highest peak that is reached from the solution's modes, or `undefined` where the surface has no upper bound. */
export function peakOf(solution: Solution, surface: Surface): Peak | undefined {
  const { problem, summit, modes } = solution;
  const { charts } = problem.joint;
  const starts = charts.some(({ limits }) => limits) ? [summit] : modes;
  const loaded = { inputs: solution.inputs, points: solution.points, target: climbFor(problem, surface) };
  const found = findModes(
    loaded,
    starts.map(({ point }) => point),
  );
  if (found.length === 0) return undefined;
  const peak = found.reduce((best, mode) => (mode.height > best.height ? mode : best));

  const isWide = (k: number): boolean => peak.factor[k * charts.length + k] < 3e-3;
  const isFar = (k: number): boolean => Math.abs(peak.point[k] - summit.point[k]) > 25;
  const bounded = charts.flatMap((chart, k) => (chart.bounded ? [k] : []));
  const ranAway = !peak.regular && bounded.some((k) => isFar(k) && !isWide(k));
  if (ranAway) return undefined;
  const regular = peak.regular && (isSmooth(problem.features) || summit.regular);
  return { ...peak, regular, atEdge: bounded.some((k) => isWide(k) || isFar(k)) };
}
