// Sums that take all lines of a tile through a few stages together, and leave their results in `SUMS`.
import { add, inBoth, mul, Outlined, splat, sub, sumOfLanes, timesSign } from "../math";
import { flooredDecay } from "../math/exp";
import { beginLog1p, logOfRatio, ordinaryLog } from "../math/log";
import { Op, Size } from "./op";
import { Step } from "./operand";
import { operandAt, weighed } from "./sums";

/** Room for a block of values, or a vector for each line of a batch, between two stages. */
const PARTS = memory.data(8 * 256, 16);
const RESTS = memory.data(8 * 256, 16);
/** The sum of each line, or NaN where it has to be taken with more care. */
export const SUMS = memory.data(8 * 128, 16);

/** The t for which a term of a sum of logs is log(1 + t), but for its `remainder`. */
function excess(op: Op, x: v128): v128 {
  return op === Op.TotalSoftplus ? flooredDecay(x) : op === Op.TotalLog1pSquare ? mul(x, x) : x;
}

function remainder(op: Op, sum: v128, x: v128): v128 {
  return op === Op.TotalSoftplus ? add(sum, f64x2.pmax(x, splat(0))) : sum;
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

/** Ends the sums of logs that `multiply` has begun. NaN where the terms' low digits are gone. */
function takeLogs(lines: i32): void {
  for (let i: usize = 0; i < usize(lines) << 4; i += 16) {
    const total = sumOfLanes(add(ordinaryLog(v128.load(PARTS + i)), v128.load(RESTS + i)));
    store<f64>(SUMS + (i >> 1), total > 0.25 ? total : NaN);
  }
}

export function sumLogs(op: Op, step: Step, weights: usize): void {
  if (weights) {
    const most = (8 * Size.Block) / i32(step.bytes);
    for (let first = 0; first < step.lines; first += most) {
      const end = min(first + most, step.lines);
      inline.always(weighLogs(op, step, first, end, weights));
    }
    return;
  }
  const width = step.width;
  for (let line = 0; line < step.lines; line++) {
    const a = step.a.line(line);
    const b = step.b.line(line);
    const c = step.c.line(line);
    inline.always(multiply(op, a, b, c, width, usize(line) << 4));
  }
  takeLogs(step.lines);
}

/**
 * Sums of the same rows' distances from nearby centers, as along a panel. The rows outside the centers' range add up to
 * a straight line, so only those within it are summed for each.
 */
export function sumDistances(step: Step, weights: usize): void {
  let lowest = splat(Infinity);
  let highest = splat(-Infinity);
  for (let line = 0; line < step.lines; line++) {
    lowest = f64x2.pmin(lowest, v128.load64_splat(step.b.line(line)));
    highest = f64x2.pmax(highest, v128.load64_splat(step.b.line(line)));
  }
  const rows = step.a.address;
  const bytes = usize(step.width) << 3;
  let levels = splat(0);
  let slopes = splat(0);
  let within: usize = 0;
  for (let i: usize = 0; i < bytes; i += 16) {
    const x = v128.load(rows + i);
    const offset = sub(lowest, x);
    const isOutside = v128.or(f64x2.lt(x, lowest), f64x2.gt(x, highest));
    let weight = weighed(splat(1), weights, i);
    if (i + 8 === bytes) weight = f64x2.replace_lane(weight, 1, 0);
    const slope = v128.and(timesSign(weight, offset), isOutside);
    levels = add(levels, mul(slope, offset));
    slopes = add(slopes, slope);
    if (!inBoth(isOutside)) {
      v128.store(PARTS + within, x);
      v128.store(RESTS + within, v128.andnot(weight, isOutside));
      within += 16;
    }
  }
  // A far center would cancel the digits of a smaller sum.
  const least = 0.1 * abs(sumOfLanes(levels));
  for (let line = 0; line < step.lines; line++) {
    const center = v128.load64_splat(step.b.line(line));
    let sum = add(levels, mul(slopes, sub(center, lowest)));
    for (let i: usize = 0; i < within; i += 16) {
      sum = add(sum, mul(f64x2.abs(sub(v128.load(PARTS + i), center)), v128.load(RESTS + i)));
    }
    const total = sumOfLanes(sum);
    store<f64>(SUMS + (usize(line) << 3), total > least ? total : NaN);
  }
}
