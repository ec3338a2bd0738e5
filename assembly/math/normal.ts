// The standard normal distribution function.
import { NORMAL_TAIL } from "./coefficients";
import { exp } from "./exp";
import { add, choose, div, inEither, mul, Outlined, splat, sub } from "./lanes";
import { log } from "./log";
import { polynomial } from "./tables";

/** exp(−a²/2) up to a = 39. The upper half of a's bits has an exact square, so the exponent's rounding is not magnified. */
function gaussian(a: v128): v128 {
  const high = v128.and(a, i64x2.splat(i64(-1) << 27));
  const minusHalf = splat(-0.5);
  const main = exp(mul(mul(high, minusHalf), high));
  // This is below 5e-5 in size, so three terms give its exponential.
  const rest = mul(mul(sub(a, high), minusHalf), add(a, high));
  return add(main, mul(mul(main, rest), add(splat(1), mul(rest, add(splat(0.5), mul(rest, splat(1.0 / 6)))))));
}

/** log Φ(z). Worst error 5.6 ULP, in both tails. */
export function logNormalCdf(z: v128): Outlined {
  const a = f64x2.abs(z);
  const shifted = add(a, splat(4));
  const t = choose(f64x2.lt(a, splat(Infinity)), div(sub(a, splat(4)), shifted), splat(1));
  // Φ(−a) exp(a²/2)
  const scaled = div(polynomial(t, NORMAL_TAIL, 26), shifted);
  const positive = f64x2.gt(z, splat(0));
  const exponent = mul(mul(a, splat(0.5)), a);
  if (!inEither(positive)) return sub(log(scaled), exponent);
  const tail = mul(scaled, gaussian(f64x2.pmin(a, splat(39))));
  // One logarithm serves both signs, with what the rounding of 1 − tail has lost added back.
  const rounded = sub(splat(1), tail);
  const lost = div(sub(sub(splat(1), rounded), tail), rounded);
  return add(log(choose(positive, rounded, scaled)), choose(positive, lost, f64x2.neg(exponent)));
}
