import { addressOf, copy, Doubles, doubles } from "../arrays";
import { add, div, exp, mul, splat, sub } from "../math";
import { log, exp as scalarExp } from "../math/scalar";
import { BLOCK, BLOCK_BYTES, combineColumns, fillColumn } from "./columns";
import { Sequence, SHIFTS } from "./sequence";
import { Shape } from "./shape";

/** The columns in which `Conditional.standardise` leaves z and the log of the scale. */
export const STANDARD: usize = memory.data(BLOCK * 8, 16);
export const LOG_SCALES: usize = memory.data(BLOCK * 8, 16);

/**
 * After a draw, how many of its own standard deviations each point lies from 0, along the coordinate where that is
 * most.
 */
export const COARSENESS: usize = memory.data(BLOCK * 8, 16);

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

  /** The largest slope of `logScale`, in size. */
  get steepness(): f64 {
    let steepest: f64 = 0;
    for (let j = 1; j <= this.index; j++) steepest = max(steepest, abs(this.logScale[j]));
    return steepest;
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

  /** Leaves z in `STANDARD`, and with `tapers` the logs of the scales in `LOG_SCALES`. */
  private measure(block: usize): void {
    const column = block + usize(this.index) * BLOCK_BYTES;
    combineColumns(addressOf(this.location), block, this.index, STANDARD);
    if (this.tapers) {
      combineColumns(addressOf(this.logScale), block, this.index, LOG_SCALES);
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

  standardise(block: usize): void {
    this.measure(block);
    if (!this.tapers) fillColumn(LOG_SCALES, this.logScale[0]);
  }

  /** Adds its log-density at a block to `sums`, all but the log of a scale that is constant. */
  addLogDensity(block: usize, sums: usize): void {
    this.measure(block);
    this.shape.addLogDensity(STANDARD, sums);
    if (!this.tapers) return;
    for (let i: usize = 0; i < BLOCK_BYTES; i += 16)
      v128.store(sums + i, sub(v128.load(sums + i), v128.load(LOG_SCALES + i)));
  }

  /** Turns this coordinate's column from probabilities into values. The earlier columns hold values already. */
  draw(block: usize): void {
    const column = block + usize(this.index) * BLOCK_BYTES;
    this.shape.invert(column);
    combineColumns(addressOf(this.location), block, this.index, STANDARD);
    combineColumns(addressOf(this.logScale), block, this.index, LOG_SCALES);
    for (let i: usize = 0; i < BLOCK_BYTES; i += 16) {
      const scale = exp(v128.load(LOG_SCALES + i));
      const location = v128.load(STANDARD + i);
      v128.store(column + i, add(location, mul(scale, v128.load(column + i))));
      v128.store(
        COARSENESS + i,
        f64x2.max(v128.load(COARSENESS + i), div(add(f64x2.abs(location), splat(1e-130)), scale)),
      );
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
  /** The variance of their total, for each point, as a multiple of the square of the sampler's unit. */
  variance: f64 = 0;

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
    fillColumn(COARSENESS, 0);
    for (let k = 0; k < this.dimension; k++) this.conditionals[k].draw(block);
  }

  /** Writes the log of share times density for a block. Where doubles overflow it is −∞. */
  logDensity(block: usize, out: usize): void {
    let constant = log(this.share);
    for (let k = 0; k < this.dimension; k++)
      if (!this.conditionals[k].tapers) constant -= this.conditionals[k].logScale[0];
    fillColumn(out, constant);
    for (let k = 0; k < this.dimension; k++) this.conditionals[k].addLogDensity(block, out);
    for (let i: usize = 0; i < BLOCK_BYTES; i += 16)
      v128.store(out + i, f64x2.pmax(splat(-Infinity), v128.load(out + i)));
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
