// What rounding does to an integral. A parameter is integrated as its distance from 0 or from an end of its range. Where
// that is far and the posterior narrow, the integrand becomes a staircase, whose steps may be too wide to show as noise.
import { AsymbayesError } from "../errors.js";
import { Method, type Mode } from "../kernel/integral.js";
import { exp, log } from "../kernel/math.js";
import { hasRow, nodesOf, Op } from "../model/graph/node.js";
import { rangeOf } from "../model/graph/range.js";
import { type Structure, unknownsOf } from "../model/structure.js";
import type { Problem } from "../model/target/problem.js";
import type { Reparametrisation } from "../model/target/transform.js";
import { parametersAt } from "./coordinates.js";
import type { Solution } from "./solution.js";

/** The rounding error of a sum over the data, as a share of its size. */
export const ROUNDING = 4 * Number.EPSILON;

type Located = Pick<Solution, "problem" | "globalMode" | "logRest">;

/** One over a mode's standard deviation along a coordinate, given the earlier coordinates. */
export const inverseSdOf = ({ point, factor }: Mode, k: number): number => factor[k * (point.length + 1)];

/**
 * The global mode's distance from the end of the range that a transform measures from, in posterior standard
 * deviations. It is 0 where there is no such end.
 */
function sdsFromEnd({ problem, globalMode, logRest }: Located, k: number): number {
  const { bounded, isInterval } = problem.joint.transforms[k];
  const u = globalMode.point[k];
  const sds = bounded ? (1 + Math.abs(u) + (isInterval ? exp(u) : 0)) * inverseSdOf(globalMode, k) : 0;
  if (sds < 100) return sds;
  // The tip of a funnel is as narrow, but it holds no mass, even if it is widened to the spacing of doubles.
  return globalMode.logMass + log(1 + Number.EPSILON * sds) >= logRest - 5 - 1e-9 * Math.abs(logRest) ? sds : 0;
}

/** The size of a parameter whose ends are rounded, in posterior standard deviations. */
function sdsOfValue(solution: Solution, k: number): number {
  const { problem, globalMode } = solution;
  const { transforms, places } = problem.joint;
  if (!transforms[k].followsData) return 0;
  const [below, above] = [-1, 1].map((side) => {
    const thetas = globalMode.point.with(k, globalMode.point[k] + side / inverseSdOf(globalMode, k));
    return parametersAt(solution, thetas)[places[k]];
  });
  return Math.min(Math.abs(below / (above - below)) || 0, 1e20);
}

/** For a simulation, whose transforms are fixed: throws where a mode is lost in the rounding from a far end. */
export function checkResolved(
  structure: Structure,
  problem: Problem,
  globalMode: Mode,
  theta: ArrayLike<number>,
): void {
  for (const [k, place] of problem.joint.places.entries()) {
    const { name, leaf } = unknownsOf(structure)[place];
    const end = rangeOf(leaf).find(Number.isFinite) ?? 0;
    const step = Number.EPSILON * sdsFromEnd({ problem, globalMode, logRest: -Infinity }, k);
    if (!(step > 0.01 && Math.abs(theta[place]) < 1e-3 * Math.abs(end))) continue;
    const cause = `The posterior of ${name} is too narrow for doubles in a range that ends at ${end}`;
    throw new AsymbayesError("CONVERGENCE", `${cause}. Narrow its prior's range, or give it a prior with no ends.`);
  }
}

/** What rounding leaves in an integrand. Where a huge term is an exponential, it magnifies its argument's rounding. */
export function roundingOf(solution: Solution): number {
  const { noise, logRest, inputs, problem } = solution;
  const size = Math.abs(logRest);
  const perRow = size / (1 + inputs[0]);
  const magnifies = perRow > 1e3 && nodesOf([problem.perRow]).some((x) => x.op === Op.Exp && hasRow(x));
  const farthest = problem.joint.transforms.reduce(
    (most, _, k) => Math.max(most, sdsFromEnd(solution, k), sdsOfValue(solution, k)),
    0,
  );
  return 2 * Math.max(noise, Number.EPSILON * farthest) + (magnifies ? 2 * ROUNDING * size * log(perRow) : 0);
}

const mostSds = (tolerance: number): number => Math.max(1e4, tolerance / (30 * Number.EPSILON));

/**
 * A reparametrisation that improves on the `used` one, where the mode lies too far from the end that its transform
 * measures from.
 */
export function reparametrisationOf(
  solution: Solution,
  tolerance: number,
  used: Reparametrisation = [],
): Reparametrisation | undefined {
  const { transforms, places } = solution.problem.joint;
  const k = transforms.findIndex((_, k) => sdsFromEnd(solution, k) > mostSds(tolerance));
  if (k < 0) return undefined;
  const isNearOtherEnd = transforms[k].isInterval && solution.globalMode.point[k] > 5 && !used[places[k]];
  return Object.assign([...used], { [places[k]]: isNearOtherEnd ? "mirrored" : "freed" });
}

/** Whether doubles are too coarse around a mode that lies many standard deviations from the origin. */
export function liesFarOut(solution: Solution, tolerance: number): boolean {
  const { problem, globalMode, method, error, logRest } = solution;
  // Sampling sees to this itself, and its global mode may be the tip of a funnel, where there is no mass.
  if (method === Method.Importance && (error <= tolerance || !globalMode.regular)) return false;
  // Nor does a tip matter to a rule that has met the tolerance with a mass that is nothing like the tip's.
  if (!globalMode.regular && error <= tolerance && globalMode.logMass > logRest + 100) return false;
  return problem.joint.transforms.some(
    ({ bounded, limits }, k) =>
      !bounded && !limits && Math.abs(globalMode.point[k] * inverseSdOf(globalMode, k)) > mostSds(tolerance),
  );
}
