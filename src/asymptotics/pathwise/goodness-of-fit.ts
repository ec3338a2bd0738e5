// Kolmogorov's distance between a sample and a continuous law.
import { exp } from "../../kernel/math.js";

export interface GoodnessOfFit {
  /** The largest difference between the two distribution functions. */
  readonly distance: number;
  /** How much less it could be, for all that is known of the values' centre. */
  readonly error: number;
  /** How often the law itself would give a distance of `distance − error` or more, in as many replicates. */
  readonly pValue: number;
}

type Distribution = (x: number) => number;

/** How far the sample's distribution function rises above the law's (side 1), or falls below it (side −1). */
function overshoot(sorted: Float64Array, law: Distribution, side: 1 | -1): number {
  const count = sorted.length;
  const stepAt = (i: number): number => (i + (side > 0 ? 1 : 0)) / count;
  let most = 0;
  const visit = (i: number): number => {
    const value = law(sorted[i]);
    most = Math.max(most, side * (stepAt(i) - value));
    return value;
  };
  // Both functions rise, so the ends of a stretch bound the difference within it, and most stretches need no look
  // inside.
  const open = (first: number, last: number, atFirst: number, atLast: number): void => {
    if (last - first < 2 || (side > 0 ? stepAt(last) - atFirst : atLast - stepAt(first)) <= most) return;
    const middle = (first + last) >> 1;
    const atMiddle = visit(middle);
    open(first, middle, atFirst, atMiddle);
    open(middle, last, atMiddle, atLast);
  };
  open(0, count - 1, visit(0), visit(count - 1));
  return most;
}

/** Kolmogorov's limit law, with Stephens's (1970) correction for a finite sample. */
function pValueOf(distance: number, count: number): number {
  const t = distance * (Math.sqrt(count) + 0.12 + 0.11 / Math.sqrt(count));
  if (t < 0.18) return 1;
  let sum = 0;
  for (let k = 30; k >= 1; k--) sum = exp(-2 * k * k * t * t) - sum;
  return Math.min(1, 2 * sum);
}

/** `slack` bounds the error in the values. */
export function goodnessOfFit(sorted: Float64Array, law: Distribution, slack: number): GoodnessOfFit {
  const distanceWith = (shift: number): number =>
    Math.max(...([1, -1] as const).map((side) => overshoot(sorted, (x) => law(x + side * shift), side)));
  const [distance, least] = [distanceWith(0), distanceWith(slack)];
  return { distance, error: distance - least, pValue: pValueOf(least, sorted.length) };
}
