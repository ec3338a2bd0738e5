import { Shape } from "./op";

/** Where an instruction finds one operand, as it works through lines of values. */
export class Operand {
  address: usize = 0;
  /** Bytes from one line to the next. */
  lineStep: usize = 0;
  /** Whether one value serves the whole line. */
  repeats: bool = false;

  /** Points it at a register, for a result of some shape whose lines of `bytes` begin at the θ `firstPoint`. */
  @inline
  locate(registers: usize, register: i32, shape: Shape, firstPoint: i32, bytes: usize): void {
    const own = register & 3;
    const perLine = own === Shape.PerPoint && shape === Shape.Tile;
    this.address = registers + usize(register & ~3) + select<usize>(usize(firstPoint) << 3, 0, perLine);
    this.lineStep = select<usize>(8, select<usize>(bytes, 0, own === Shape.Tile), perLine);
    this.repeats = perLine || own === Shape.Scalar;
  }

  @inline
  line(index: i32): usize {
    return this.address + usize(index) * this.lineStep;
  }
}

/** The operands of one instruction, and the extent of its work: `lines` lines of `width` values. */
export class Step {
  out: usize = 0;
  a: Operand = new Operand();
  b: Operand = new Operand();
  c: Operand = new Operand();
  lines: i32 = 1;
  width: i32 = 1;
  /** Bytes in a line, which is padded to whole vectors. */
  bytes: usize = 16;

  @inline
  setExtent(lines: i32, width: i32): void {
    this.lines = lines;
    this.width = width;
    this.bytes = usize((width + 1) >> 1) << 4;
  }
}

/** Two values of a line, `offset` bytes along. */
export function lanesAt(line: usize, offset: usize, repeats: bool): v128 {
  return repeats ? v128.load64_splat(line) : v128.load(line + offset);
}

/** Writes a value `count` times, or once more to fill the last vector. */
export function fill(out: usize, count: i32, value: f64): void {
  for (let i = 0; i < count; i += 2) v128.store(out + (usize(i) << 3), f64x2.splat(value));
}
