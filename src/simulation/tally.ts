/**
 * The count, mean and sum of squares of some values. Tallies merge without cancellation (Chan, Golub and LeVeque 1983).
 */
export interface Tally {
  readonly count: number;
  readonly mean: number;
  /** The sum of squares about the mean. */
  readonly squares: number;
}

export const EMPTY: Tally = { count: 0, mean: 0, squares: 0 };

export function tallyOf(values: ArrayLike<number>): Tally {
  const [count, first] = [values.length, values[0]];
  let [sum, squares] = [0, 0];
  for (let i = 0; i < count; i++) sum += values[i] - first;
  const mean = first + sum / count;
  for (let i = 0; i < count; i++) squares += (values[i] - mean) * (values[i] - mean);
  return { count, mean, squares };
}

export function merge(a: Tally, b: Tally): Tally {
  const count = a.count + b.count;
  const difference = b.mean - a.mean;
  const share = b.count / count;
  return {
    count,
    mean: a.mean + difference * share,
    squares: a.squares + b.squares + difference * difference * a.count * share,
  };
}

export const varianceOf = ({ count, squares }: Tally): number => (count > 1 ? squares / (count - 1) : 0);

/** A share of `count` replicates. Two more, one of each kind, keep its standard error from vanishing at 0 and 1. */
export function shareOf(hits: number, count: number): { value: number; standardError: number } {
  const guess = (hits + 1) / (count + 2);
  return { value: hits / count, standardError: Math.sqrt((guess * (1 - guess)) / count) };
}
