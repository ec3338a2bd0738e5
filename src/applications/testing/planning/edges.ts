// The values of a statistic at which each look decides. On the statistic's standard scale they change slowly and
// smoothly with log n, so most looks have theirs by interpolation.
import { Edge } from "../../../../assembly/trial/edge.js";
import type { Bounded } from "../../../bounded.js";
import { log } from "../../../kernel/math.js";
import { END_ERROR, type Interval, intervalBelow } from "./interval.js";
import type { Scale, Statistic } from "./statistic.js";
import type { Looks } from "./study.js";

/** The tolerance of a factor, and of one that settles on which side of an edge a count lies. */
const [TOLERANCE, FINEST] = [1e-6, 1e-10];

/** What an edge may be off by, on the standard scale. */
export const EDGE_ERROR = 5 * END_ERROR;

/** An entry for each `Edge`. */
type Edges = readonly number[];

function solved({ range, valueAt, logFactorAt }: Scale, levels: readonly number[], guess?: Edges): Edges {
  const known = new Map<number, number>();
  const logFactor = (x: number): number =>
    known.get(x) ?? (known.set(x, logFactorAt(valueAt(x), TOLERANCE).value).get(x) as number);
  return levels.flatMap((level, k) => {
    const near = guess?.slice(2 * k, 2 * k + 2) as Interval | undefined;
    return level > -Infinity ? intervalBelow((x) => logFactor(x) - level, range, near) : [Infinity, -Infinity];
  });
}

/** Lagrange's polynomial in log n through the edges at some sizes. An edge that is infinite at some of them is NaN. */
function interpolated(knots: readonly (readonly [number, Edges])[], n: number): Edges {
  const [at, logs] = [log(n), knots.map(([size]) => log(size))];
  const weights = logs.map((own, i) =>
    logs.reduce((product, other, j) => (i === j ? product : (product * (at - other)) / (own - other)), 1),
  );
  return knots[0][1].map((first, k) =>
    knots.every(([, edges]) => edges[k] === first)
      ? first
      : knots.reduce((sum, [, edges], i) => sum + weights[i] * (Number.isFinite(edges[k]) ? edges[k] : NaN), 0),
  );
}

/** The edges at each size from `from` to `n`, on the standard scale. */
function standardEdges(statistic: Statistic, levels: readonly number[], { from, n }: Looks): Edges[] {
  const all: Edges[] = new Array(n - from + 1);
  const solve = (size: number, guess?: Edges): [number, Edges] => {
    all[size - from] ??= solved(statistic.scaleAt(size), levels, guess);
    return [size, all[size - from]];
  };
  const between = (low: number, high: number): [number, Edges] => {
    const size = Math.max(low + 1, Math.min(Math.round(Math.sqrt(low * high)), high - 1));
    const [a, b] = [solve(low), solve(high)];
    return solve(
      size,
      interpolated([a, b], size).map((edge, k) => (Number.isNaN(edge) ? b[1][k] : edge)),
    );
  };
  const fill = (low: number, high: number): void => {
    if (high - low < 2) return;
    const middle = between(low, high);
    if (middle[0] - low > 1 && high - middle[0] > 1) {
      const outer = [solve(low), between(low, middle[0]), between(middle[0], high), solve(high)];
      const agrees = (edge: number, k: number): boolean =>
        edge === middle[1][k] || Math.abs(edge - middle[1][k]) < EDGE_ERROR;
      if (interpolated(outer, middle[0]).every(agrees)) {
        for (let size = low + 1; size < high; size++) all[size - from] ??= interpolated([...outer, middle], size);
        return;
      }
    }
    fill(low, middle[0]);
    fill(middle[0], high);
  };
  solve(n, solve(from)[1]);
  fill(from, n);
  return all;
}

/**
 * An edge of a count, moved to the middle between the whole numbers on its two sides. `side` is −1 for a lower end. A
 * count whose factor equals the threshold has reached it.
 */
function betweenCounts(scale: Scale, x: number, side: number, isInside: (logFactor: Bounded) => boolean): number {
  const [below, above] = [-2, 2].map((steps) => scale.valueAt(x + steps * EDGE_ERROR));
  const nearest = Math.round(scale.valueAt(x));
  if (nearest < below || nearest > above || above - below > 1) return Math.floor(scale.valueAt(x)) + 0.5;
  return nearest + (isInside(scale.logFactorAt(nearest, FINEST)) ? 0.5 : -0.5) * side;
}

/** The entries of `Edge` for each look in turn, as values of the statistic. */
export function edgesOf(statistic: Statistic, looks: Looks): Float64Array {
  const { upper, lower, from } = looks;
  // For a count the levels are moved a little, so that one that touches a threshold at the end of its range is seen.
  const margin = statistic.kind === "count" ? 1e-6 : 0;
  const standard = standardEdges(statistic, [upper - margin, lower + margin], looks);
  const isInside =
    (k: number) =>
    ({ value, error }: Bounded): boolean =>
      k < Edge.NullFrom ? value + error + FINEST < upper : value - error - FINEST <= lower;
  return Float64Array.from(
    standard.flatMap((edges, look) => {
      const scale = statistic.scaleAt(from + look);
      return edges.map((x, k) => {
        if (!Number.isFinite(x)) return x;
        return statistic.kind === "count" ? betweenCounts(scale, x, 2 * (k % 2) - 1, isInside(k)) : scale.valueAt(x);
      });
    }),
  );
}
