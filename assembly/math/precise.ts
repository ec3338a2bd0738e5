// Fills the tables of exp and log in twice a double's precision (Dekker 1971), so that each entry is correctly rounded.
// The standard library's pow and log would do, but bring 9 KB of tables of their own.

/** The upper 26 bits of x. */
function upperHalf(x: f64): f64 {
  const scaled = 134217729 * x;
  return scaled - (scaled - x);
}

/** What the rounded product of a and b lacks. */
function productError(a: f64, b: f64): f64 {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** Fills entry j with 2^(j/steps), where `steps` is a power of two. */
export function fillPowers(table: usize, steps: i32): void {
  let root = 2.0;
  let rootLow = 0.0;
  for (let k = 1; k < steps; k <<= 1) {
    const next = sqrt(root);
    rootLow = (root - next * next - productError(next, next) + rootLow) / (2 * next);
    root = next;
  }
  let power = 1.0;
  let low = 0.0;
  for (let j = 0; j < steps; j++) {
    store<f64>(table + (j << 3), power + low);
    low = productError(power, root) + power * rootLow + low * root;
    power *= root;
  }
}

/** Fills entry ±j with log(1 ± j/start) for j from 1 to `count`, where ± is the sign of `direction`. `start` is in the hundreds. */
export function fillLogs(table: usize, start: f64, direction: i32, count: i32): void {
  let sum = 0.0;
  let low = 0.0;
  for (let j = 1; j <= count; j++) {
    // One step adds 2 atanh(1/m).
    const m = 2 * (direction * start + j) - 1;
    const term = 1 / m;
    const square = term * term;
    const next = sum + term;
    const series = term * square * (1.0 / 3 + square * (0.2 + square / 7));
    low += sum - next + term + (1 - term * m - productError(term, m)) / m + series;
    sum = next;
    store<f64>(table + direction * (j << 3), 2 * (sum + low));
  }
}
