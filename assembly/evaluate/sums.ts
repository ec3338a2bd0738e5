// The sum of one line of a tile.
import { add, decay, deviance, exp, inBoth, log1p, log1pSquare, mul, softplus, splat, sub, sumOfLanes } from "../math";
import { ORDINARY, ordinaryExp } from "../math/exp";
import { Op } from "./op";

/** The summand of a reduction, or for a sum of logs what the logarithm is a function of. */
export function operandAt(op: Op, a: usize, b: usize, offset: usize, center: v128, scale: v128): v128 {
  const x = v128.load(a + offset);
  if (op === Op.TotalProduct) return mul(x, v128.load(b + offset));
  if (op === Op.TotalLogAddExp) return sub(x, v128.load(b + offset));
  if (op === Op.TotalDistance) return f64x2.abs(sub(x, center));
  return op === Op.TotalLog1pSquare || op === Op.TotalExp ? mul(sub(x, center), scale) : x;
}

export function largerAt(a: usize, b: usize, offset: usize): v128 {
  return f64x2.pmax(v128.load(a + offset), v128.load(b + offset));
}

function term(op: Op, x: v128): v128 {
  if (op === Op.TotalLogAddExp) return log1p(decay(x));
  if (op === Op.TotalExp) return exp(x);
  if (op === Op.TotalLog1p) return log1p(x);
  if (op === Op.TotalSoftplus) return softplus(x);
  return op === Op.TotalLog1pSquare ? log1pSquare(x) : x;
}

/** Any sum, over any doubles. The quick ones fall back on it. */
export function carefulSum(op: Op, a: usize, b: usize, c: usize, weights: usize, width: i32): f64 {
  const center = v128.load64_splat(b);
  const scale = v128.load64_splat(c);
  const bytes = usize(width) << 3;
  let sum = splat(0);
  for (let i: usize = 0; i < bytes; i += 16) {
    let value = term(op, operandAt(op, a, b, i, center, scale));
    if (op === Op.TotalLogAddExp) value = add(value, largerAt(a, b, i));
    if (op === Op.TotalDeviance) value = deviance(value, v128.load(b + i), v128.load(c + i));
    if (weights) value = mul(value, v128.load(weights + i));
    sum = add(sum, i + 8 === bytes ? f64x2.replace_lane(value, 1, 0) : value);
  }
  return sumOfLanes(sum);
}

function weighed(x: v128, weights: usize, offset: usize): v128 {
  return weights ? mul(x, v128.load(weights + offset)) : x;
}

/** A sum of cheap terms. Two sums take turns, so that an addition need not wait for the one before. */
export function plainSum(op: Op, a: usize, b: usize, weights: usize, width: i32): f64 {
  const center = v128.load64_splat(b);
  const bytes = usize(width) << 3;
  let sum = splat(0);
  let other = splat(0);
  let i: usize = 0;
  for (; i + 32 <= bytes; i += 32) {
    sum = add(sum, weighed(operandAt(op, a, b, i, center, center), weights, i));
    other = add(other, weighed(operandAt(op, a, b, i + 16, center, center), weights, i + 16));
  }
  for (; i < bytes; i += 16) {
    const value = weighed(operandAt(op, a, b, i, center, center), weights, i);
    sum = add(sum, i + 8 === bytes ? f64x2.replace_lane(value, 1, 0) : value);
  }
  return sumOfLanes(add(sum, other));
}

/** A line's last vector, without its padding. */
export function unpadded(last: v128, width: i32): v128 {
  return width & 1 ? f64x2.replace_lane(last, 1, 0) : last;
}

/** With no test in the loop. NaN where an exponent is extreme. */
export function sumOfExponentials(a: usize, b: usize, c: usize, weights: usize, width: i32): f64 {
  const center = v128.load64_splat(b);
  const scale = v128.load64_splat(c);
  let largest = splat(0);
  let sum = splat(0);
  let last = splat(0);
  for (let i: usize = 0; i < usize(width) << 3; i += 16) {
    const x = operandAt(Op.TotalExp, a, b, i, center, scale);
    largest = f64x2.pmax(largest, f64x2.abs(x));
    sum = add(sum, last);
    last = weighed(ordinaryExp(x), weights, i);
  }
  return inBoth(f64x2.le(largest, splat(ORDINARY))) ? sumOfLanes(add(sum, unpadded(last, width))) : NaN;
}

/** By the textbook formula, which takes no logarithm here. NaN where more cancels than for counts of about 15. */
export function sumOfDeviances(xs: usize, means: usize, logRatios: usize, weights: usize, width: i32): f64 {
  let sum = splat(0);
  let last = splat(0);
  for (let i: usize = 0; i < usize(width) << 3; i += 16) {
    const x = v128.load(xs + i);
    const mean = v128.load(means + i);
    const isCounted = v128.or(f64x2.ne(x, splat(0)), f64x2.lt(mean, splat(0)));
    const product = v128.and(mul(x, v128.load(logRatios + i)), isCounted);
    sum = add(sum, last);
    last = weighed(add(sub(mean, x), product), weights, i);
  }
  const total = sumOfLanes(add(sum, unpadded(last, width)));
  const size = inline.always(plainSum(Op.Total, xs, xs, weights, width));
  return size <= 32 * total && total < Infinity ? total : NaN;
}
