// Dot products that share a column, several to a pass. That saves loads, and no addition waits for the one before.
import { add, mul, splat, sumOfLanes } from "../math";
import { Size } from "./op";

/** The results of the last `dots`. */
const DOTS = memory.data(8 * Size.Terms, 16);

function plusProducts(sum: v128, at: usize, first: v128, second: v128): v128 {
  return add(sum, add(mul(v128.load(at), first), mul(v128.load(at, 16), second)));
}

/** Inlined with a constant `count`. */
function takeDots(shared: usize, a: usize, b: usize, c: usize, d: usize, bytes: usize, count: i32): void {
  let withA = splat(0);
  let withB = withA;
  let withC = withA;
  let withD = withA;
  for (let i: usize = 0; i < bytes; i += 32) {
    const first = v128.load(shared + i);
    const second = v128.load(shared + i, 16);
    withA = plusProducts(withA, a + i, first, second);
    if (count > 1) withB = plusProducts(withB, b + i, first, second);
    if (count > 2) withC = plusProducts(withC, c + i, first, second);
    if (count > 3) withD = plusProducts(withD, d + i, first, second);
  }
  store<f64>(DOTS, sumOfLanes(withA));
  store<f64>(DOTS, sumOfLanes(withB), 8);
  store<f64>(DOTS, sumOfLanes(withC), 16);
  store<f64>(DOTS, sumOfLanes(withD), 24);
}

/** Multiplies `shared` by the first `count` of four columns. `bytes` must be a multiple of 32. */
export function dots(shared: usize, a: usize, b: usize, c: usize, d: usize, bytes: usize, count: i32): void {
  if (count > 3) inline.always(takeDots(shared, a, b, c, d, bytes, 4));
  else if (count > 2) inline.always(takeDots(shared, a, b, c, d, bytes, 3));
  else if (count > 1) inline.always(takeDots(shared, a, b, c, d, bytes, 2));
  else inline.always(takeDots(shared, a, b, c, d, bytes, 1));
}

export function dotAt(index: i32): f64 {
  return load<f64>(DOTS + (usize(index) << 3));
}
