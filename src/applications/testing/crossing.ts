// The search for a sample size.

interface Search {
  readonly start: number;
  readonly most: number;
  /** The greatest ratio of one size to the last while the answer is not yet bracketed. */
  readonly longestStride?: number;
  /** The share of its upper end that the bracket may be wide. */
  blur?(): number;
}

/**
 * Goes out from `start` until the answer is bracketed, then halves the bracket until it is no wider than its blur, or
 * than 1. It is null where even `most` is not enough.
 */
export async function crossing(
  isEnough: (n: number) => boolean | Promise<boolean>,
  { start, most, longestStride = Infinity, blur = () => 0 }: Search,
): Promise<number | null> {
  let [low, high] = [0, Infinity];
  for (let n = start, factor = 1.1; high - low > 1 && !(high / low - 1 <= blur()); ) {
    if (await isEnough(n)) high = n;
    else low = n;
    if (low === most) return null;
    if (high === Infinity) n = Math.min(most, Math.ceil(low * factor));
    else if (low === 0) n = Math.max(1, Math.floor(high / factor));
    else n = Math.max(low + 1, Math.floor(high > 2 * low ? Math.sqrt(low * high) : low + 0.5 * (high - low)));
    factor = Math.min(factor * factor, longestStride);
  }
  return high;
}
