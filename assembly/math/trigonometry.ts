import { TWO_OVER_PI } from "./coefficients";
import { add, choose, firstLane, inEither, mul, Outlined, pair, secondLane, splat, sub, timesSign } from "./lanes";
import { fillInverseFactorials, polynomial, ROUNDER } from "./tables";

// π/2 in four parts. The first three have 23 bits, so that their products with a quadrant below 2³⁰ are exact.
const HALF_PI_1: f64 = 1.570796251296997;
const HALF_PI_2: f64 = 7.549789415861596e-8;
const HALF_PI_3: f64 = 5.390302529957765e-15;
const HALF_PI_4: f64 = 3.2820035428735005e-22;
const LARGEST_REDUCIBLE: f64 = 1.6e9;
/** Of `TWO_OVER_PI`. */
const DIGITS: i32 = 48;

const TERMS: i32 = 8;
const SINE_SERIES = memory.data(TERMS * 8, 16);
const COSINE_SERIES = memory.data(TERMS * 8, 16);
fillInverseFactorials(SINE_SERIES, TERMS, 3, 2, -1);
fillInverseFactorials(COSINE_SERIES, TERMS, 2, 2, -1);

/** sin(x + quarterTurns · π/2) for x ≥ 0, by the reduction of Cody and Waite (1980). */
function turnedSine(x: v128, quarterTurns: i64): Outlined {
  const rounded = add(mul(x, splat(2 / Math.PI)), splat(ROUNDER));
  const k = sub(rounded, splat(ROUNDER));
  const rough = sub(sub(x, mul(k, splat(HALF_PI_1))), mul(k, splat(HALF_PI_2)));
  const r = sub(sub(rough, mul(k, splat(HALF_PI_3))), mul(k, splat(HALF_PI_4)));
  const square = mul(r, r);
  const sine = sub(r, mul(mul(r, square), polynomial(square, SINE_SERIES, TERMS)));
  const cosine = sub(splat(1), mul(square, polynomial(square, COSINE_SERIES, TERMS)));
  const quadrant = i64x2.add(rounded, i64x2.splat(quarterTurns));
  const odd = i64x2.neg(v128.and(quadrant, i64x2.splat(1)));
  const result = timesSign(choose(odd, cosine, sine), i64x2.shl(quadrant, 62));

  const huge = f64x2.gt(x, splat(LARGEST_REDUCIBLE));
  if (!inEither(huge)) return result;
  return choose(huge, pair(hugeSine(firstLane(x), quarterTurns), hugeSine(secondLane(x), quarterTurns)), result);
}

/** The upper 26 bits of x. Their product with 24 more is exact, and so is that of the other 27. */
function upperBits(x: f64): f64 {
  return reinterpret<f64>(reinterpret<i64>(x) & (i64(-1) << 27));
}

/** `turnedSine` of any x, by the reduction of Payne and Hanek (1983): x · 2/π modulo 4, from exact partial products. */
function hugeSine(x: f64, quarterTurns: i64): f64 {
  let fraction = 0.0;
  let lost = 0.0;
  // Each digit takes two turns, one for each part of x. The terms that are left out add up to less than x.
  for (let i = 0; i < 2 * DIGITS && x > 1e-47; i++) {
    if (!(i & 1)) x /= f64(1 << 24);
    const product = (i & 1 ? x - upperBits(x) : upperBits(x)) * load<u32>(TWO_OVER_PI + ((i >> 1) << 2));
    const term = product - 4 * nearest(product / 4);
    const sum = fraction + term;
    const added = sum - fraction;
    lost += fraction - (sum - added) + (term - added);
    fraction = sum - nearest(sum);
    quarterTurns += i64(nearest(sum));
  }
  const high = upperBits(fraction);
  const rest = high * (HALF_PI_2 + HALF_PI_3) + (fraction - high + lost) * (Math.PI / 2);
  return firstLane(turnedSine(splat(high * HALF_PI_1 + rest), quarterTurns));
}

/** The sine. Worst error 2.2 ULP. */
export function sin(x: v128): v128 {
  return timesSign(turnedSine(f64x2.abs(x), 0), x);
}

/** The cosine. Worst error 1.4 ULP. */
export function cos(x: v128): v128 {
  return turnedSine(f64x2.abs(x), 1);
}
