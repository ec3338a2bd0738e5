import { add, decay, firstLane, log, log1p, log1pSquare, mul, softplus, splat, sub, sumOfLanes } from "../math";
import { Op } from "./op";
import { Step } from "./operand";

/** The summand of a reduction, or for a sum of logs what the logarithm is a function of. */
function operandAt(op: Op, a: usize, b: usize, offset: usize, center: v128, scale: v128): v128 {
  const x = v128.load(a + offset);
  if (op === Op.TotalProduct) return mul(x, v128.load(b + offset));
  if (op === Op.TotalDistance) return f64x2.abs(sub(x, center));
  return op === Op.TotalLog1pSquare ? mul(sub(x, center), scale) : x;
}

function term(op: Op, x: v128): v128 {
  if (op === Op.TotalLog1p) return log1p(x);
  if (op === Op.TotalSoftplus) return softplus(x);
  return op === Op.TotalLog1pSquare ? log1pSquare(x) : x;
}

function factor(op: Op, x: v128): v128 {
  return add(splat(1), op === Op.TotalSoftplus ? decay(x) : op === Op.TotalLog1pSquare ? mul(x, x) : x);
}

/** What a term has beside the log of its factor. */
function remainder(op: Op, sum: v128, x: v128): v128 {
  return op === Op.TotalSoftplus ? add(sum, f64x2.pmax(x, splat(0))) : sum;
}

function sumOfLine(op: Op, a: usize, b: usize, c: usize, weights: usize, width: i32): f64 {
  const center = v128.load64_splat(b);
  const scale = v128.load64_splat(c);
  const bytes = usize(width) << 3;
  let sum = splat(0);
  let other = splat(0);
  let i: usize = 0;
  // Where a term is cheap, two sums take turns, so that an addition need not wait for the one before.
  for (; op < Op.TotalSoftplus && !weights && i + 32 <= bytes; i += 32) {
    sum = add(sum, operandAt(op, a, b, i, center, scale));
    other = add(other, operandAt(op, a, b, i + 16, center, scale));
  }
  for (; i < bytes; i += 16) {
    let value = term(op, operandAt(op, a, b, i, center, scale));
    if (weights) value = mul(value, v128.load(weights + i));
    if (i + 8 === bytes) value = f64x2.replace_lane(value, 1, 0);
    sum = add(sum, value);
  }
  return sumOfLanes(add(sum, other));
}

/**
 * A sum of logs as the log of a product: one multiplication a term. NaN where that would lose
 * accuracy, because the product overflows or is so near 1 that the terms' low digits are gone.
 */
function logOfProduct(op: Op, a: usize, b: usize, c: usize, width: i32): f64 {
  const center = v128.load64_splat(b);
  const scale = v128.load64_splat(c);
  const bytes = usize(width) << 3;
  let p = splat(1);
  let q = splat(1);
  let r = splat(1);
  let s = splat(1);
  let rest = splat(0);
  let i: usize = 0;
  for (; op !== Op.TotalSoftplus && i + 64 <= bytes; i += 64) {
    p = mul(p, factor(op, operandAt(op, a, b, i, center, scale)));
    q = mul(q, factor(op, operandAt(op, a, b, i + 16, center, scale)));
    r = mul(r, factor(op, operandAt(op, a, b, i + 32, center, scale)));
    s = mul(s, factor(op, operandAt(op, a, b, i + 48, center, scale)));
  }
  for (; i < bytes; i += 16) {
    let x = operandAt(op, a, b, i, center, scale);
    if (i + 8 === bytes) x = f64x2.replace_lane(x, 1, op === Op.TotalSoftplus ? -100.0 : 0.0);
    p = mul(p, factor(op, x));
    rest = remainder(op, rest, x);
  }
  const product = mul(mul(p, q), mul(r, s));
  const fits = f64x2.lt(product, splat(Infinity));
  const logs = i64x2.all_true(fits) ? log(product) : add(add(log(p), log(q)), add(log(r), log(s)));
  const total = sumOfLanes(add(logs, rest));
  return total > 0.25 && total < Infinity ? total : NaN;
}

/** Adds to a sum, and keeps what rounding took from it (Knuth's two-sum). */
function accumulate(sum: usize, lost: usize, value: f64): void {
  const before = load<f64>(sum);
  const after = before + value;
  const added = after - before;
  store<f64>(sum, after);
  if (isFinite(after)) store<f64>(lost, load<f64>(lost) + (before - (after - added) + (value - added)));
}

function totalLines(op: Op, step: Step, weights: usize, lostOffset: usize): void {
  const width = step.width;
  const byProduct = op >= Op.TotalSoftplus && !weights;
  for (let line = 0; line < step.lines; line++) {
    const a = step.a.line(line);
    const b = step.b.line(line);
    const c = step.c.line(line);
    let sum = byProduct ? inline.always(logOfProduct(op, a, b, c, width)) : NaN;
    if (isNaN(sum)) sum = inline.always(sumOfLine(op, a, b, c, weights, width));
    const out = step.out + (usize(line) << 3);
    inline.always(accumulate(out, out + lostOffset, sum));
  }
}

function largestOfLines(step: Step): void {
  for (let line = 0; line < step.lines; line++) {
    const out = step.out + (usize(line) << 3);
    const a = step.a.line(line);
    let largest = v128.load64_splat(out);
    // The padding repeats the last row, so it does no harm here.
    for (let i: usize = 0; i < step.bytes; i += 16) largest = f64x2.pmax(largest, v128.load(a + i));
    store<f64>(out, max(firstLane(largest), f64x2.extract_lane(largest, 1)));
  }
}

/**
 * Folds one block of rows into a running result for each line. `weights` is 0 where all are 1.
 * The rounding error of a sum gathers `lostOffset` bytes behind it.
 */
export function reduce(op: Op, step: Step, weights: usize, lostOffset: usize): void {
  if (op === Op.Total) inline.always(totalLines(Op.Total, step, weights, lostOffset));
  else if (op === Op.TotalProduct) inline.always(totalLines(Op.TotalProduct, step, weights, lostOffset));
  else if (op === Op.TotalDistance) inline.always(totalLines(Op.TotalDistance, step, weights, lostOffset));
  else if (op === Op.TotalSoftplus) inline.always(totalLines(Op.TotalSoftplus, step, weights, lostOffset));
  else if (op === Op.TotalLog1p) inline.always(totalLines(Op.TotalLog1p, step, weights, lostOffset));
  else if (op === Op.TotalLog1pSquare) inline.always(totalLines(Op.TotalLog1pSquare, step, weights, lostOffset));
  else largestOfLines(step);
}
