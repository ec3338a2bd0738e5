import { addressOf, Doubles, doubles, Integers, integers } from "../arrays";
import { Size } from "../evaluate/op";
import { Points } from "../evaluate/points";
import { add, div, exp, inBoth, log, mul, sigmoid, softplus, splat, timesSign } from "../math";
import { Groups } from "./groups";

/** The bytes of the rows that share one logarithm. */
const RUN: usize = 16 * 64;
/** The a of a row that adds nothing. */
const PADDING: f64 = -100;

/**
 * Σ w·log(1 + exp(a + b·z)) over the rows of each level, with two derivatives in z, as a logistic link gives. It is taken
 * as the log of a product, with a pair of levels across the lanes. Where every b has one size, as for a random intercept, a
 * level needs only one exponential, and a row none.
 */
export class SoftplusSums {
  /** For each level of a block: its z, and then its sum and that sum's derivatives. */
  readonly positions: Doubles = doubles(Size.Block);
  readonly sums: Doubles = doubles(Size.Block);
  readonly firsts: Doubles = doubles(Size.Block);
  readonly seconds: Doubles = doubles(Size.Block);
  /** exp(|b|·z) */
  private rising: Doubles = doubles(Size.Block);
  private products: Doubles = doubles(Size.Block);
  /** The byte at which each pair's rows begin. The shorter level is padded. */
  private starts: Integers;
  /** Where each row lies among those. */
  private places: Integers;
  private intercepts: Doubles;
  /** eᵃ, with the sign of b. */
  private exponentials: Doubles;
  private slopes: Doubles;
  private weights: Doubles;
  /** The size of every b, or NaN. */
  private commonSlope: f64 = NaN;
  /** The weight of every row, as under a learning rate, or NaN. */
  private commonWeight: f64 = 1;

  constructor(points: Points, groups: Groups) {
    const pairs = (groups.count + 1) >> 1;
    const starts = integers(pairs + 1);
    const places = integers(points.count);
    for (let level = 0; level < groups.count; level++) {
      const start = starts[level >> 1];
      const rows = groups.rowsIn(level, level + 1);
      for (let i = 0; i < rows; i++)
        places[groups.order[groups.starts[level] + i]] = (start >> 3) + 2 * i + (level & 1);
      starts[(level >> 1) + 1] = max(starts[(level >> 1) + 1], start + 16 * rows);
    }
    const size = starts[pairs] >> 3;
    const intercepts = doubles(size);
    const weights = doubles(size);
    intercepts.fill(PADDING);
    let commonWeight = points.weights ? points.weightOf(0) : 1;
    for (let row = 0; row < points.count; row++) {
      weights[places[row]] = points.weights ? points.weightOf(row) : 1;
      if (weights[places[row]] !== commonWeight) commonWeight = NaN;
    }
    this.starts = starts;
    this.places = places;
    this.intercepts = intercepts;
    this.exponentials = doubles(size);
    this.slopes = doubles(size);
    this.weights = weights;
    this.commonWeight = commonWeight;
  }

  /** Takes each row's a and b. */
  load(intercepts: usize, slopes: usize): void {
    const places = this.places;
    let common = abs(load<f64>(slopes));
    for (let row = 0; row < places.length; row++) {
      const slope = load<f64>(slopes + (usize(row) << 3));
      this.intercepts[places[row]] = load<f64>(intercepts + (usize(row) << 3));
      this.slopes[places[row]] = slope;
      if (abs(slope) !== common) common = NaN;
    }
    this.commonSlope = common;
    for (let at: usize = 0; at < usize(this.starts[this.starts.length - 1]) && !isNaN(common); at += 16) {
      const b = v128.load(addressOf(this.slopes) + at);
      const exponential = timesSign(exp(v128.load(addressOf(this.intercepts) + at)), b);
      const isRow = f64x2.ne(v128.load(addressOf(this.weights) + at), splat(0));
      v128.store(addressOf(this.exponentials) + at, v128.and(exponential, isRow));
    }
  }

  /**
   * Sums `count` levels from an even `first` on, each at its entry of `positions`. Short loops overlap better than one long
   * one.
   */
  evaluate(first: i32, count: i32, differentiates: bool): void {
    const common = splat(this.commonSlope);
    const weight = splat(this.commonWeight);
    if (isNaN(this.commonWeight)) {
      for (let i = 0; i < count; i += 2) this.termByTerm(first, i);
      return;
    }
    for (let i = 0; i < count && !isNaN(this.commonSlope); i += 2)
      v128.store(addressOf(this.rising, i), exp(mul(common, v128.load(addressOf(this.positions, i)))));
    for (let i = 0; i < count; i += 2) this.setSums(i, splat(0), splat(0), splat(0));
    for (let done: usize = 0, isLeft = true; isLeft; done += RUN) {
      if (isNaN(this.commonSlope)) isLeft = inline.always(this.multiply(first, count, done, false, differentiates));
      else if (differentiates) isLeft = inline.always(this.multiply(first, count, done, true, true));
      else isLeft = inline.always(this.multiply(first, count, done, true, false));
      for (let i = 0; i < count; i += 2) addTo(this.sums, i, mul(weight, log(v128.load(addressOf(this.products, i)))));
    }
    for (let i = 0; i < count; i += 2)
      if (!inBoth(f64x2.lt(v128.load(addressOf(this.sums, i)), splat(Infinity)))) this.termByTerm(first, i);
  }

  @inline
  private setSums(i: i32, sum: v128, first: v128, second: v128): void {
    v128.store(addressOf(this.sums, i), sum);
    v128.store(addressOf(this.firsts, i), first);
    v128.store(addressOf(this.seconds, i), second);
  }

  /** Sets each level's product over the run of rows that follows `done` bytes, and says whether any has more. */
  private multiply(first: i32, count: i32, done: usize, isCommon: bool, differentiates: bool): bool {
    const slopes = addressOf(this.slopes);
    const exponentials = addressOf(this.exponentials);
    let isLeft = false;
    for (let i = 0; i < count; i += 2) {
      const rising = v128.load(addressOf(this.rising, i));
      const falling = div(splat(-1), rising);
      const start = usize(this.starts[(first + i) >> 1]) + done;
      const last = usize(this.starts[((first + i) >> 1) + 1]);
      let product = splat(1);
      let slope = splat(0);
      let curvature = splat(0);
      for (let at = start, end = min(start + RUN, last); at < end; at += 16) {
        // Of the two products, the one that suits the sign of b is the positive one.
        const odds = isCommon
          ? f64x2.pmax(mul(v128.load(exponentials + at), rising), mul(v128.load(exponentials + at), falling))
          : exp(this.lineAt(at, i));
        const factor = add(splat(1), odds);
        product = mul(product, factor);
        if (!differentiates) continue;
        const share = div(v128.load(slopes + at), factor);
        slope = add(slope, mul(share, odds));
        curvature = add(curvature, mul(share, mul(share, odds)));
      }
      v128.store(addressOf(this.products, i), product);
      if (differentiates) addTo(this.firsts, i, mul(splat(this.commonWeight), slope));
      if (differentiates) addTo(this.seconds, i, mul(splat(this.commonWeight), curvature));
      if (start + RUN < last) isLeft = true;
    }
    return isLeft;
  }

  /** a + b·z, for the rows at a byte and the levels from i on. */
  @inline
  private lineAt(at: usize, i: i32): v128 {
    const z = v128.load(addressOf(this.positions, i));
    return add(v128.load(addressOf(this.intercepts) + at), mul(v128.load(addressOf(this.slopes) + at), z));
  }

  /** For rows of unequal weights, and where a product overflows. */
  private termByTerm(firstLevel: i32, i: i32): void {
    const pair = (firstLevel + i) >> 1;
    let sum = splat(0);
    let first = splat(0);
    let second = splat(0);
    for (let at = usize(this.starts[pair]); at < usize(this.starts[pair + 1]); at += 16) {
      const b = v128.load(addressOf(this.slopes) + at);
      const weight = v128.load(addressOf(this.weights) + at);
      const x = this.lineAt(at, i);
      const slope = mul(mul(weight, b), sigmoid(x));
      sum = add(sum, mul(weight, softplus(x)));
      first = add(first, slope);
      second = add(second, mul(mul(slope, b), sigmoid(f64x2.neg(x))));
    }
    this.setSums(i, sum, first, second);
  }
}

function addTo(values: Doubles, index: i32, pair: v128): void {
  v128.store(addressOf(values, index), add(v128.load(addressOf(values, index)), pair));
}
