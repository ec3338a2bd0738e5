import { addressOf, countOf, Doubles, Integers, SLACK } from "../arrays";
import { ProgramRecord } from "../generated/jobs";
import { fillDraws } from "../random";
import { Call } from "./call";
import { Combination, combine } from "./combination";
import { dotAt, dots } from "./dots";
import { applyElementwise, applyRun } from "./elementwise";
import { Op, Shape, Size } from "./op";
import { fill, Operand, Step } from "./operand";
import { Points } from "./points";
import { addToTotal, reduce } from "./reduce";
import { SubroutineReader } from "./subroutine";

/** Past so many rows, loops made for each kind of operand repay their setting up. */
const SHORT: i32 = 64;

/** Copies values into a register, and pads it to a whole vector with the last of them. */
function loadLine(out: usize, from: usize, count: i32): void {
  const bytes = usize(count) << 3;
  for (let i: usize = 0; i < bytes; i += 16) v128.store(out + i, v128.load(from + i));
  if (count & 1) store<f64>(out + bytes, load<f64>(from + bytes - 8));
}

/**
 * Evaluates expressions at a batch of θ, one SIMD operation at a time. The code has a part that is run
 * once for the inputs, then phases: work on θ alone, and a sweep over blocks of rows, which is split into
 * work on the rows alone and work on tiles of θ and rows.
 */
export class Program {
  inputs: Doubles;
  points: Points;
  /** Where `Op.Emit` writes: output k of row j is at index k·rows + j. */
  emitted: usize = 0;
  /** The work that one run may spend on subroutines. Past it their results are NaN. */
  allowance: f64 = Infinity;
  /** The most θ in a batch. */
  readonly capacity: i32;
  readonly outputs: Integers;
  private code: Integers;
  /** Where each part of the code ends. */
  private ends: Integers;
  private registers: usize;
  private calls: StaticArray<Call>;
  private step: Step = new Step();
  private terms: Combination = new Combination();
  private stale: bool = true;
  /** The cost of the subroutines in the last run. */
  private callCost: f64 = 0;
  private lastCount: i32 = 1;
  private coordinates: usize = 0;
  private firstRow: i32 = 0;
  private firstPoint: i32 = 0;
  /** As `reduce` takes it, for the present sweep. */
  private lostOffset: usize = 0;

  constructor(record: ProgramRecord, inputs: Doubles, points: Points, readSubroutine: SubroutineReader) {
    this.inputs = inputs;
    this.points = points;
    this.capacity = record.capacity;
    this.outputs = record.outputs;
    this.code = record.code;
    this.ends = record.ends;
    const registers = heap.alloc(usize(record.registerBytes + SLACK * 8));
    for (let i = 0; i < countOf(record.constants); i++) fill(registers + (usize(i) << 4), 2, record.constants[i]);
    const calls = new StaticArray<Call>(record.calls.length);
    for (let i = 0; i < calls.length; i++) {
      const call = record.calls[i];
      calls[i] = new Call(
        registers,
        call.operands,
        call.results,
        readSubroutine(call.subroutine, call.operands.length, points),
      );
    }
    this.registers = registers;
    this.calls = calls;
  }

  /** Must be called after a change to `inputs`. */
  refresh(): void {
    this.stale = true;
    for (let i = 0; i < this.calls.length; i++) this.calls[i].subroutine.forget();
  }

  /** Evaluates `count` θ. Coordinate k of the i-th is at index k·capacity + i of `coordinates`. */
  run(coordinates: Doubles, count: i32): void {
    const ends = this.ends;
    this.callCost = 0;
    this.lastCount = count;
    if (this.stale) this.execute(0, ends[0], Shape.Scalar, 1, 1, true);
    this.stale = false;
    this.coordinates = addressOf(coordinates);
    for (let part = 0; ; part += 3) {
      this.execute(ends[part], ends[part + 1], Shape.PerPoint, 1, count, true);
      if (part + 2 === ends.length) return;
      this.sweep(ends[part + 1], ends[part + 2], ends[part + 3], count);
    }
  }

  allowError(error: f64): void {
    for (let i = 0; i < this.calls.length; i++) this.calls[i].subroutine.allowedError = error;
  }

  get hasCalls(): bool {
    return this.calls.length > 0;
  }

  get sweeps(): bool {
    return this.ends.length > 2;
  }

  /** The work of the last run, which was of `count` θ, in operations on a value. */
  cost(count: i32): f64 {
    const inSweep = this.sweeps ? this.ends[3] - this.ends[2] : 0;
    const fields = f64(inSweep) * f64(this.points.count) + f64(2 * this.code.length);
    return (f64(count) * fields) / f64(Size.Instruction) + this.callCost;
  }

  /** The work of one θ. That of a subroutine is known from the last run, or for a sum over the rows, beforehand. */
  get costOfPoint(): f64 {
    let ofRows: f64 = 0;
    for (let i = 0; i < this.calls.length; i++) ofRows += this.calls[i].subroutine.costOfRows;
    return this.cost(1) - this.callCost + max(ofRows, this.callCost / f64(this.lastCount));
  }

  @inline
  output(index: i32, point: i32 = 0): f64 {
    const register = this.outputs[index];
    const offset = (register & 3) === Shape.Scalar ? 0 : point << 3;
    return load<f64>(this.addressOf(register) + usize(offset));
  }

  @inline
  private addressOf(register: i32): usize {
    return this.registers + usize(register & ~3);
  }

  private sweep(start: i32, tileStart: i32, end: i32, count: i32): void {
    const code = this.code;
    const rows = this.points.count;
    const bytes = usize(count) << 3;
    const lostOffset = rows > Size.Block || rows === 0 ? usize((this.capacity + 1) >> 1) << 4 : 0;
    let fillsTiles = false;
    this.lostOffset = lostOffset;
    for (let at = tileStart; at < end; at += Size.Instruction) {
      const sums = this.addressOf(code[at + 1]);
      if (code[at] < Op.Total) fillsTiles = true;
      else if (code[at] === Op.Largest) fill(sums, count, -Infinity);
      else if (lostOffset) fill(sums, count, 0);
      if (code[at] >= Op.Total && lostOffset) fill(sums + lostOffset, count, 0);
    }
    for (this.firstRow = 0; this.firstRow < rows; this.firstRow += Size.Block) {
      const width = min<i32>(Size.Block, rows - this.firstRow);
      const lines = fillsTiles && count > 1 ? Size.Block / ((width + 1) & ~1) : count;
      const short = count === 1 && width <= SHORT;
      this.execute(start, tileStart, Shape.PerRow, 1, width, short);
      for (this.firstPoint = 0; this.firstPoint < count; this.firstPoint += lines) {
        this.execute(tileStart, end, Shape.Tile, min(lines, count - this.firstPoint), width, short);
      }
    }
    for (let at = tileStart; at < end; at += Size.Instruction) {
      if (code[at] < Op.Total) continue;
      const sums = this.addressOf(code[at + 1]);
      for (let i: usize = 0; i < bytes && lostOffset; i += 16) {
        v128.store(sums + i, f64x2.add(v128.load(sums + i), v128.load(sums + i + lostOffset)));
      }
      if (count & 1) store<f64>(sums + bytes, load<f64>(sums + bytes - 8));
    }
  }

  @inline
  private locate(operand: Operand, register: i32, shape: Shape): void {
    operand.locate(this.registers, register, shape, this.firstPoint, this.step.bytes);
  }

  /** Runs a part of the code. If it is `short`, it has one line, and what is repeated along that fills a vector. */
  private execute(start: i32, end: i32, shape: Shape, lines: i32, width: i32, short: bool): void {
    const code = changetype<usize>(this.code);
    const last = code + usize(end << 2);
    const varying: i32 = shape <= Shape.PerPoint ? Shape.PerPoint : Shape.PerRow;
    const step = this.step;
    const takesDots = lines === 1 && (width & 3) === 0 && !this.points.weights;
    step.setExtent(lines, width);
    for (let at = code + usize(start << 2); ; at += 4 * Size.Instruction) {
      if (short) at = applyRun(at, last, this.registers, step.bytes, varying);
      if (at >= last) return;
      const op = load<Op>(at);
      if (op === Op.MulAdd || op === Op.MulAddOn) at = this.addProducts(at, shape);
      else if (op === Op.TotalProduct && takesDots) at = this.totalProducts(at, last);
      else this.perform(at, shape);
    }
  }

  /** Runs the sums of products from an address on that share their second factor, and gives the address of the last. */
  private totalProducts(at: usize, end: usize): usize {
    const size: usize = 4 * Size.Instruction;
    const shared = load<i32>(at, 12);
    let count = 1;
    let last = at;
    for (; count < Size.Terms && last + size < end; last += size, count++)
      if (load<Op>(last + size) !== Op.TotalProduct || load<i32>(last + size, 12) !== shared) break;
    const a = this.addressOf(load<i32>(at, 8));
    const b = this.addressOf(load<i32>(min(at + size, last), 8));
    const c = this.addressOf(load<i32>(min(at + 2 * size, last), 8));
    dots(this.addressOf(shared), a, b, c, this.addressOf(load<i32>(last, 8)), this.step.bytes, count);
    for (let k = 0; k < count; k++, at += size)
      addToTotal(this.addressOf(load<i32>(at, 4)) + (usize(this.firstPoint) << 3), this.lostOffset, dotAt(k));
    return last;
  }

  /** Runs the instructions from an address to the next `Op.MulAdd` in one pass, and gives the address of that. */
  private addProducts(at: usize, shape: Shape): usize {
    const terms = this.terms;
    this.locate(this.step.c, load<i32>(at, 16), shape);
    for (terms.count = 0; ; at += 4 * Size.Instruction) {
      this.locate(terms.a[terms.count], load<i32>(at, 8), shape);
      this.locate(terms.b[terms.count++], load<i32>(at, 12), shape);
      if (load<Op>(at) === Op.MulAdd) break;
    }
    this.step.out = this.addressOf(load<i32>(at, 4));
    combine(this.step, terms);
    return at;
  }

  /** Runs the instruction at an address. */
  private perform(at: usize, shape: Shape): void {
    const step = this.step;
    const op = load<Op>(at);
    const first = load<i32>(at, 8);
    const second = load<i32>(at, 12);
    const third = load<i32>(at, 16);
    step.out = this.addressOf(load<i32>(at, 4));
    if (op >= Op.Input && op <= Op.Weight) {
      this.load(op, first);
      return;
    }
    this.locate(step.a, first, shape);
    if (op >= Op.Add && op !== Op.Total) this.locate(step.b, second, shape);
    if (op >= Op.Affine && op !== Op.Total && op !== Op.TotalProduct) this.locate(step.c, third, shape);
    if (op < Op.Input) {
      applyElementwise(op, step);
    } else if (op >= Op.Total) {
      step.out += usize(this.firstPoint) << 3;
      reduce(op, step, this.weightsOfBlock(), this.lostOffset);
    } else if (op === Op.Draw) {
      const a = step.a;
      const b = step.b;
      fillDraws(third, step.out, step.width, a.address, a.repeats ? 0 : 8, b.address, b.repeats ? 0 : 8);
      loadLine(step.out, step.out, step.width & 1 ? step.width : 0);
    } else if (op === Op.Emit) {
      this.emit(second);
    } else {
      this.callCost += this.calls[first].run(step, shape, this.firstPoint, this.allowance - this.callCost);
    }
  }

  private weightsOfBlock(): usize {
    return this.points.weights ? this.points.weights + (usize(this.firstRow) << 3) : 0;
  }

  private load(op: Op, index: i32): void {
    const out = this.step.out;
    const width = this.step.width;
    if (op === Op.Coordinate) loadLine(out, this.coordinates + (usize(index * this.capacity) << 3), width);
    else if (op === Op.Column) loadLine(out, this.points.column(index) + (usize(this.firstRow) << 3), width);
    else if (op === Op.Input) fill(out, 2, this.inputs[index]);
    else if (this.points.weights) loadLine(out, this.weightsOfBlock(), width);
    else fill(out, width, 1);
  }

  private emit(index: i32): void {
    const out = this.emitted + ((usize(index) * usize(this.points.count) + usize(this.firstRow)) << 3);
    const from = this.step.a;
    const bytes = usize(this.step.width) << 3;
    if (!from.repeats) memory.copy(out, from.address, bytes);
    else for (let i: usize = 0; i < bytes; i += 8) store<f64>(out + i, load<f64>(from.address));
  }
}
