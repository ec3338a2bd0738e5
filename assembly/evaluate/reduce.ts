import { firstLane } from "../math";
import { Op } from "./op";
import { fill, Step } from "./operand";
import { SUMS, sumLogs } from "./staged";
import { carefulSum, plainSum, sumOfDeviances, sumOfExponentials } from "./sums";

/** A line of one value, for a sum that takes only whole lines. */
const REPEATED = memory.data(8 * 256, 16);

/** Adds to a sum, and keeps what rounding took from it (Knuth's two-sum). */
function accumulate(sum: usize, lost: usize, value: f64): void {
  const before = load<f64>(sum);
  const after = before + value;
  const added = after - before;
  store<f64>(sum, after);
  if (isFinite(after)) store<f64>(lost, load<f64>(lost) + (before - (after - added) + (value - added)));
}

export function addToTotal(total: usize, lostOffset: usize, ofBlock: f64): void {
  if (lostOffset) inline.always(accumulate(total, total + lostOffset, ofBlock));
  else store<f64>(total, ofBlock);
}

function totalLines(op: Op, step: Step, weights: usize, lostOffset: usize): void {
  const width = step.width;
  const isStaged = op >= Op.TotalSoftplus;
  if (isStaged) inline.always(sumLogs(op, step, weights));
  for (let line = 0; line < step.lines; line++) {
    const isRepeated = op === Op.TotalDeviance && step.a.repeats;
    if (isRepeated) fill(REPEATED, width, load<f64>(step.a.line(line)));
    const a = isRepeated ? REPEATED : step.a.line(line);
    const b = step.b.line(line);
    const c = step.c.line(line);
    let sum: f64;
    if (isStaged) sum = load<f64>(SUMS + (usize(line) << 3));
    else if (op === Op.TotalExp) sum = sumOfExponentials(a, b, c, weights, width);
    else if (op === Op.TotalDeviance) sum = sumOfDeviances(a, b, c, weights, width);
    else sum = inline.always(plainSum(op, a, b, weights, width));
    if (op >= Op.TotalExp && isNaN(sum)) sum = carefulSum(op, a, b, c, weights, width);
    const out = step.out + (usize(line) << 3);
    inline.always(addToTotal(out, lostOffset, sum));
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
  (step, weights, lostOffset) => inline.always(totalLines(Op.TotalExp, step, weights, lostOffset)),
  (step, weights, lostOffset) => inline.always(totalLines(Op.TotalDeviance, step, weights, lostOffset)),
  (step, weights, lostOffset) => inline.always(totalLines(Op.TotalSoftplus, step, weights, lostOffset)),
  (step, weights, lostOffset) => inline.always(totalLines(Op.TotalLogAddExp, step, weights, lostOffset)),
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
