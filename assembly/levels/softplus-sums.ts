import { addressOf, Doubles, doubles, Integers, integers } from "../arrays";
import { Size } from "../evaluate/op";
import { Points } from "../evaluate/points";
import { add, choose, div, exp, firstLane, log, mul, sigmoid, softplus, splat, sumOfLanes } from "../math";
import { Groups } from "./groups";

/** The rows that share one logarithm. */
const RUN: i32 = 64;

/**
 * Σ w·log(1 + exp(a + b·z)) over the rows of each level, with two derivatives in z, as a logistic link gives. It is taken
 * as the log of a product. Where every b has one size, as for a random intercept, a level needs only one exponential, and
 * a row one multiplication.
 */
export class SoftplusSums {
  /** For each level of a block: its z, and then its sum and that sum's derivatives. */
  readonly positions: Doubles = doubles(Size.Block);
  readonly sums: Doubles = doubles(Size.Block);
  readonly firsts: Doubles = doubles(Size.Block);
  readonly seconds: Doubles = doubles(Size.Block);
  /** exp(±|b|·z) */
  private rising: Doubles = doubles(Size.Block);
  private falling: Doubles = doubles(Size.Block);
  private products: Doubles = doubles(Size.Block);
  /** Where each level's rows begin. They are padded to whole vectors with rows that add nothing. */
  private starts: Integers;
  private intercepts: Doubles;
  private exponentials: Doubles;
  private slopes: Doubles;
  private weights: Doubles;
  /** The size of every b, or NaN. */
  private commonSlope: f64 = NaN;
  /** The weight of every row, as under a learning rate, or NaN. */
  private commonWeight: f64 = 1;

  constructor(
    private points: Points,
    private groups: Groups,
  ) {
    const starts = integers(groups.count + 1);
    for (let level = 0; level < groups.count; level++)
      starts[level + 1] = starts[level] + ((groups.starts[level + 1] - groups.starts[level] + 1) & ~1);
    const size = starts[groups.count];
    const intercepts = doubles(size);
    const weights = doubles(size);
    intercepts.fill(-100);
    weights.fill(points.weights ? 0 : 1);
    this.starts = starts;
    this.intercepts = intercepts;
    this.exponentials = doubles(size);
    this.slopes = doubles(size);
    this.weights = weights;
  }

  private gather(column: usize, to: Doubles): void {
    for (let level = 0; level < this.groups.count; level++)
      this.groups.gather(column, level, level + 1, addressOf(to, this.starts[level]));
  }

  /** Takes each row's a and b. */
  load(intercepts: usize, slopes: usize): void {
    this.gather(intercepts, this.intercepts);
    this.gather(slopes, this.slopes);
    if (this.points.weights) this.gather(this.points.weights, this.weights);
    this.commonWeight = this.points.weights ? this.points.weightOf(0) : 1;
    for (let row = 1; row < this.points.count && this.points.weights; row++)
      if (this.points.weightOf(row) !== this.commonWeight) this.commonWeight = NaN;
    this.commonSlope = abs(load<f64>(slopes));
    for (let row = 1; row < this.points.count; row++)
      if (abs(load<f64>(slopes + (usize(row) << 3))) !== this.commonSlope) this.commonSlope = NaN;
    for (let i = 0; i < this.starts[this.groups.count]; i += 2)
      v128.store(addressOf(this.exponentials, i), exp(v128.load(addressOf(this.intercepts, i))));
    for (let level = 0; level < this.groups.count; level++)
      if (this.groups.rowsIn(level, level + 1) & 1) this.exponentials[this.starts[level + 1] - 1] = 0;
  }

  /** Sums `count` levels from `first` on, each at its entry of `positions`. Short loops overlap better than one long one. */
  evaluate(first: i32, count: i32, differentiates: bool): void {
    const common = splat(this.commonSlope);
    for (let i = 0; i < count && !isNaN(this.commonSlope); i += 2) {
      const rising = exp(mul(common, v128.load(addressOf(this.positions, i))));
      v128.store(addressOf(this.rising, i), rising);
      v128.store(addressOf(this.falling, i), div(splat(1), rising));
    }
    for (let i = 0; i < count; i++) this.sums[i] = this.firsts[i] = this.seconds[i] = 0;
    for (let done = 0, isLeft = !isNaN(this.commonWeight); isLeft; done += RUN) {
      if (isNaN(this.commonSlope)) isLeft = inline.always(this.multiply(first, count, done, false, differentiates));
      else if (differentiates) isLeft = inline.always(this.multiply(first, count, done, true, true));
      else isLeft = inline.always(this.multiply(first, count, done, true, false));
      for (let i = 0; i < count; i += 2) {
        const sums = addressOf(this.sums, i);
        v128.store(sums, add(v128.load(sums), log(v128.load(addressOf(this.products, i)))));
      }
    }
    for (let i = 0; i < count; i++) {
      this.sums[i] *= this.commonWeight;
      this.firsts[i] *= this.commonWeight;
      this.seconds[i] *= this.commonWeight;
      if (!(this.sums[i] < Infinity)) this.termByTerm(first + i, i);
    }
  }

  /** Sets each level's product over the run of rows that follows the first `done`, and says whether any has more. */
  private multiply(first: i32, count: i32, done: i32, isCommon: bool, differentiates: bool): bool {
    const slopes = addressOf(this.slopes);
    const exponentials = addressOf(this.exponentials);
    let isLeft = false;
    for (let i = 0; i < count; i++) {
      const rising = splat(this.rising[i]);
      const falling = splat(this.falling[i]);
      const start = this.starts[first + i] + done;
      const end = min(start + RUN, this.starts[first + i + 1]);
      let product = splat(1);
      let slope = splat(0);
      let curvature = splat(0);
      for (let at = usize(start) << 3; at < usize(end) << 3; at += 16) {
        const b = v128.load(slopes + at);
        const odds = isCommon
          ? mul(v128.load(exponentials + at), choose(f64x2.lt(b, splat(0)), falling, rising))
          : exp(add(v128.load(addressOf(this.intercepts) + at), mul(b, splat(this.positions[i]))));
        const factor = add(splat(1), odds);
        product = mul(product, factor);
        if (!differentiates) continue;
        const share = div(b, factor);
        slope = add(slope, mul(share, odds));
        curvature = add(curvature, mul(share, mul(share, odds)));
      }
      this.products[i] = firstLane(product) * f64x2.extract_lane(product, 1);
      if (differentiates) this.firsts[i] += sumOfLanes(slope);
      if (differentiates) this.seconds[i] += sumOfLanes(curvature);
      if (end < this.starts[first + i + 1]) isLeft = true;
    }
    this.products[count] = 1;
    return isLeft;
  }

  /** For weighted rows, and where a product overflows. */
  private termByTerm(level: i32, i: i32): void {
    let sum = splat(0);
    let first = splat(0);
    let second = splat(0);
    for (let row = this.starts[level]; row < this.starts[level + 1]; row += 2) {
      const b = v128.load(addressOf(this.slopes, row));
      const weight = v128.load(addressOf(this.weights, row));
      const x = add(v128.load(addressOf(this.intercepts, row)), mul(b, splat(this.positions[i])));
      const slope = mul(mul(weight, b), sigmoid(x));
      sum = add(sum, mul(weight, softplus(x)));
      first = add(first, slope);
      second = add(second, mul(mul(slope, b), sigmoid(f64x2.neg(x))));
    }
    this.sums[i] = sumOfLanes(sum);
    this.firsts[i] = sumOfLanes(first);
    this.seconds[i] = sumOfLanes(second);
  }
}
