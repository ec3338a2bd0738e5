// The sum of one line of a tile.
import { add, decay, log1p, log1pSquare, mul, softplus, splat, sub, sumOfLanes } from "../math";
import { Op } from "./op";

/** The summand of a reduction, or for a sum of logs what the logarithm is a function of. */
export function operandAt(op: Op, a: usize, b: usize, offset: usize, center: v128, scale: v128): v128 {
  const x = v128.load(a + offset);
  if (op === Op.TotalProduct) return mul(x, v128.load(b + offset));
  if (op === Op.TotalLogAddExp) return sub(x, v128.load(b + offset));
  if (op === Op.TotalDistance) return f64x2.abs(sub(x, center));
  return op === Op.TotalLog1pSquare ? mul(sub(x, center), scale) : x;
}

export function largerAt(a: usize, b: usize, offset: usize): v128 {
  return f64x2.pmax(v128.load(a + offset), v128.load(b + offset));
}

function term(op: Op, x: v128): v128 {
  if (op === Op.TotalLogAddExp) return log1p(decay(x));
  if (op === Op.TotalLog1p) return log1p(x);
  if (op === Op.TotalSoftplus) return softplus(x);
  return op === Op.TotalLog1pSquare ? log1pSquare(x) : x;
}

/** Any sum, over any doubles. The staged ones fall back on it. */
export function carefulSum(op: Op, a: usize, b: usize, c: usize, weights: usize, width: i32): f64 {
  const center = v128.load64_splat(b);
  const scale = v128.load64_splat(c);
  const bytes = usize(width) << 3;
  let sum = splat(0);
  for (let i: usize = 0; i < bytes; i += 16) {
    let value = term(op, operandAt(op, a, b, i, center, scale));
    if (op === Op.TotalLogAddExp) value = add(value, largerAt(a, b, i));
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
