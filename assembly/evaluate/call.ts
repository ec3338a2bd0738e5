import { Integers } from "../arrays";
import { Shape } from "./op";
import { Operand, Step } from "./operand";
import { Subroutine } from "./subroutine";

/** A subroutine in a program, with the registers that hold its arguments and those that take its results. */
export class Call {
  /** The arguments that differ from value to value. */
  private varying: i32[] = [];
  private operand: Operand = new Operand();

  constructor(
    private registers: usize,
    private operands: Integers,
    private results: Integers,
    readonly subroutine: Subroutine,
  ) {
    for (let k = 0; k < operands.length; k++) if ((operands[k] & 3) !== Shape.Scalar) this.varying.push(k);
  }

  @inline
  private addressOf(register: i32): usize {
    return this.registers + usize(register & ~3);
  }

  /** Runs it for every value of a step, and gives the work of that. Past the `allowance`, the results are NaN. */
  run(step: Step, shape: Shape, firstPoint: i32, allowance: f64): f64 {
    const subroutine = this.subroutine;
    const varying = this.varying;
    const operand = this.operand;
    const given = subroutine.arguments;
    subroutine.spent = 0;
    for (let k = 0; k < subroutine.arity; k++) given[k] = load<f64>(this.addressOf(this.operands[k]));
    if (shape === Shape.PerPoint && this.runAlongLast(step.width)) return subroutine.spent;
    for (let line = 0; line < step.lines; line++) {
      for (let i = 0; i < step.width; i++) {
        const isAllowed = subroutine.spent <= allowance || shape === Shape.Scalar;
        for (let j = 0; j < varying.length; j++) {
          operand.locate(this.registers, this.operands[varying[j]], shape, firstPoint, step.bytes);
          given[varying[j]] = load<f64>(operand.line(line) + (operand.repeats ? 0 : usize(i) << 3));
        }
        if (isAllowed) subroutine.run();
        for (let k = 0; k < this.results.length; k++) {
          const out = this.addressOf(this.results[k]) + usize(line) * step.bytes + (usize(i) << 3);
          // A line is padded to a whole vector with its last value.
          store<f64>(out, isAllowed ? subroutine.result(k) : NaN);
          if ((i & 1) === 0) store<f64>(out, load<f64>(out), 8);
        }
      }
    }
    return subroutine.spent;
  }

  /** Says whether only the last argument changes over a batch, and the subroutine has taken all its values at once. */
  private runAlongLast(count: i32): bool {
    const last = this.subroutine.arity - 1;
    const varying = this.varying;
    if (!this.subroutine.takesLines || varying[varying.length - 1] !== last) return false;
    for (let j = 0; j + 1 < varying.length; j++) {
      const values = this.addressOf(this.operands[varying[j]]);
      for (let i = 1; i < count; i++) if (load<f64>(values + (usize(i) << 3)) !== load<f64>(values)) return false;
    }
    const out = this.addressOf(this.results[0]);
    this.subroutine.runOver(this.addressOf(this.operands[last]), count, out);
    if (count & 1) store<f64>(out + (usize(count) << 3), load<f64>(out + (usize(count - 1) << 3)));
    return true;
  }
}
