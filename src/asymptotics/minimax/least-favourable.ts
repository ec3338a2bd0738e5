// For any prior with the mixture m, the mean of D(P_θ ‖ m) is at most the capacity, and its supremum is at least that.
// The best prior has finitely many points (Smith 1971). So the weights are optimised on a grid, the peaks of D join the
// grid, and so on until the two bounds meet.
import { bestPrior } from "../../kernel/capacity.js";
import { Channel, type Prior } from "./channel.js";
import type { Range } from "./range.js";

export interface Bounds {
  readonly prior: Prior;
  /** The prior's mutual information. */
  readonly lower: number;
  readonly upper: number;
}

/** Equal weights at this spacing leave a ripple of 10⁻¹⁷ in a normal mixture. */
const FIRST_SPACING = 0.7;
/** The peaks of D are over 1 apart. */
const SCAN_SPACING = 0.2;
/** The grid spreads a point's weight over a cluster. The widest merging that keeps the bounds together is used. */
const CLUSTER_WIDTHS = [0.9, 0.4, 0.1];
const SLIDES = [0.3, 0.2, 0.1, 0.05, 0.02, 0.005];
const MOST_SLID = 1000;
const MOST_ROUNDS = 24;

function evenly([from, to]: Range["ends"], spacing: number, least: number): number[] {
  const steps = Math.max(least, Math.ceil((to - from) / spacing));
  return [...new Set(Array.from({ length: steps + 1 }, (_, k) => (k < steps ? from + (k * (to - from)) / steps : to)))];
}

/** Each local maximum of D that may be above `level`, by a scan and then by ever finer ones around it. */
function peaksOf(divergencesAt: (at: number[]) => number[], { ends }: Range, level: number, precision: number) {
  const maximaIn = (at: number[]): { position: number; height: number; rise: number; around: [number, number] }[] =>
    divergencesAt(at).flatMap((height, k, heights) => {
      const [before, after] = [Math.max(k - 1, 0), Math.min(k + 1, at.length - 1)];
      if ((k > 0 && heights[before] >= height) || heights[after] > height) return [];
      // A concave function rises above the best of three even points by less than it falls to the worst.
      const rise = height - Math.min(heights[before], heights[after]);
      return height + rise > level ? { position: at[k], height, rise, around: [at[before], at[after]] } : [];
    });
  const refined = (at: number[], depth: number): ReturnType<typeof maximaIn> =>
    maximaIn(at).flatMap((peak) =>
      peak.rise > precision && depth < 16 ? refined(evenly(peak.around, Infinity, 16), depth + 1) : peak,
    );
  return refined(evenly(ends, SCAN_SPACING, 16), 0);
}

function boundsOf(channel: Channel, range: Range, prior: Prior, precision: number): Bounds & { peaks: number[] } {
  const divergencesAt = channel.divergencesFrom(prior);
  const lower = divergencesAt(prior.positions).reduce((sum, each, j) => sum + prior.weights[j] * each, 0);
  const peaks = peaksOf(divergencesAt, range, lower + precision, precision);
  const upper = peaks.reduce((most, { height, rise }) => Math.max(most, height + rise), lower + precision);
  return { prior, lower, upper, peaks: peaks.map(({ position }) => position) };
}

function normalised(positions: readonly number[], weights: ArrayLike<number>): Prior {
  const total = Array.from(weights).reduce((a, b) => a + b);
  return { positions, weights: Array.from(weights, (weight) => weight / total) };
}

/** The prior's points without those that only the barrier has given weight. Each cluster within `width` is merged. */
function supportOf({ positions, weights }: Prior, [from, to]: Range["ends"], width: number): number[] {
  const least = 1e-2 * weights.reduce((a, b) => Math.max(a, b));
  const clusters: { first: number; weight: number; moment: number }[] = [];
  for (const [j, position] of positions.entries()) {
    if (weights[j] < least) continue;
    const last = clusters.at(-1);
    const cluster = last && position - last.first < width ? last : { first: position, weight: 0, moment: 0 };
    if (cluster !== last) clusters.push(cluster);
    cluster.weight += weights[j];
    cluster.moment += weights[j] * position;
  }
  const inner = clusters.map(({ weight, moment }) => moment / weight);
  return [...new Set([from, ...inner.filter((each) => each - from > 0.1 && to - each > 0.1), to])];
}

/** Moves each inner point to where it does most: it is split in three, ever closer together, and their weights decide. */
function slid(support: number[], { ends }: Range, optimal: (positions: number[]) => Prior): number[] {
  return SLIDES.reduce((points, reach) => {
    const triples = points.slice(1, -1).flatMap((point, j) => {
      const room = Math.min(reach, 0.4 * (point - points[j]), 0.4 * (points[j + 2] - point));
      return [point - room, point, point + room];
    });
    const { positions, weights } = optimal([ends[0], ...triples, ends[1]]);
    const meanAround = (j: number): number =>
      positions[j] +
      ((weights[j + 1] - weights[j - 1]) * (positions[j + 1] - positions[j])) /
        (weights[j - 1] + weights[j] + weights[j + 1]);
    return points.map((point, j) => (j === 0 || j === points.length - 1 ? point : meanAround(3 * j - 1)));
  }, support);
}

function search(channel: Channel, range: Range, gap: number): Bounds {
  const precision = gap / 8;
  const optimal = (positions: readonly number[]): Prior => {
    const laws = positions.map((position) => channel.lawAt(position));
    return normalised(positions, bestPrior({ outcomes: channel.outcomes, laws }, precision / 64));
  };
  const solve = (positions: readonly number[]) => boundsOf(channel, range, optimal(positions), precision);
  let found = solve(evenly(range.ends, FIRST_SPACING, 2));
  for (let round = 1; found.upper - found.lower > gap / 2 && round < MOST_ROUNDS; round++) {
    const grid = new Set([...found.prior.positions, ...found.peaks]);
    found = solve([...grid].sort((a, b) => a - b));
  }
  for (const width of CLUSTER_WIDTHS) {
    const support = supportOf(found.prior, range.ends, width);
    const sparse = solve(support.length > 2 && support.length <= MOST_SLID ? slid(support, range, optimal) : support);
    if (sparse.upper - sparse.lower <= gap) return sparse;
  }
  return found;
}

/** Bounds on the capacity that lie within `gap` of each other, if that can be reached. They allow for the rule's error. */
export function leastFavourable(range: Range, gap: number): Bounds {
  for (let step = 0.3; ; step /= 2) {
    const channel = new Channel(range, step);
    const { prior, lower, upper } = search(channel, range, 0.75 * gap);
    const [coarse, fine] = [channel, new Channel(range, 0.7 * step)].map((each) =>
      each.divergencesFrom(prior)(prior.positions),
    );
    const ofRule = coarse.reduce((most, each, j) => Math.max(most, 2 * Math.abs(each - fine[j])), 1e-13);
    if (ofRule <= gap / 8 || step < 0.1) return { prior, lower: lower - ofRule, upper: upper + ofRule };
  }
}
