import { addressOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { SubroutineReader } from "../evaluate/subroutine";
import { ProgramRecord } from "../generated/jobs";
import { add, choose, div, exp, inBoth, log, mul, splat, sub } from "../math";
import { flooredDecay } from "../math/exp";
import * as scalar from "../math/scalar";
import { Groups } from "./groups";
import { LevelPairs } from "./level-pairs";
import { PriorOutput } from "./results";

/** The Newton decrement at which the nodes may start: four standard deviations from the mode. */
const NEAR_MODE: f64 = 16;
const MOST_ITERATIONS: i32 = 30;
const MOST_NODES: i32 = 240;
/** Up to a half-width of 2.4/|b| of the strip, −log cos x is at most 1.41·x²/2. */
const WIDEST_STRIP: f64 = 2.4;
const COSINE_BOUND: f64 = 1.41;
/** The rows after which a product is brought back toward 1, and the log by which it may fall in between. */
const RUN: i32 = 64;
const DEEPEST: f64 = 300;
const EPSILON: f64 = 5e-16;
const PRODUCTS = memory.data(64, 16);

/** The bytes at which the vectors of a factor q + p·gᵏ lie. k counts the nodes from the center. */
enum Factor {
  Q = 0,
  P = 16,
  Rising = 32,
  Falling = 48,
  /** p·gᵏ at the last node. */
  Moved = 64,
  Bytes = 80,
}

/**
 * ∫ N(z)·Π (1 + exp(aᵢ + bᵢz))⁻ʷ dz for two levels at a time: binary rows under a logit link, with a normal effect. On evenly
 * spaced nodes each exponential is a geometric sequence, so a row takes three operations a node.
 *
 * The trapezoid rule's relative error is at most 2·exp(C·y²/2 − 2πy/h), if the integrand grows by at most exp(C·y²/2) at a
 * distance y from the real line (Trefethen and Weideman 2014). A row adds at most −log cos(bᵢy/2) to that exponent, so the
 * spacing h is known beforehand. By concavity, the terms beyond the last nodes are below a geometric series.
 */
export class LogisticNormal {
  /** For each level, after `integrate`: the log of its integral, its error, and a rough Laplace approximation. */
  readonly logValues: Doubles;
  readonly errors: Doubles;
  readonly laplaces: Doubles;
  /** Operations spent since the caller last counted them. */
  spent: f64 = 0;
  private pairs: LevelPairs;
  /** Emits each row's a and b, and gives the `PriorOutput`. */
  private program: Program;
  private lines: Doubles;
  private factors: usize;
  /** The present pair's rows, as bytes of a column, and the end of its factors. */
  private first: usize = 0;
  private last: usize = 0;
  private factorsEnd: usize = 0;
  /** The log-density at the center, its slope and its negated curvature. */
  private value: v128 = splat(0);
  private slope: v128 = splat(0);
  private curvature: v128 = splat(0);
  /** The slope there of what is not among the factors. */
  private outerSlope: v128 = splat(0);
  /** Σ b², the largest |b|, and Σ p·|b|. */
  private squares: v128 = splat(0);
  private steepest: v128 = splat(0);
  private drift: v128 = splat(0);
  private nodes: i32 = 0;

  /** Every row has the `weight` w. */
  constructor(
    record: ProgramRecord,
    inputs: Doubles,
    points: Points,
    groups: Groups,
    read: StaticArray<i32>,
    private weight: f64,
    readSubroutine: SubroutineReader,
  ) {
    const pairs = new LevelPairs(points, groups, read);
    this.pairs = pairs;
    this.logValues = doubles(groups.count);
    this.errors = doubles(groups.count);
    this.laplaces = doubles(groups.count);
    this.lines = doubles(2 * pairs.points.count);
    this.factors = heap.alloc(usize(Factor.Bytes * (groups.largest + groups.largest / RUN + 1)));
    this.program = new Program(record, inputs, pairs.points, readSubroutine);
    this.program.emitted = addressOf(this.lines);
  }

  /** Says whether every level has been integrated. It gives up where the prior is hundreds of times wider than a row's step. */
  integrate(tolerance: f64): bool {
    const pairs = this.pairs;
    const exponent = splat(scalar.log(4 / tolerance));
    this.program.refresh();
    this.program.run(this.lines, 1);
    this.spent += this.program.cost(1);
    for (let pair = 0; pair < pairs.count; pair++) {
      this.first = usize(pairs.starts[pair]);
      this.last = usize(pairs.starts[pair + 1]);
      if (!this.findCenter()) return false;
      const spacing = this.spacingFor(exponent);
      this.setGrowths(spacing);
      this.nodes = 0;
      const above = this.sumOutward(spacing, Factor.Rising, splat(1), tolerance);
      const sum = this.sumOutward(f64x2.neg(spacing), Factor.Falling, above, tolerance);
      if (!inBoth(f64x2.lt(sum, splat(Infinity)))) return false;
      this.conclude(2 * pair, mul(spacing, sum), tolerance);
    }
    return true;
  }

  @inline
  private get precision(): v128 {
    return splat(this.program.output(PriorOutput.Precision));
  }

  /** Newton's method from the prior's mean, with bisection where a step leaves the bracket. */
  private findCenter(): bool {
    let center = splat(0);
    let lower = splat(-Infinity);
    let upper = splat(Infinity);
    for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
      this.expandAt(center);
      const step = div(this.slope, this.curvature);
      const isNear = f64x2.lt(mul(step, this.slope), splat(NEAR_MODE));
      if (inBoth(isNear)) return true;
      const rises = f64x2.gt(step, splat(0));
      lower = choose(rises, center, lower);
      upper = choose(rises, upper, center);
      const next = add(center, step);
      const isInside = v128.and(f64x2.gt(next, lower), f64x2.lt(next, upper));
      center = choose(isNear, center, choose(isInside, next, mul(splat(0.5), add(lower, upper))));
    }
    return false;
  }

  /** Sets each row's p and q, and all that is known at a center. The rows' b wait where their growths will be. */
  private expandAt(center: v128): void {
    const intercepts = addressOf(this.lines);
    const slopes = addressOf(this.lines, this.pairs.points.count);
    const isRow = addressOf(this.pairs.isRow);
    const weight = splat(this.weight);
    let factor = this.factors;
    let loss = splat(0);
    let pull = splat(0);
    let compensated = splat(0);
    let curvature = splat(0);
    let squares = splat(0);
    let steepest = splat(0);
    let drift = splat(0);
    for (let at = this.first; at < this.last; ) {
      let product = splat(1);
      for (const end = min(at + usize(16 * RUN), this.last); at < end; at += 16, factor += Factor.Bytes) {
        const mask = f64x2.gt(v128.load(isRow + at), splat(0));
        const b = v128.and(v128.load(slopes + at), mask);
        const x = choose(mask, add(v128.load(intercepts + at), mul(b, center)), splat(-100));
        const small = flooredDecay(x);
        const larger = div(splat(1), add(splat(1), small));
        const smaller = mul(small, larger);
        const isHigh = f64x2.gt(x, splat(0));
        const p = choose(isHigh, larger, smaller);
        v128.store(factor, choose(isHigh, smaller, larger), Factor.Q);
        v128.store(factor, p, Factor.P);
        v128.store(factor, b, Factor.Rising);
        product = mul(product, larger);
        loss = add(loss, f64x2.pmax(x, splat(0)));
        pull = add(pull, mul(p, b));
        curvature = add(curvature, mul(mul(b, b), mul(smaller, larger)));
        squares = add(squares, mul(b, b));
        steepest = f64x2.pmax(steepest, f64x2.abs(b));
        drift = add(drift, mul(p, f64x2.abs(b)));
      }
      loss = sub(loss, log(product));
      if (at === this.last) break;
      // One more factor takes the linear part out of the run.
      v128.store(factor, splat(0), Factor.Q);
      v128.store(factor, splat(1), Factor.P);
      v128.store(factor, sub(compensated, pull), Factor.Rising);
      compensated = pull;
      factor += Factor.Bytes;
    }
    const priorSlope = f64x2.neg(mul(this.precision, center));
    const prior = add(splat(this.program.output(PriorOutput.LogPeak)), mul(mul(splat(0.5), center), priorSlope));
    this.factorsEnd = factor;
    this.value = sub(prior, mul(weight, loss));
    this.slope = sub(priorSlope, mul(weight, pull));
    this.outerSlope = sub(priorSlope, mul(weight, compensated));
    this.curvature = add(this.precision, mul(weight, curvature));
    this.squares = squares;
    this.steepest = steepest;
    this.drift = f64x2.pmin(drift, mul(splat(RUN), steepest));
    this.spent += f64(this.last - this.first) * 3;
  }

  /** The spacing at which the error's bound is 2·exp(−`exponent`). */
  @inline
  private spacingFor(exponent: v128): v128 {
    const growth = add(this.precision, mul(splat(0.25 * COSINE_BOUND * this.weight), this.squares));
    const strip = f64x2.pmin(f64x2.sqrt(div(add(exponent, exponent), growth)), div(splat(WIDEST_STRIP), this.steepest));
    return div(mul(splat(2 * Math.PI), strip), add(exponent, mul(mul(splat(0.5), growth), mul(strip, strip))));
  }

  /** Under a random intercept every |b| is the same, and one exponential serves all rows. */
  private setGrowths(spacing: v128): void {
    let size = splat(NaN);
    let larger = size;
    let smaller = size;
    for (let factor = this.factors; factor < this.factorsEnd; factor += Factor.Bytes) {
      const b = v128.load(factor, Factor.Rising);
      if (!inBoth(f64x2.eq(f64x2.abs(b), size))) {
        size = f64x2.abs(b);
        larger = exp(mul(size, spacing));
        smaller = div(splat(1), larger);
      }
      const rises = f64x2.gt(b, splat(0));
      v128.store(factor, choose(rises, larger, smaller), Factor.Rising);
      v128.store(factor, choose(rises, smaller, larger), Factor.Falling);
    }
  }

  /** Adds the terms on one side to a sum, four at a time, until the rest is under a fifth of the tolerance. NaN if it fails. */
  private sumOutward(step: v128, growth: Factor, sum: v128, tolerance: f64): v128 {
    const bend = mul(mul(step, step), this.precision);
    const shrink = exp(f64x2.neg(bend));
    let ratio = exp(sub(mul(step, this.outerSlope), mul(splat(0.5), bend)));
    let normal = splat(1);
    for (let nodes = 4, from = Factor.P; nodes <= MOST_NODES; nodes += 4, from = Factor.Moved) {
      this.multiply(usize(from), usize(growth));
      let before = splat(0);
      let term = splat(0);
      for (let at: usize = 0; at < 64; at += 16) {
        const product = v128.load(PRODUCTS + at);
        normal = mul(normal, ratio);
        ratio = mul(ratio, shrink);
        before = term;
        term = div(normal, this.weight === 1 ? product : exp(mul(splat(this.weight), log(product))));
        sum = add(sum, term);
      }
      const isLast = f64x2.le(mul(term, term), mul(mul(splat(0.2 * tolerance), sum), sub(before, term)));
      if (!inBoth(isLast)) continue;
      this.nodes += nodes;
      const fall = mul(mul(splat(f64(nodes)), f64x2.abs(step)), this.drift);
      return choose(f64x2.lt(fall, splat(DEEPEST * min(this.weight, 1))), sum, splat(NaN));
    }
    return splat(NaN);
  }

  /** Sets `PRODUCTS` to those of the factors at the next four nodes. */
  @inline
  private multiply(from: usize, growth: usize): void {
    let a = splat(1);
    let b = splat(1);
    let c = splat(1);
    let d = splat(1);
    for (let factor = this.factors, end = this.factorsEnd; factor < end; factor += Factor.Bytes) {
      const q = v128.load(factor, Factor.Q);
      const g = v128.load(factor + growth);
      let moved = mul(v128.load(factor + from), g);
      a = mul(a, add(q, moved));
      moved = mul(moved, g);
      b = mul(b, add(q, moved));
      moved = mul(moved, g);
      c = mul(c, add(q, moved));
      moved = mul(moved, g);
      d = mul(d, add(q, moved));
      v128.store(factor, moved, Factor.Moved);
    }
    v128.store(PRODUCTS, a);
    v128.store(PRODUCTS, b, 16);
    v128.store(PRODUCTS, c, 32);
    v128.store(PRODUCTS, d, 48);
  }

  private conclude(level: i32, width: v128, tolerance: f64): void {
    const rows = f64((this.last - this.first) >> 4);
    const nodes = f64(this.nodes);
    const rounding = add(splat(this.weight * rows + nodes), f64x2.abs(this.value));
    const gain = div(mul(splat(0.5), mul(this.slope, this.slope)), this.curvature);
    const logWidth = mul(splat(0.5), log(div(splat(2 * Math.PI), this.curvature)));
    v128.store(addressOf(this.logValues, level), add(this.value, log(width)));
    v128.store(addressOf(this.errors, level), add(splat(0.9 * tolerance), mul(splat(EPSILON), rounding)));
    v128.store(addressOf(this.laplaces, level), add(this.value, add(gain, logWidth)));
    this.spent += nodes * (4 * rows + 20) + 200;
  }
}
