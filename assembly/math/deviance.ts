import { add, choose, div, inBoth, mul, Outlined, splat, sub } from "./lanes";
import { log } from "./log";
import { polynomial, SMALLEST_NORMAL } from "./tables";

const TERMS: i32 = 12;
/** (atanh v − v) · 2 / v³, as a series in v². */
const SERIES = memory.data(TERMS * 8, 16);
for (let k = 0; k < TERMS; k++) store<f64>(SERIES + (k << 3), 2.0 / (2 * k + 3));

/**
 * x log(x/m) − x + m, as a series in v = (x − m) / (x + m) where its terms cancel (Loader 2000). `logRatio` is
 * log x − log m, and is read only where m or x/m has left the range of normal numbers. Gives m at x = 0, +∞ at
 * m = +∞, and NaN if x or m is negative. Worst error 14 ULP.
 */
export function deviance(x: v128, m: v128, logRatio: v128): Outlined {
  const zero = splat(0);
  const half = splat(0.5);
  const difference = sub(x, m);
  const mean = add(mul(x, half), mul(m, half));
  const v = mul(div(difference, mean), half);
  const square = mul(v, v);
  const mIsNormal = f64x2.ge(m, splat(SMALLEST_NORMAL));
  const near = v128.and(f64x2.lt(square, splat(0.0625)), mIsNormal);
  const series = mul(v, add(difference, mul(mul(x, square), polynomial(square, SERIES, TERMS))));
  if (inBoth(near)) return series;

  const ratio = div(x, m);
  const ratioIsNormal = v128.and(f64x2.ge(ratio, splat(SMALLEST_NORMAL)), f64x2.lt(ratio, splat(Infinity)));
  const ordinary = v128.and(mIsNormal, ratioIsNormal);
  const logarithm = choose(ordinary, log(choose(ordinary, ratio, half)), logRatio);
  const direct = add(mul(x, sub(logarithm, splat(1))), m);
  const far = choose(v128.or(f64x2.eq(x, zero), f64x2.eq(m, splat(Infinity))), m, direct);
  return choose(v128.and(f64x2.ge(x, zero), f64x2.ge(m, zero)), choose(near, series, far), splat(NaN));
}
