import type { LogRatioLaw } from "../../asymptotics/pathwise/log-ratio-law.js";
import { weightedChiSquare } from "../../asymptotics/pathwise/weighted-chi-square.js";
import { shareOf } from "../../simulation/tally.js";
import { checkResult } from "../given.js";

export interface LogRatioCurve {
  /** The number of observations. */
  readonly n: number;
  /** The eigenvalues of J⁻¹I, which set the limit law. */
  readonly weights: readonly number[];
  /** The histogram of (1.7), by the middles of its bins. */
  readonly bins: readonly {
    /** The middle of the bin. */
    readonly value: number;
    /** The bin's share of the replicates, over its width. */
    readonly density: number;
  }[];
  /** The share of the replicates above each value. */
  readonly tail: readonly {
    /** A value of the log-ratio. */
    readonly value: number;
    /** The share above it. */
    readonly above: number;
    /** The standard error of `above`. */
    readonly standardError: number;
  }[];
  /** The same two figures of the limit law. */
  readonly limit: readonly {
    /** A value of the log-ratio. */
    readonly value: number;
    /** The limit's density there. */
    readonly density: number;
    /** The limit's probability above it. */
    readonly above: number;
  }[];
}

const [BINS, STEPS] = [48, 240];
/** The share of the replicates that may lie past each end. */
const LEFT_OUT = 0.002;

/** A result of `logRatioLaw` as a histogram and a tail, beside those of its limit. */
export function logRatioCurve(result: LogRatioLaw): LogRatioCurve {
  checkResult(result, "logRatioLaw", "values", "weights");
  const { n, values, weights } = result;
  const sorted = values.toSorted();
  const law = weightedChiSquare(weights);
  const trace = weights.reduce((a, b) => a + b);
  const below = (value: number): number => law.below(2 * value + trace);
  const reach = (p: number): number[] => [sorted[Math.floor(p * sorted.length)], 0.5 * (law.quantile(p) - trace)];
  const [low, high] = [Math.min(...reach(LEFT_OUT)), Math.max(...reach(1 - LEFT_OUT))];
  const step = (high - low) / STEPS;
  let passed = 0;
  const tail = Array.from({ length: STEPS + 1 }, (_, k) => {
    const value = low + k * step;
    while (sorted[passed] < value) passed++;
    const { value: above, standardError } = shareOf(sorted.length - passed, sorted.length);
    return { value, above, standardError };
  });
  const stride = STEPS / BINS;
  const bins = Array.from({ length: BINS }, (_, k) => {
    const [from, to] = [tail[k * stride], tail[(k + 1) * stride]];
    return { value: (from.value + to.value) / 2, density: (from.above - to.above) / (stride * step) };
  });
  // A mean over one step, since the density of χ² with one degree of freedom has no bound.
  const limit = tail.map(({ value }) => ({
    value,
    density: (below(value + step / 2) - below(value - step / 2)) / step,
    above: 1 - below(value),
  }));
  return { n, weights, bins, tail, limit };
}
