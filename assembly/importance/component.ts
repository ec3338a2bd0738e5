import { addressOf, copy, Doubles, doubles } from "../arrays";
import { add, exp, mul, splat, sub } from "../math";
import { log, exp as scalarExp } from "../math/scalar";
import { BLOCK, BLOCK_BYTES, combineColumns, fillColumn } from "./columns";
import { Sequence, SHIFTS } from "./sequence";
import { Shape } from "./shape";

/** The columns in which `Conditional.standardise` leaves z and the log of the scale. */
export const STANDARD: usize = memory.data(BLOCK * 8, 16);
export const LOG_SCALES: usize = memory.data(BLOCK * 8, 16);

/**
 * The law of one coordinate given the earlier ones: a shape, whose location and log-scale are linear in them.
 * The scale's slopes are what lets one component follow a funnel.
 */
export class Conditional {
  /** The intercept, then a slope for each earlier coordinate. */
  readonly location: Doubles;
  readonly logScale: Doubles;
  /** Whether `logScale` has slopes. */
  tapers: bool = false;
  readonly shape: Shape = new Shape();

  constructor(readonly index: i32) {
    this.location = doubles(index + 1);
    this.logScale = doubles(index + 1);
  }

  assign(other: Conditional): void {
    copy(this.location, other.location, this.index + 1);
    copy(this.logScale, other.logScale, this.index + 1);
    this.tapers = other.tapers;
    this.shape.assign(other.shape);
  }

  /** Makes it independent of the earlier coordinates. */
  reset(location: f64, scale: f64, shape: Shape): void {
    for (let j = 0; j <= this.index; j++) this.location[j] = this.logScale[j] = 0;
    this.location[0] = location;
    this.logScale[0] = log(scale);
    this.tapers = false;
    this.shape.assign(shape);
  }

  private locate(block: usize): void {
    combineColumns(addressOf(this.location), block, this.index, STANDARD);
    combineColumns(addressOf(this.logScale), block, this.tapers ? this.index : 0, LOG_SCALES);
  }

  standardise(block: usize): void {
    const column = block + usize(this.index) * BLOCK_BYTES;
    this.locate(block);
    if (this.tapers) {
      for (let i: usize = 0; i < BLOCK_BYTES; i += 16) {
        const precision = exp(f64x2.neg(v128.load(LOG_SCALES + i)));
        v128.store(STANDARD + i, mul(sub(v128.load(column + i), v128.load(STANDARD + i)), precision));
      }
      return;
    }
    const precision = splat(scalarExp(-this.logScale[0]));
    for (let i: usize = 0; i < BLOCK_BYTES; i += 16) {
      v128.store(STANDARD + i, mul(sub(v128.load(column + i), v128.load(STANDARD + i)), precision));
    }
  }

  /** Turns this coordinate's column from probabilities into values. The earlier columns hold values already. */
  draw(block: usize): void {
    const column = block + usize(this.index) * BLOCK_BYTES;
    this.shape.invert(column);
    this.locate(block);
    for (let i: usize = 0; i < BLOCK_BYTES; i += 16) {
      const scale = exp(v128.load(LOG_SCALES + i));
      v128.store(column + i, add(v128.load(STANDARD + i), mul(scale, v128.load(column + i))));
    }
  }
}

/** One law in the proposal's mixture, which is also a stratum with points of its own. */
export class Component {
  readonly conditionals: StaticArray<Conditional>;
  /** Its weight in the mixture. */
  share: f64 = 0;
  /** The part of the integral that it is thought to account for. */
  mass: f64 = 0;
  readonly sequence: Sequence;
  /** For each randomisation, the sum of the importance weights of its points. */
  readonly sums: Doubles = doubles(SHIFTS);

  constructor(readonly dimension: i32) {
    const conditionals = new StaticArray<Conditional>(dimension);
    for (let k = 0; k < dimension; k++) conditionals[k] = new Conditional(k);
    this.conditionals = conditionals;
    this.sequence = new Sequence(dimension);
  }

  /** What each of its points counts for in the integral. */
  get pointShare(): f64 {
    return this.share / (f64(this.sequence.blocks) * BLOCK);
  }

  assign(other: Component): void {
    for (let k = 0; k < this.dimension; k++) this.conditionals[k].assign(other.conditionals[k]);
  }

  /** Turns a block of points in the unit cube into draws. */
  draw(block: usize): void {
    for (let k = 0; k < this.dimension; k++) this.conditionals[k].draw(block);
  }

  /** Writes the log of share times density for a block. Where doubles overflow it is −∞. */
  logDensity(block: usize, out: usize): void {
    fillColumn(out, log(this.share));
    for (let k = 0; k < this.dimension; k++) {
      const conditional = this.conditionals[k];
      conditional.standardise(block);
      conditional.shape.addLogDensity(STANDARD, out);
      for (let i: usize = 0; i < BLOCK_BYTES; i += 16) {
        v128.store(out + i, f64x2.pmax(splat(-Infinity), sub(v128.load(out + i), v128.load(LOG_SCALES + i))));
      }
    }
  }

  /** Moves it part of the way to a point of a block. */
  approach(block: usize, lane: i32, part: f64): void {
    for (let k = 0; k < this.dimension; k++) {
      const conditional = this.conditionals[k];
      conditional.standardise(block);
      const offset = usize(lane) << 3;
      conditional.location[0] += part * load<f64>(STANDARD + offset) * scalarExp(load<f64>(LOG_SCALES + offset));
    }
  }
}
