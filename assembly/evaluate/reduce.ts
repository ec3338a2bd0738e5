import { add, firstLane, inBoth, log1p, log1pSquare, mul, Outlined, softplus, splat, sub, sumOfLanes } from "../math";
import { flooredDecay } from "../math/exp";
import { beginLog1p, logOfRatio, ordinaryLog } from "../math/log";
import { Op, Size } from "./op";
import { Step } from "./operand";

/** Room for a block of values, or a vector for each line of a batch, between the stages of a sum of logs. */
const PARTS = memory.data(8 * 256, 16);
const RESTS = memory.data(8 * 256, 16);
/** The sum of logs of each line. */
const SUMS = memory.data(8 * 128, 16);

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

/** The t for which a term of a sum of logs is log(1 + t), but for its `remainder`. */
function excess(op: Op, x: v128): v128 {
  return op === Op.TotalSoftplus ? flooredDecay(x) : op === Op.TotalLog1pSquare ? mul(x, x) : x;
}

function remainder(op: Op, sum: v128, x: v128): v128 {
  return op === Op.TotalSoftplus ? add(sum, f64x2.pmax(x, splat(0))) : sum;
}

/** Any sum, over any doubles. The quicker ones below fall back on it. */
function carefulSum(op: Op, a: usize, b: usize, c: usize, weights: usize, width: i32): f64 {
  const center = v128.load64_splat(b);
  const scale = v128.load64_splat(c);
  const bytes = usize(width) << 3;
  let sum = splat(0);
  for (let i: usize = 0; i < bytes; i += 16) {
    let value = term(op, operandAt(op, a, b, i, center, scale));
    if (weights) value = mul(value, v128.load(weights + i));
    sum = add(sum, i + 8 === bytes ? f64x2.replace_lane(value, 1, 0) : value);
  }
  return sumOfLanes(sum);
}

function weighed(x: v128, weights: usize, offset: usize): v128 {
  return weights ? mul(x, v128.load(weights + offset)) : x;
}

/** A sum of cheap terms. Two sums take turns, so that an addition need not wait for the one before. */
function plainSum(op: Op, a: usize, b: usize, weights: usize, width: i32): f64 {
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

/**
 * Weighted sums of logs, for as many lines from `first` on as fill a block. They take three loops with no test, since the
 * processor overlaps short rounds far better than long ones. NaN where a term overflows, or all are too small to trust.
 */
function weighLogs(op: Op, step: Step, first: i32, end: i32, weights: usize): void {
  const bytes = step.bytes;
  let at: usize = 0;
  for (let line = first; line < end; line++, at += bytes) {
    const a = step.a.line(line);
    const center = v128.load64_splat(step.b.line(line));
    const scale = v128.load64_splat(step.c.line(line));
    for (let i: usize = 0; i < bytes; i += 16)
      v128.store(PARTS + at + i, excess(op, operandAt(op, a, a, i, center, scale)));
  }
  beginLogs(at);
  at = 0;
  for (let line = first; line < end; line++, at += bytes) {
    const a = step.a.line(line);
    let sum = splat(0);
    let last = splat(0);
    for (let i: usize = 0; i < bytes; i += 16) {
      const log = add(v128.load(PARTS + at + i), logOfRatio(v128.load(RESTS + at + i)));
      sum = add(sum, last);
      last = mul(remainder(op, log, v128.load(a + i)), v128.load(weights + i));
    }
    const total = sumOfLanes(add(sum, step.width & 1 ? f64x2.replace_lane(last, 1, 0) : last));
    store<f64>(SUMS + (usize(line) << 3), abs(total) > 1e-250 ? total : NaN);
  }
}

function beginLogs(bytes: usize): void {
  for (let i: usize = 0; i < bytes; i += 16) v128.store(PARTS + i, beginLog1p(v128.load(PARTS + i), RESTS + i));
}

function factorAt(op: Op, a: usize, offset: usize, center: v128, scale: v128): v128 {
  return add(splat(1), excess(op, operandAt(op, a, a, offset, center, scale)));
}

/**
 * Begins a sum of logs as the log of a product: one multiplication a term. It writes each lane's product at `slot`
 * of `PARTS`, and what the sum has beside its log in `RESTS`.
 */
function multiply(op: Op, a: usize, b: usize, c: usize, width: i32, slot: usize): void {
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
    p = mul(p, factorAt(op, a, i, center, scale));
    q = mul(q, factorAt(op, a, i + 16, center, scale));
    r = mul(r, factorAt(op, a, i + 32, center, scale));
    s = mul(s, factorAt(op, a, i + 48, center, scale));
  }
  for (; i < bytes; i += 16) {
    let x = operandAt(op, a, b, i, center, scale);
    if (i + 8 === bytes) x = f64x2.replace_lane(x, 1, op === Op.TotalSoftplus ? -100.0 : 0.0);
    p = mul(p, add(splat(1), excess(op, x)));
    rest = remainder(op, rest, x);
  }
  const product = mul(mul(p, q), mul(r, s));
  const fits = op === Op.TotalSoftplus || inBoth(f64x2.lt(product, splat(1e308)));
  v128.store(PARTS + slot, fits ? product : splat(1));
  v128.store(RESTS + slot, fits ? rest : logOfParts(p, q, r, s));
}

/** The factors are at least 1. An infinite one gives NaN. */
function logOfParts(p: v128, q: v128, r: v128, s: v128): Outlined {
  return add(add(ordinaryLog(p), ordinaryLog(q)), add(ordinaryLog(r), ordinaryLog(s)));
}

/** Adds to a sum, and keeps what rounding took from it (Knuth's two-sum). */
function accumulate(sum: usize, lost: usize, value: f64): void {
  const before = load<f64>(sum);
  const after = before + value;
  const added = after - before;
  store<f64>(sum, after);
  if (isFinite(after)) store<f64>(lost, load<f64>(lost) + (before - (after - added) + (value - added)));
}

/** Ends the sums of logs that `multiply` has begun. NaN where the terms' low digits are gone. */
function takeLogs(lines: i32): void {
  for (let i: usize = 0; i < usize(lines) << 4; i += 16) {
    const total = sumOfLanes(add(ordinaryLog(v128.load(PARTS + i)), v128.load(RESTS + i)));
    store<f64>(SUMS + (i >> 1), total > 0.25 ? total : NaN);
  }
}

function totalLines(op: Op, step: Step, weights: usize, lostOffset: usize): void {
  const width = step.width;
  if (op >= Op.TotalSoftplus && !weights) {
    for (let line = 0; line < step.lines; line++) {
      const a = step.a.line(line);
      const b = step.b.line(line);
      const c = step.c.line(line);
      inline.always(multiply(op, a, b, c, width, usize(line) << 4));
    }
    takeLogs(step.lines);
  } else if (op >= Op.TotalSoftplus) {
    const most = (8 * Size.Block) / i32(step.bytes);
    for (let first = 0; first < step.lines; first += most) {
      const end = min(first + most, step.lines);
      inline.always(weighLogs(op, step, first, end, weights));
    }
  }
  for (let line = 0; line < step.lines; line++) {
    const a = step.a.line(line);
    const b = step.b.line(line);
    const c = step.c.line(line);
    let sum =
      op < Op.TotalSoftplus ? inline.always(plainSum(op, a, b, weights, width)) : load<f64>(SUMS + (usize(line) << 3));
    if (op >= Op.TotalSoftplus && isNaN(sum)) sum = carefulSum(op, a, b, c, weights, width);
    const out = step.out + (usize(line) << 3);
    if (lostOffset) inline.always(accumulate(out, out + lostOffset, sum));
    else store<f64>(out, sum);
  }
}

function largestOfLines(step: Step, _weights: usize, _lostOffset: usize): void {
  for (let line = 0; line < step.lines; line++) {
    const out = step.out + (usize(line) << 3);
    const a = step.a.line(line);
    let largest = v128.load64_splat(out);
    // The padding repeats the last row, so it does no harm here.
    for (let i: usize = 0; i < step.bytes; i += 16) largest = f64x2.pmax(largest, v128.load(a + i));
    store<f64>(out, max(firstLane(largest), f64x2.extract_lane(largest, 1)));
  }
}

/** In the order of `Op`. As functions of their own, only those that a model uses are ever optimised. */
const REDUCTIONS: StaticArray<(step: Step, weights: usize, lostOffset: usize) => void> = [
  (step, weights, lostOffset) => inline.always(totalLines(Op.Total, step, weights, lostOffset)),
  (step, weights, lostOffset) => inline.always(totalLines(Op.TotalProduct, step, weights, lostOffset)),
  (step, weights, lostOffset) => inline.always(totalLines(Op.TotalDistance, step, weights, lostOffset)),
  (step, weights, lostOffset) => inline.always(totalLines(Op.TotalSoftplus, step, weights, lostOffset)),
  (step, weights, lostOffset) => inline.always(totalLines(Op.TotalLog1p, step, weights, lostOffset)),
  (step, weights, lostOffset) => inline.always(totalLines(Op.TotalLog1pSquare, step, weights, lostOffset)),
  largestOfLines,
];

/**
 * Folds one block of rows into a running result for each line. `weights` is 0 where all are 1.
 * The rounding error of a sum gathers `lostOffset` bytes behind it. That is 0 where this block is the only one.
 */
export function reduce(op: Op, step: Step, weights: usize, lostOffset: usize): void {
  REDUCTIONS[op - Op.Total](step, weights, lostOffset);
}
