// Loops over columns of doubles, by their addresses. They may read one double past the end.
import { add, mul, splat, sub, sumOfLanes } from "../math";

/** Σ (a − b)·c, which keeps its digits where a and b are close. */
export function dotOfDifference(a: usize, b: usize, c: usize, count: i32): f64 {
  const bytes = usize(count) << 3;
  let sum = splat(0);
  let other = splat(0);
  for (let i: usize = 0; i < bytes; i += 16) {
    let term = mul(sub(v128.load(a + i), v128.load(b + i)), v128.load(c + i));
    if (i + 8 === bytes) term = f64x2.replace_lane(term, 1, 0);
    const next = add(other, term);
    other = sum;
    sum = next;
  }
  return sumOfLanes(add(sum, other));
}

/** Adds `factor` times one column to another. */
export function addScaled(out: usize, factor: f64, column: usize, count: i32): void {
  const bytes = usize(count) << 3;
  const scale = splat(factor);
  for (let i: usize = 0; i < bytes; i += 16) {
    let term = mul(scale, v128.load(column + i));
    if (i + 8 === bytes) term = f64x2.replace_lane(term, 1, 0);
    v128.store(out + i, add(v128.load(out + i), term));
  }
}

export function clear(out: usize, count: i32): void {
  for (let i: usize = 0; i < usize(count) << 3; i += 16) v128.store(out + i, splat(0));
}
