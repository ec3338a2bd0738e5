// Reading constants and polynomials from static memory.
import { add, mul } from "./lanes";

export const SMALLEST_NORMAL: f64 = 2.2250738585072014e-308;

/** Adding 1.5 · 2⁵² rounds a double to a whole number, which then lies in its low bits. */
export const ROUNDER: f64 = 6755399441055744;

/** One double of a table, in both lanes. */
function entry(table: usize, index: i32): v128 {
  return v128.load64_splat(table + (usize(index) << 3));
}

/** A double for each lane, from a table whose size is a power of two. A lane's low bits are its index. */
export function gather(table: usize, size: i32, indices: v128): v128 {
  const first = entry(table, i32x4.extract_lane(indices, 0) & (size - 1));
  const second = entry(table, i32x4.extract_lane(indices, 2) & (size - 1));
  return v128.shuffle<f64>(first, second, 0, 2);
}

/** Σ table[k] xᵏ over an even number of terms. Even and odd powers run as two chains, to halve the latency. */
export function polynomial(x: v128, table: usize, terms: i32): v128 {
  const square = mul(x, x);
  let even = entry(table, terms - 2);
  let odd = entry(table, terms - 1);
  for (let k = terms - 4; k >= 0; k -= 2) {
    even = add(mul(even, square), entry(table, k));
    odd = add(mul(odd, square), entry(table, k + 1));
  }
  return add(even, mul(odd, x));
}

/** Fills a table with the Taylor coefficients signᵏ / (first + k · step)!. */
export function fillInverseFactorials(table: usize, terms: i32, first: i32, step: i32, sign: f64): void {
  let factorial = 1.0;
  for (let k = 0, n = 1; k < terms; k++) {
    for (; n <= first + k * step; n++) factorial *= n;
    store<f64>(table + (k << 3), 1 / factorial);
    factorial *= sign;
  }
}
