// log x = log c + 2 atanh((x − c) / (x + c)), where c is x rounded to 9 bits and log c comes from a table.
import { add, choose, div, inBoth, mul, Outlined, splat, sub } from "./lanes";
import { fillLogs } from "./precise";
import { gather, SMALLEST_NORMAL } from "./tables";

const STEPS: i32 = 256;
const STEP_SHIFT: i32 = 44;
/** Mantissas from this step (about √2) count as below 1, so that nothing cancels near x = 1. */
const FOLD: i32 = 106;
export const LARGEST_ORDINARY: f64 = 1e308;
const TWO_TO_52: f64 = 4503599627370496;
/** The exponent's bias, as it is read from the low bits of 2⁵². */
const BIAS: f64 = TWO_TO_52 + 1023;

const LOGS = memory.data(STEPS * 8, 16);
fillLogs(LOGS, STEPS, 1, FOLD - 1);
fillLogs(LOGS + STEPS * 8, 2 * STEPS, -1, STEPS - FOLD);

function nearestStep(x: v128): v128 {
  return v128.and(i64x2.add(x, i64x2.splat(i64(1) << (STEP_SHIFT - 1))), i64x2.splat(i64(-1) << STEP_SHIFT));
}

/** log c − (bias − BIAS) log 2, for a step c. */
function logOfStep(c: v128, bias: v128): v128 {
  const exponent = i64x2.shr_u(i64x2.add(c, i64x2.splat(i64(STEPS - FOLD) << STEP_SHIFT)), 52);
  const k = sub(v128.or(exponent, splat(TWO_TO_52)), bias);
  return add(mul(k, splat(Math.LN2)), gather(LOGS, STEPS, i64x2.shr_u(c, STEP_SHIFT)));
}

function ratioOf(c: v128, offset: v128): v128 {
  return div(offset, add(c, mul(offset, splat(0.5))));
}

/** 2 atanh(s/2), for the ratio s of an offset of at most half a step. */
export function logOfRatio(s: v128): v128 {
  const square = mul(s, s);
  return add(s, mul(mul(s, square), add(splat(1.0 / 12), mul(square, splat(1.0 / 80)))));
}

function logNearStep(c: v128, offset: v128, bias: v128): v128 {
  return add(logOfStep(c, bias), logOfRatio(ratioOf(c, offset)));
}

/** `ordinaryLog1p`, less the `logOfRatio` of what it writes at `ratio`. */
export function beginLog1p(x: v128, ratio: usize): v128 {
  const c = nearestStep(add(x, splat(1)));
  v128.store(ratio, ratioOf(c, sub(x, sub(c, splat(1)))));
  return logOfStep(c, splat(BIAS));
}

function isOrdinary(x: v128): v128 {
  return v128.and(f64x2.ge(x, splat(SMALLEST_NORMAL)), f64x2.le(x, splat(LARGEST_ORDINARY)));
}

function extremeLog(x: v128): Outlined {
  const small = f64x2.lt(x, splat(1));
  const scaled = mul(x, choose(small, splat(TWO_TO_52), splat(0.5)));
  const c = nearestStep(scaled);
  const finite = logNearStep(c, sub(scaled, c), choose(small, splat(BIAS + 52), splat(BIAS - 1)));
  const positive = choose(f64x2.eq(x, splat(Infinity)), x, finite);
  return choose(f64x2.gt(x, splat(0)), positive, choose(f64x2.eq(x, splat(0)), splat(-Infinity), splat(NaN)));
}

/** log x for a positive normal x, unchecked. It is NaN where x rounds to infinity at 9 bits. */
export function ordinaryLog(x: v128): v128 {
  const c = nearestStep(x);
  return logNearStep(c, sub(x, c), splat(BIAS));
}

/** The natural logarithm. Worst error 1.9 ULP. */
export function log(x: v128): v128 {
  return inBoth(isOrdinary(x)) ? ordinaryLog(x) : extremeLog(x);
}

/** log(1 + x) for −1 < x ≤ 10³⁰⁸, unchecked. The offset is taken from x itself, which has the bits that 1 + x lost. */
export function ordinaryLog1p(x: v128): v128 {
  const c = nearestStep(add(x, splat(1)));
  return logNearStep(c, sub(x, sub(c, splat(1))), splat(BIAS));
}

/** log(1 + x). Worst error 1.8 ULP. */
export function log1p(x: v128): v128 {
  const sum = add(x, splat(1));
  const ordinary = isOrdinary(sum);
  const result = v128.or(ordinaryLog1p(x), v128.and(x, splat(-0.0)));
  return inBoth(ordinary) ? result : choose(ordinary, result, extremeLog(sum));
}

function extremeLog1pSquare(z: v128): Outlined {
  const square = mul(z, z);
  return choose(
    f64x2.le(square, splat(LARGEST_ORDINARY)),
    ordinaryLog1p(square),
    mul(splat(2), extremeLog(f64x2.abs(z))),
  );
}

/** log(1 + z²), without overflow. Worst error 2.1 ULP. */
export function log1pSquare(z: v128): v128 {
  const square = mul(z, z);
  return inBoth(f64x2.le(square, splat(LARGEST_ORDINARY))) ? ordinaryLog1p(square) : extremeLog1pSquare(z);
}
