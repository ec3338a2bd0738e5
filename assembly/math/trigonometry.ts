import { add, choose, firstLane, inEither, mul, Outlined, pair, secondLane, splat, sub, timesSign } from "./lanes";
import { fillInverseFactorials, polynomial, ROUNDER } from "./tables";

// π/2 in four parts. The first three have 23 bits, so that their products with a quadrant below 2³⁰ are exact.
const HALF_PI_1: f64 = 1.570796251296997;
const HALF_PI_2: f64 = 7.549789415861596e-8;
const HALF_PI_3: f64 = 5.390302529957765e-15;
const HALF_PI_4: f64 = 3.2820035428735005e-22;
const LARGEST_REDUCIBLE: f64 = 1.6e9;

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
  // These need a thousand bits of π. The standard library has them, and is compiled into the kernel.
  return choose(huge, pair(exactly(firstLane(x), quarterTurns), exactly(secondLane(x), quarterTurns)), result);
}

function exactly(x: f64, quarterTurns: i64): f64 {
  NativeMath.sincos(x);
  return quarterTurns ? NativeMath.sincos_cos : NativeMath.sincos_sin;
}

/** The sine. Worst error 2.2 ULP. */
export function sin(x: v128): v128 {
  return timesSign(turnedSine(f64x2.abs(x), 0), x);
}

/** The cosine. Worst error 1.4 ULP. */
export function cos(x: v128): v128 {
  return turnedSine(f64x2.abs(x), 1);
}
