// Sums of logs, which take all lines of a tile through a few stages together, and leave their results in `SUMS`.
import { add, inBoth, mul, Outlined, splat, sumOfLanes } from "../math";
import { flooredDecay } from "../math/exp";
import { beginLog1p, logOfRatio, ordinaryLog, ordinaryLog1p } from "../math/log";
import { Op, Size } from "./op";
import { Step } from "./operand";
import { largerAt, operandAt, unpadded } from "./sums";

/** Room for a block of values, or a vector for each line of a batch, between two stages. */
const PARTS = memory.data(8 * 256, 16);
const RESTS = memory.data(8 * 256, 16);
/** The sum of each line, or NaN where it has to be taken with more care. */
export const SUMS = memory.data(8 * 128, 16);
/** Below this, the floor of `flooredDecay` would show. */
const LEAST_SUM: f64 = 1e-250;

function hasRemainder(op: Op): bool {
  return op === Op.TotalSoftplus || op === Op.TotalLogAddExp;
}

/** The t for which a term of a sum of logs is log(1 + t), but for a remainder. */
function excess(op: Op, x: v128): v128 {
  return inline.always(hasRemainder(op)) ? flooredDecay(x) : op === Op.TotalLog1pSquare ? mul(x, x) : x;
}

function withRemainder(op: Op, sum: v128, a: usize, b: usize, offset: usize): v128 {
  if (op === Op.TotalLogAddExp) return add(sum, largerAt(a, b, offset));
  return op === Op.TotalSoftplus ? add(sum, f64x2.pmax(v128.load(a + offset), splat(0))) : sum;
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
    const b = step.b.line(line);
    const center = v128.load64_splat(b);
    const scale = v128.load64_splat(step.c.line(line));
    for (let i: usize = 0; i < bytes; i += 16)
      v128.store(PARTS + at + i, excess(op, operandAt(op, a, b, i, center, scale)));
  }
  beginLogs(at);
  at = 0;
  for (let line = first; line < end; line++, at += bytes) {
    const a = step.a.line(line);
    const b = step.b.line(line);
    let sum = splat(0);
    let last = splat(0);
    for (let i: usize = 0; i < bytes; i += 16) {
      const log = add(v128.load(PARTS + at + i), logOfRatio(v128.load(RESTS + at + i)));
      sum = add(sum, last);
      last = mul(withRemainder(op, log, a, b, i), v128.load(weights + i));
    }
    const total = sumOfLanes(add(sum, unpadded(last, step.width)));
    store<f64>(SUMS + (usize(line) << 3), abs(total) > LEAST_SUM ? total : NaN);
  }
}

function beginLogs(bytes: usize): void {
  for (let i: usize = 0; i < bytes; i += 16) v128.store(PARTS + i, beginLog1p(v128.load(PARTS + i), RESTS + i));
}

function factorAt(op: Op, a: usize, b: usize, offset: usize, center: v128, scale: v128): v128 {
  return add(splat(1), excess(op, operandAt(op, a, b, offset, center, scale)));
}

/** With a remainder the product is kept less 1, since all its factors may be near that, as those of rare events are. */
function timesFactor(op: Op, product: v128, t: v128): v128 {
  const multiplied = mul(product, add(splat(1), t));
  return inline.always(hasRemainder(op)) ? add(multiplied, t) : multiplied;
}

/**
 * Begins a sum of logs as the log of a product: one multiplication a term. It writes each lane's product at `slot`
 * of `PARTS`, and what the sum has beside its log in `RESTS`.
 */
function multiply(op: Op, a: usize, b: usize, c: usize, width: i32, slot: usize): void {
  const center = v128.load64_splat(b);
  const scale = v128.load64_splat(c);
  const bytes = usize(width) << 3;
  let p = splat(f64(!inline.always(hasRemainder(op))));
  let q = splat(1);
  let r = splat(1);
  let s = splat(1);
  let rest = splat(0);
  let i: usize = 0;
  for (; !inline.always(hasRemainder(op)) && i + 64 <= bytes; i += 64) {
    p = mul(p, factorAt(op, a, b, i, center, scale));
    q = mul(q, factorAt(op, a, b, i + 16, center, scale));
    r = mul(r, factorAt(op, a, b, i + 32, center, scale));
    s = mul(s, factorAt(op, a, b, i + 48, center, scale));
  }
  for (; i + 16 <= bytes; i += 16) {
    p = timesFactor(op, p, excess(op, operandAt(op, a, b, i, center, scale)));
    rest = withRemainder(op, rest, a, b, i);
  }
  if (i < bytes) {
    p = timesFactor(op, p, f64x2.replace_lane(excess(op, operandAt(op, a, b, i, center, scale)), 1, 0));
    rest = add(rest, f64x2.replace_lane(withRemainder(op, splat(0), a, b, i), 1, 0));
  }
  const product = mul(mul(p, q), mul(r, s));
  const fits = inline.always(hasRemainder(op)) || inBoth(f64x2.lt(product, splat(1e308)));
  v128.store(PARTS + slot, fits ? product : splat(1));
  v128.store(RESTS + slot, fits ? rest : logOfParts(p, q, r, s));
}

/** The factors are at least 1. An infinite one gives NaN. */
function logOfParts(p: v128, q: v128, r: v128, s: v128): Outlined {
  return add(add(ordinaryLog(p), ordinaryLog(q)), add(ordinaryLog(r), ordinaryLog(s)));
}

/** Ends the sums of logs that `multiply` has begun. NaN where the terms' low digits are gone. */
function takeLogs(areLessOne: bool, lines: i32): void {
  for (let i: usize = 0; i < usize(lines) << 4; i += 16) {
    const product = v128.load(PARTS + i);
    const total = sumOfLanes(add(areLessOne ? ordinaryLog1p(product) : ordinaryLog(product), v128.load(RESTS + i)));
    store<f64>(SUMS + (i >> 1), abs(total) > (areLessOne ? LEAST_SUM : 0.25) ? total : NaN);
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
  takeLogs(hasRemainder(op), step.lines);
}
