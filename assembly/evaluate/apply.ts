import { applyElementwise } from "./elementwise";
import { Op } from "./op";
import { Step } from "./operand";

const REGISTERS = memory.data(64, 16);

/** One operation on plain numbers, with the very bits that a program would give. */
export function apply(op: Op, a: f64, b: f64, c: f64): f64 {
  const step = new Step();
  step.out = REGISTERS;
  step.a.address = REGISTERS + 16;
  step.b.address = REGISTERS + 32;
  step.c.address = REGISTERS + 48;
  v128.store(step.a.address, f64x2.splat(a));
  v128.store(step.b.address, f64x2.splat(b));
  v128.store(step.c.address, f64x2.splat(c));
  applyElementwise(op, step);
  return load<f64>(step.out);
}
