import { Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { Program } from "../evaluate/program";
import { exp, log } from "../math/scalar";

export const SIZE: i32 = Size.Batch;

/** As many particles as a program takes at once. */
export class Batch {
  /** Coordinate k of particle i is at k·`SIZE` + i. */
  readonly coordinates: Doubles;
  /** H, the squared distance from the truth. */
  readonly distances: Doubles = doubles(SIZE);
  readonly logPriors: Doubles = doubles(SIZE);

  constructor(readonly dimension: i32) {
    this.coordinates = doubles(dimension * SIZE);
  }

  /** Runs a program whose first outputs are H and the log prior. */
  evaluate(program: Program): void {
    program.run(this.coordinates, SIZE);
    for (let i = 0; i < SIZE; i++) {
      this.distances[i] = program.output(0, i);
      this.logPriors[i] = program.output(1, i);
    }
  }

  take(i: i32, other: Batch, from: i32): void {
    for (let k = 0; k < this.dimension; k++) this.coordinates[k * SIZE + i] = other.coordinates[k * SIZE + from];
    this.distances[i] = other.distances[from];
    this.logPriors[i] = other.logPriors[from];
  }
}

/** A parameter as a function of its coordinate, as src/model/target/transform.ts has it. Values count from `origin`. */
export class Axis {
  readonly isBounded: bool;
  private isInterval: bool;

  constructor(
    readonly lower: f64,
    readonly upper: f64,
    readonly origin: f64,
  ) {
    this.isBounded = isFinite(lower) || isFinite(upper);
    this.isInterval = isFinite(lower) && isFinite(upper);
  }

  valueAt(u: f64): f64 {
    if (this.isInterval) return this.lower + (this.upper - this.lower) / (1 + exp(-u));
    if (!this.isBounded) return u;
    return isFinite(this.lower) ? this.lower + exp(u) : this.upper - exp(u);
  }

  coordinateOf(value: f64): f64 {
    if (this.isInterval) return log((value - this.lower) / (this.upper - value));
    return this.isBounded ? log(min(value - this.lower, this.upper - value)) : value;
  }

  /** The derivative of the parameter by its coordinate, up to a constant; or NaN where an end has taken its digits. */
  slopeAt(value: f64): f64 {
    if (!this.isBounded) return 1;
    const nearer = min(value - this.lower, this.upper - value);
    if (!(nearer > 1e-9 * abs(value))) return NaN;
    return this.isInterval ? (value - this.lower) * (this.upper - value) : nearer;
  }
}
