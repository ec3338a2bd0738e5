import { add, choose, deviance, div, factorialRest, firstLane, logGamma, mul, splat, sub } from "../math";
import { sigmoidOfDecay } from "../math/logistic";
import { applyFunction } from "./functions";
import { Op, Size } from "./op";
import { lanesAt, Step } from "./operand";

function arithmetic(op: Op, a: v128, b: v128, c: v128): v128 {
  if (op === Op.Add) return add(a, b);
  if (op === Op.Sub) return sub(a, b);
  if (op === Op.Mul) return mul(a, b);
  if (op === Op.Div) return div(a, b);
  if (op === Op.Max) return f64x2.pmax(a, b);
  if (op === Op.Min) return f64x2.pmin(a, b);
  if (op === Op.SigmoidOfDecay) return sigmoidOfDecay(a, b);
  return mul(sub(a, b), c);
}

/** Inlined with constants for all but `step`, which leaves one tight loop for each combination. */
function arithmeticLines(op: Op, step: Step, aRepeats: bool, bRepeats: bool): void {
  const bytes = step.bytes;
  let out = step.out;
  let a = step.a.address;
  let b = step.b.address;
  let c = step.c.address;
  for (let lines = step.lines; lines > 0; lines--) {
    const x = v128.load64_splat(a);
    const y = v128.load64_splat(b);
    const z = v128.load64_splat(c);
    for (let i: usize = 0; i < bytes; i += 16) {
      v128.store(out + i, arithmetic(op, aRepeats ? x : v128.load(a + i), bRepeats ? y : v128.load(b + i), z));
    }
    out += bytes;
    a += step.a.lineStep;
    b += step.b.lineStep;
    c += step.c.lineStep;
  }
}

function maskedLine(op: Op, out: usize, a: usize, aMask: usize, b: usize, bMask: usize, bytes: usize): void {
  let i: usize = 0;
  do {
    const y = v128.load(b + (i & bMask));
    v128.store(out + i, arithmetic(op, v128.load(a + (i & aMask)), y, y));
    i += 16;
  } while (i < bytes);
}

function arithmeticRun(at: usize, end: usize, registers: usize, bytes: usize, varying: i32): usize {
  for (; at < end; at += 4 * Size.Instruction) {
    const op = load<i32>(at);
    const out = registers + (load<usize>(at, 4) & ~3);
    const first = load<usize>(at, 8);
    const second = load<usize>(at, 12);
    const a = registers + (first & ~3);
    const b = registers + (second & ~3);
    // A mask of 0 repeats its operand.
    const aMask = select<usize>(-1, 0, i32(first) & varying);
    const bMask = select<usize>(-1, 0, i32(second) & varying);
    if (op === Op.Mul) inline.always(maskedLine(Op.Mul, out, a, aMask, b, bMask, bytes));
    else if (op === Op.Add) inline.always(maskedLine(Op.Add, out, a, aMask, b, bMask, bytes));
    else if (op === Op.Sub) inline.always(maskedLine(Op.Sub, out, a, aMask, b, bMask, bytes));
    else if (op === Op.Square) inline.always(maskedLine(Op.Mul, out, a, aMask, a, aMask, bytes));
    else if (op === Op.Div) inline.always(maskedLine(Op.Div, out, a, aMask, b, bMask, bytes));
    else break;
  }
  return at;
}

/**
 * Runs instructions on one line from the address `at` on, for as long as they are plain arithmetic, which a `Step` would
 * take longer to describe than to do. Operands vary along it if their shape has the bit `varying`. Gives the next address.
 */
export function applyRun(at: usize, end: usize, registers: usize, bytes: usize, varying: i32): usize {
  if (bytes === 16) return inline.always(arithmeticRun(at, end, registers, 16, 0));
  return inline.always(arithmeticRun(at, end, registers, bytes, varying));
}

function binaryLines(op: Op, step: Step): void {
  if (step.b.repeats) inline.always(arithmeticLines(op, step, false, true));
  else if (step.a.repeats) inline.always(arithmeticLines(op, step, true, false));
  else inline.always(arithmeticLines(op, step, false, false));
}

/** In the order of `Op`. As functions of their own, only those that a model uses are ever optimised. */
const ARITHMETIC: StaticArray<(step: Step) => void> = [
  (step) => inline.always(binaryLines(Op.Add, step)),
  (step) => inline.always(binaryLines(Op.Sub, step)),
  (step) => inline.always(binaryLines(Op.Mul, step)),
  (step) => inline.always(binaryLines(Op.Div, step)),
  (step) => inline.always(binaryLines(Op.Max, step)),
  (step) => inline.always(binaryLines(Op.Min, step)),
  (step) => inline.always(arithmeticLines(Op.SigmoidOfDecay, step, false, false)),
  (step) => inline.always(arithmeticLines(Op.Affine, step, false, true)),
];

function general(op: Op, a: v128, b: v128, c: v128): v128 {
  if (op === Op.Select) return choose(f64x2.ge(a, splat(0)), b, c);
  if (op === Op.Deviance) return deviance(a, b, c);
  const order = i32(firstLane(b));
  return op === Op.LogGamma ? logGamma(a, order) : factorialRest(a, order);
}

function applyGeneral(op: Op, step: Step): void {
  const bytes = step.bytes;
  const aRepeats = step.a.repeats;
  const bRepeats = step.b.repeats;
  const cRepeats = step.c.repeats;
  for (let line = 0; line < step.lines; line++) {
    const out = step.out + usize(line) * bytes;
    const a = step.a.line(line);
    const b = step.b.line(line);
    const c = step.c.line(line);
    for (let i: usize = 0; i < bytes; i += 16) {
      v128.store(out + i, general(op, lanesAt(a, i, aRepeats), lanesAt(b, i, bRepeats), lanesAt(c, i, cRepeats)));
    }
  }
}

/** A loop with no call in it keeps its values in registers. */
function applySelect(step: Step): void {
  inline.always(applyGeneral(Op.Select, step));
}

/** Applies an operation up to `Op.Deviance`, but for `Op.MulAdd`, to every value of a step. */
export function applyElementwise(op: Op, step: Step): void {
  if (op < Op.Add) applyFunction(op, step.out, step.a.address, step.bytes * usize(step.lines));
  else if (op < Op.Select) ARITHMETIC[op - Op.Add](step);
  else if (op === Op.Select) applySelect(step);
  else applyGeneral(op, step);
}
