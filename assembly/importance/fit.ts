import { Doubles, doubles } from "../arrays";
import { add, div, exp, mul, splat, sumOfLanes } from "../math";
import { log } from "../math/scalar";
import { Target } from "../optimize/target";
import { BLOCK, BLOCK_BYTES, Columns } from "./columns";
import { Component, Conditional, LOG_SCALES, STANDARD } from "./component";
import { Regression } from "./regression";
import { KNOTS, TailWeight, tally } from "./shape";

export const MOST_MEMBERS: i32 = 16384;
/** Location and scale are fitted as for a Student law with this many degrees of freedom, so any tail will do. */
const DEGREES: f64 = 8;
/** The mean of z²/(1 + z²/8) under the standard normal law, and how fast its log falls with the log of the scale. */
const NORMAL_DAMPED_SQUARE: f64 = 0.757;
const SENSITIVITY: f64 = 1.58;

/** z, with what overflowed counted as very far. */
function bounded(z: v128): v128 {
  return f64x2.pmax(splat(-1e6), f64x2.pmin(splat(1e6), z));
}

function damping(z: v128): v128 {
  return div(splat(DEGREES), add(splat(DEGREES), mul(z, z)));
}

/** Fits a component to weighted points, its members. Each conditional is a problem of its own. */
export class Fit {
  count: i32 = 0;
  tails: TailWeight = TailWeight.Cautious;
  /** The coordinates, the weight, then the weight and the response of a regression. */
  readonly members: Columns;
  private dimension: i32;
  private regression: Regression;
  private counts: Doubles = doubles(KNOTS);
  /** The effective number of members. */
  private size: f64 = 0;

  constructor(private target: Target) {
    const dimension = target.continuous;
    const members = new Columns(dimension + 3, MOST_MEMBERS);
    this.dimension = dimension;
    this.members = members;
    this.regression = new Regression(members, dimension + 1, dimension + 2);
  }

  /** Makes the point at an address a member. */
  add(point: usize, weight: f64): void {
    this.members.take(this.count, point, this.dimension);
    this.members.set(this.count++, this.dimension, weight);
  }

  private normalise(): void {
    const members = this.members;
    let total: f64 = 0;
    let squares: f64 = 0;
    members.pad(this.count);
    for (let i = this.count; i & (BLOCK - 1); i++) members.set(i, this.dimension, 0);
    for (let i = 0; i < this.count; i++) total += members.get(i, this.dimension);
    for (let i = 0; i < this.count; i++) {
      const weight = members.get(i, this.dimension) / total;
      members.set(i, this.dimension, weight);
      squares += weight * weight;
    }
    this.size = 1 / squares;
  }

  /** What a coefficient must save in the sum of squares to be more than chance. In a funnel it takes more to convince. */
  private chance(conditional: Conditional): f64 {
    return (conditional.steepness > 0.4 ? 10 : 4) / this.size;
  }

  private improveLocation(conditional: Conditional): void {
    for (let first = 0; first < this.count; first += BLOCK) {
      const weights = this.members.at(first, this.dimension);
      conditional.standardise(this.members.at(first));
      for (let i: usize = 0; i < BLOCK_BYTES; i += 16) {
        const z = bounded(v128.load(STANDARD + i));
        const scale = exp(v128.load(LOG_SCALES + i));
        v128.store(weights + BLOCK_BYTES + i, div(mul(v128.load(weights + i), damping(z)), mul(scale, scale)));
        v128.store(weights + 2 * BLOCK_BYTES + i, mul(z, scale));
      }
    }
    this.regression.improve(conditional.location, this.count, conditional.index, 1, this.chance(conditional));
  }

  /** One step of Fisher scoring. Says how far the scale was off, in its log. */
  private improveScale(conditional: Conditional): f64 {
    const members = this.members;
    const response = this.dimension + 2;
    let sum = splat(0);
    for (let first = 0; first < this.count; first += BLOCK) {
      const weights = members.at(first, this.dimension);
      conditional.standardise(members.at(first));
      for (let i: usize = 0; i < BLOCK_BYTES; i += 16) {
        const z = bounded(v128.load(STANDARD + i));
        const dampedSquare = mul(mul(z, z), damping(z));
        v128.store(weights + BLOCK_BYTES + i, v128.load(weights + i));
        v128.store(weights + 2 * BLOCK_BYTES + i, dampedSquare);
        sum = add(sum, mul(v128.load(weights + i), dampedSquare));
      }
    }
    const mean = max(sumOfLanes(sum), 1e-12);
    const step = log(mean / NORMAL_DAMPED_SQUARE) / (mean < 0.3 ? 2 : SENSITIVITY);
    for (let i = 0; i < this.count; i++)
      members.set(i, response, step + (members.get(i, response) / mean - 1) / SENSITIVITY);
    this.regression.improve(conditional.logScale, this.count, conditional.index, 0.5, 0.8 * this.chance(conditional));
    conditional.tapers = conditional.steepness > 0;
    return abs(step);
  }

  private fitShape(conditional: Conditional): void {
    for (let i = 0; i < KNOTS; i++) this.counts[i] = 0;
    for (let first = 0; first < this.count; first += BLOCK) {
      conditional.standardise(this.members.at(first));
      for (let i = 0; i < BLOCK; i++) {
        tally(this.counts, load<f64>(STANDARD + usize(i << 3)), this.members.get(first + i, this.dimension));
      }
    }
    conditional.shape.fit(this.counts, this.size, this.tails);
  }

  /** Moves a component toward the members by at least `steps` steps, and empties the list. */
  apply(component: Component, steps: i32): void {
    this.normalise();
    for (let k = 0; k < this.dimension; k++) {
      const conditional = component.conditionals[k];
      for (let step = 0, off: f64 = 0; step < steps || (off > 0.2 && step < 12); step++) {
        this.improveLocation(conditional);
        off = this.improveScale(conditional);
        this.target.budget -= f64(this.count * (50 + (k * (k + 8)) / 2));
      }
      this.fitShape(conditional);
    }
    this.count = 0;
  }
}
