import { addressOf, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { add, cos, mul, sin, splat, sub, sumOfLanes } from "../math";

/**
 * The characteristic function Σ w·exp(i·k·step·x) of weighted values, as real and imaginary parts for k = 1 to `count`.
 * Their number must be even. Chebyshev's recurrence gives each multiple of an angle from the last two.
 */
export function characteristic(points: Points, step: f64, count: i32): f64[] {
  const sums = doubles(4 * count);
  const end = addressOf(sums, 4 * count);
  for (let row: usize = 0; row < usize(points.count << 3); row += 16) {
    const angle = mul(splat(step), v128.load(points.column(0) + row));
    const weight = v128.load(points.weights + row);
    const cosine = cos(angle);
    const twice = add(cosine, cosine);
    let lastReal = weight;
    let lastImaginary = splat(0);
    let real = mul(weight, cosine);
    let imaginary = mul(weight, sin(angle));
    for (let at = addressOf(sums); at < end; at += 32) {
      v128.store(at, add(v128.load(at), real));
      v128.store(at, add(v128.load(at, 16), imaginary), 16);
      const nextReal = sub(mul(twice, real), lastReal);
      const nextImaginary = sub(mul(twice, imaginary), lastImaginary);
      lastReal = real;
      lastImaginary = imaginary;
      real = nextReal;
      imaginary = nextImaginary;
    }
  }
  const parts = new Array<f64>(2 * count);
  for (let k = 0; k < 2 * count; k++) parts[k] = sumOfLanes(v128.load(addressOf(sums, 2 * k)));
  return parts;
}
