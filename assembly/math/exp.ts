// eˣ = 2^(k/512) · eʳ with |r| ≤ log 2 / 1024: a table and a quartic (the scheme of Tang 1989).
import { add, choose, inBoth, inEither, mul, Outlined, splat, sub } from "./lanes";
import { fillPowers } from "./precise";
import { fillInverseFactorials, gather, polynomial, ROUNDER } from "./tables";

const STEPS: i32 = 512;
const STEP_SHIFT: i32 = 43;
// log 2 in two parts. The first has 32 bits, so that its product with k is exact.
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;
/** Up to this |x|, eˣ and the last bit of it are normal numbers. */
export const ORDINARY: f64 = 670;

// Entry j holds the bits of 2^(j/512) less j << 43, so that adding k << 43 gives those of 2^(k/512).
const POWERS = memory.data(STEPS * 8, 16);
fillPowers(POWERS, STEPS);
for (let j = 0; j < STEPS; j++) store<i64>(POWERS + (j << 3), load<i64>(POWERS + (j << 3)) - (i64(j) << STEP_SHIFT));

const EXPM1_TERMS: i32 = 16;
const EXPM1_SERIES = memory.data(EXPM1_TERMS * 8, 16);
fillInverseFactorials(EXPM1_SERIES, EXPM1_TERMS, 2, 1, 1);

/** eˣ · 2^(shift/512), where that is a normal number and `rounder` is ROUNDER + shift. */
function shiftedExp(x: v128, rounder: v128): v128 {
  const rounded = add(mul(x, splat(STEPS / Math.LN2)), rounder);
  const k = sub(rounded, rounder);
  const r = sub(sub(x, mul(k, splat(LN2_HIGH / STEPS))), mul(k, splat(LN2_LOW / STEPS)));
  const power = i64x2.add(gather(POWERS, STEPS, rounded), i64x2.shl(rounded, STEP_SHIFT));
  const square = mul(r, r);
  const curve = add(add(splat(0.5), mul(r, splat(1.0 / 6))), mul(square, splat(1.0 / 24)));
  return add(power, mul(power, add(r, mul(square, curve))));
}

/** Works 2¹²⁸ nearer to 1, and lets the last product overflow or underflow. */
function extremeExp(x: v128): Outlined {
  const negative = f64x2.lt(x, splat(0));
  const clamped = f64x2.pmin(f64x2.pmax(x, splat(-750)), splat(750));
  const rounder = choose(negative, splat(ROUNDER + 128 * STEPS), splat(ROUNDER - 128 * STEPS));
  const scale = choose(negative, i64x2.splat(i64(1023 - 128) << 52), i64x2.splat(i64(1023 + 128) << 52));
  // A product that underflows is a hundred times slower than one with 0.
  return mul(shiftedExp(clamped, rounder), v128.andnot(scale, f64x2.lt(x, splat(-746))));
}

/** eˣ for |x| ≤ `ORDINARY`, unchecked. */
export function ordinaryExp(x: v128): v128 {
  return shiftedExp(x, splat(ROUNDER));
}

/** eˣ. Worst error 1.1 ULP. */
export function exp(x: v128): v128 {
  if (inEither(f64x2.gt(f64x2.abs(x), splat(ORDINARY)))) return extremeExp(x);
  return ordinaryExp(x);
}

/** exp(−|x|), but at least e⁻⁶⁷⁰, which needs no test. It is that for NaN too. */
export function flooredDecay(x: v128): v128 {
  return shiftedExp(f64x2.pmax(splat(-ORDINARY), v128.or(x, splat(-0.0))), splat(ROUNDER));
}

/** exp(−|x|), and 0 for NaN. Worst error 1.1 ULP. */
export function decay(x: v128): v128 {
  const negative = v128.or(x, splat(-0.0));
  if (inBoth(f64x2.ge(negative, splat(-ORDINARY)))) return shiftedExp(negative, splat(ROUNDER));
  return v128.and(extremeExp(negative), f64x2.eq(x, x));
}

/** eˣ − 1. Worst error 1.9 ULP. */
export function expm1(x: v128): Outlined {
  const small = f64x2.lt(f64x2.abs(x), splat(0.7));
  let result = x;
  if (inEither(small)) result = add(x, mul(mul(x, x), polynomial(x, EXPM1_SERIES, EXPM1_TERMS)));
  if (!inBoth(small)) result = choose(small, result, sub(exp(x), splat(1)));
  return v128.or(result, v128.and(x, splat(-0.0)));
}
