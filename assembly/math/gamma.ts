// log Γ and its first four derivatives: Stirling's series from 10 up (DLMF 5.11.1), and recurrence below.
import { LOG_GAMMA_NEAR_TWO, STIRLING } from "./coefficients";
import { add, choose, div, inBoth, inEither, mul, Outlined, splat, sub } from "./lanes";
import { log, ordinaryLog1p } from "./log";
import { polynomial } from "./tables";
import { sin } from "./trigonometry";

const LARGE: f64 = 10;
export const LOG_SQRT_2PI: f64 = 0.9189385332046728;
const MAX_ORDER: i32 = 4;
const TERMS: i32 = 10;

// Row m holds the coefficients of the m-th derivative of Stirling's series.
const SERIES = memory.data((MAX_ORDER + 1) * TERMS * 8, 16);
for (let k = 0; k < TERMS; k++) {
  let coefficient = load<f64>(STIRLING + (k << 3));
  for (let order = 0; order <= MAX_ORDER; order++) {
    store<f64>(SERIES + ((order * TERMS + k) << 3), coefficient);
    coefficient *= -(2 * k + 1 + order);
  }
}

/** The derivative of log Γ(x) − (x − ½) log x + x − ½ log 2π, for x ≥ 10, from 1/x. */
function stirlingSeries(inverse: v128, order: i32): v128 {
  let sum = mul(inverse, polynomial(mul(inverse, inverse), SERIES + order * TERMS * 8, TERMS));
  for (let m = 0; m < order; m++) sum = mul(sum, inverse);
  return sum;
}

/** The derivative of log x, of order 1 or more, from 1/x. */
function logDerivative(inverse: v128, order: i32): v128 {
  let result = inverse;
  for (let m = 1; m < order; m++) result = mul(result, mul(inverse, splat(-m)));
  return result;
}

/** The derivative of x log x − x, of order 1 or more. */
function leadingDerivative(x: v128, order: i32): v128 {
  return order === 1 ? log(x) : logDerivative(div(splat(1), x), order - 1);
}

/** log Γ(n + t) for whole n from 0 to 11 and |t| ≤ ½, with relative accuracy at the zeros 1 and 2. */
function smallLogGamma(n: v128, t: v128): Outlined {
  const nearTwo = mul(t, polynomial(t, LOG_GAMMA_NEAR_TWO, 20));
  let product = splat(1);
  for (let j = splat(2); inEither(f64x2.lt(j, n)); j = add(j, splat(1))) {
    product = mul(product, choose(f64x2.lt(j, n), add(j, t), splat(1)));
  }
  const belowTwo = f64x2.lt(n, splat(2));
  const belowOne = f64x2.lt(n, splat(1));
  const logProduct = log(choose(belowOne, t, product));
  const result = add(nearTwo, choose(belowOne, f64x2.neg(logProduct), logProduct));
  return inEither(belowTwo) ? sub(result, v128.and(belowTwo, ordinaryLog1p(t))) : result;
}

/** log Γ(x + shift) in the lanes of `small`, without rounding the sum. */
function shiftedLogGamma(x: v128, shift: f64, small: v128): v128 {
  const bounded = choose(small, x, splat(2));
  const n = f64x2.nearest(bounded);
  return smallLogGamma(add(n, splat(shift)), sub(bounded, n));
}

function positiveLogGamma(x: v128): Outlined {
  const small = f64x2.lt(x, splat(LARGE));
  if (inBoth(small)) return shiftedLogGamma(x, 0, small);
  const leading = mul(sub(x, splat(0.5)), sub(log(x), splat(1)));
  const large = add(leading, add(splat(LOG_SQRT_2PI - 0.5), stirlingSeries(div(splat(1), x), 0)));
  return inEither(small) ? choose(small, shiftedLogGamma(x, 0, small), large) : large;
}

/** log |Γ(x)| = log(π / |x sin πx|) − log Γ(−x) in the negative lanes (DLMF 5.5.3). */
function reflectedLogGamma(x: v128): Outlined {
  const size = f64x2.abs(x);
  const mirrored = positiveLogGamma(size);
  const turn = f64x2.abs(sub(x, f64x2.nearest(x)));
  // Below 10⁻²⁰, |Γ(−x)| and Γ(x) round alike, and x sin πx could underflow.
  const negative = f64x2.lt(x, splat(-1e-20));
  const product = mul(size, sin(mul(turn, splat(Math.PI))));
  const reflected = sub(log(div(splat(Math.PI), product)), mirrored);
  return choose(negative, choose(f64x2.gt(turn, splat(0)), reflected, splat(Infinity)), mirrored);
}

/** The derivative of log Γ, of order 1 or more, for x ≥ 0. */
function polygamma(x: v128, order: i32): Outlined {
  let steps = splat(0);
  for (let small = f64x2.lt(x, splat(LARGE)); inEither(small); small = f64x2.lt(x, splat(LARGE))) {
    steps = add(steps, v128.and(small, logDerivative(div(splat(1), x), order)));
    x = add(x, v128.and(small, splat(1)));
  }
  const inverse = div(splat(1), x);
  const correction = sub(stirlingSeries(inverse, order), mul(splat(0.5), logDerivative(inverse, order)));
  return sub(add(leadingDerivative(x, order), correction), steps);
}

/**
 * The derivative of log |Γ(x)| of order 0 to 4. Order 0 is +∞ at the poles. The others are NaN for x < 0, and their
 * limits from the right at 0. Worst error 7.4 ULP, but absolute (in ULP of 1) near the zero of order 1 and
 * those of order 0 on the negative axis.
 */
export function logGamma(x: v128, order: i32): Outlined {
  const negative = f64x2.lt(x, splat(0));
  if (order > 0) return polygamma(choose(negative, splat(NaN), f64x2.abs(x)), order);
  return inEither(negative) ? reflectedLogGamma(x) : positiveLogGamma(x);
}

function smallFactorialRest(x: v128, order: i32, small: v128): Outlined {
  if (order > 0) return sub(polygamma(add(x, splat(1)), order), leadingDerivative(x, order));
  const leading = v128.and(mul(x, sub(log(x), splat(1))), f64x2.gt(x, splat(0)));
  return sub(shiftedLogGamma(x, 1, small), leading);
}

/**
 * The derivative of log x! − x log x + x of order 0 to 4, for x ≥ 0. The function is 0 at 0 and tends to ½ log 2πx.
 * Worst error 141 ULP (order 1, just below x = 10), and 45 ULP for the other orders.
 */
export function factorialRest(x: v128, order: i32): Outlined {
  x = choose(f64x2.lt(x, splat(0)), splat(NaN), f64x2.abs(x));
  const small = f64x2.lt(x, splat(LARGE));
  if (inBoth(small)) return smallFactorialRest(x, order, small);
  const inverse = div(splat(1), x);
  const logarithm = order > 0 ? logDerivative(inverse, order) : add(log(x), splat(2 * LOG_SQRT_2PI));
  const large = add(mul(splat(0.5), logarithm), stirlingSeries(inverse, order));
  return inEither(small) ? choose(small, smallFactorialRest(x, order, small), large) : large;
}
