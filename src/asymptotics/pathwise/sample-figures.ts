// Figures of a set of replicates, each beside the limit that the theory gives it.
import { tallyOf, varianceOf } from "../../simulation/tally.js";

export interface Estimate {
  /** The estimate from the replicates. */
  readonly value: number;
  /** The standard error of `value`. */
  readonly standardError: number;
  /** What it tends to as n grows; or, for what grows with n, its expansion. */
  readonly limit: number;
}

export interface Quantile extends Estimate {
  /** The probability at or below the quantile. */
  readonly probability: number;
}

/** `variance` is that of one value, where it is known. */
export function averageOf(values: readonly number[], limit: number, variance?: number): Estimate {
  const tally = tallyOf(values);
  return { value: tally.mean, standardError: Math.sqrt((variance ?? varianceOf(tally)) / tally.count), limit };
}

/**
 * A quantile of values that share an error of size `shared`. Its own error is read off the order statistics two
 * standard errors of its rank away, and is infinite where the sample ends before them.
 */
export function quantileOf(sorted: Float64Array, probability: number, limit: number, shared: number): Quantile {
  const rank = probability * sorted.length;
  const reach = 2 * Math.sqrt(rank * (1 - probability));
  const value = sorted[Math.ceil(rank) - 1];
  const lower = sorted[Math.floor(rank - reach) - 1] ?? -Infinity;
  const upper = sorted[Math.ceil(rank + reach)] ?? Infinity;
  const own = 0.5 * Math.max(value - lower, upper - value);
  return { probability, value, standardError: Math.sqrt(own * own + shared * shared), limit };
}
