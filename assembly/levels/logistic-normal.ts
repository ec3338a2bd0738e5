import { addressOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { SubroutineReader } from "../evaluate/subroutine";
import { LogisticNormalRecord } from "../generated/jobs";
import { add, choose, div, exp, inBoth, log, mul, splat, sub } from "../math";
import * as scalar from "../math/scalar";
import { Groups } from "./groups";
import { LevelPairs } from "./level-pairs";
import { Factor, LogisticFactors, NODES } from "./logistic-factors";
import { PriorOutput } from "./results";

/** The Newton decrement at which the nodes may start, and the standard deviations from there that have mass. */
const NEAR_MODE: f64 = 16;
const REACH: f64 = 12;
const MOST_ITERATIONS: i32 = 30;
const MOST_NODES: i32 = 240;
/** Up to a half-width of 2.4/|b| of the strip, −log cos x is at most 1.41·x²/2. */
const WIDEST_STRIP: f64 = 2.4;
const COSINE_BOUND: f64 = 1.41;
/** The log by which a partial product may fall. */
const DEEPEST: f64 = 300;
const EPSILON: f64 = 5e-16;

/**
 * Integrates levels with logistic factors and a normal prior, two at a time, by the trapezoid rule. Its relative error is at
 * most 2·exp(C·y²/2 − 2πy/h), if the integrand grows by at most exp(C·y²/2) at a distance y from the real line (Trefethen and
 * Weideman 2014). A row adds at most −4wpq·log cos(by/2) to that exponent, so the spacing h is known beforehand. By concavity,
 * the terms beyond the last nodes are below a geometric series.
 */
export class LogisticNormal {
  /** For each level, after `integrate`: the log of its integral, its error, and a rough Laplace approximation. */
  readonly logValues: Doubles;
  readonly errors: Doubles;
  readonly laplaces: Doubles;
  readonly factors: LogisticFactors;
  private pairs: i32;
  private program: Program;
  /** The prior's precision, and its slope at the present center. */
  private precision: v128 = splat(0);
  private priorSlope: v128 = splat(0);
  private center: v128 = splat(0);
  private nodes: i32 = 0;
  /** Where the next search for each level begins, from the prior's mean. */
  readonly centers: Doubles;

  constructor(
    record: LogisticNormalRecord,
    inputs: Doubles,
    points: Points,
    groups: Groups,
    read: StaticArray<i32>,
    readSubroutine: SubroutineReader,
  ) {
    const pairs = new LevelPairs(points, groups, read);
    const factors = new LogisticFactors(pairs, groups.largest, record.isBinary, record.isBinary && !points.weights);
    this.factors = factors;
    this.pairs = pairs.count;
    this.logValues = doubles(groups.count);
    this.centers = doubles(groups.count);
    this.errors = doubles(groups.count);
    this.laplaces = doubles(groups.count);
    this.program = new Program(record.program, inputs, pairs.points, readSubroutine);
    this.program.emitted = addressOf(factors.columns);
  }

  /** Says whether every level has been integrated. It gives up where the prior is a hundred times wider than a row's step. */
  integrate(tolerance: f64): bool {
    const factors = this.factors;
    const exponent = splat(scalar.log(4 / tolerance));
    this.program.refresh();
    this.program.run(factors.columns, 1);
    factors.spent += this.program.cost(1);
    this.precision = splat(this.program.output(PriorOutput.Precision));
    for (let pair = 0; pair < this.pairs; pair++) {
      if (!this.findCenter(pair)) return false;
      const spacing = this.spacingFor(exponent);
      factors.setSpacing(spacing);
      this.nodes = 0;
      const above = this.sumOutward(spacing, Factor.Rising, splat(1), tolerance);
      const sum = this.sumOutward(f64x2.neg(spacing), Factor.Falling, above, tolerance);
      if (!inBoth(f64x2.lt(add(sum, f64x2.abs(factors.value)), splat(Infinity)))) return false;
      this.conclude(2 * pair, mul(spacing, sum), tolerance);
    }
    return true;
  }

  @inline
  private get slope(): v128 {
    return add(this.priorSlope, this.factors.slope);
  }

  @inline
  private get curvature(): v128 {
    return add(this.precision, this.factors.curvature);
  }

  /** Newton's method from the last center, with bisection where a step leaves the bracket. */
  private findCenter(pair: i32): bool {
    let center = v128.load(addressOf(this.centers, 2 * pair));
    let lower = splat(-Infinity);
    let upper = splat(Infinity);
    for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
      this.factors.expandAt(pair, center);
      this.center = center;
      this.priorSlope = f64x2.neg(mul(this.precision, center));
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

  /** The spacing at which the error's bound is 2·exp(−`exponent`). A row's pq is at most ¼, and its log changes by |b| a unit. */
  @inline
  private spacingFor(exponent: v128): v128 {
    const factors = this.factors;
    const change = exp(div(mul(splat(REACH), factors.steepest), f64x2.sqrt(this.curvature)));
    const sharpest = f64x2.pmin(mul(splat(0.25), factors.squares), mul(factors.curvature, change));
    const growth = add(this.precision, mul(splat(COSINE_BOUND), sharpest));
    const widest = div(splat(WIDEST_STRIP), factors.steepest);
    const strip = f64x2.pmin(f64x2.sqrt(div(add(exponent, exponent), growth)), widest);
    return div(mul(splat(2 * Math.PI), strip), add(exponent, mul(mul(splat(0.5), growth), mul(strip, strip))));
  }

  /** Adds the terms on one side to a sum, until the rest is under a fifth of the tolerance. NaN if it fails. */
  private sumOutward(step: v128, growth: Factor, sum: v128, tolerance: f64): v128 {
    const factors = this.factors;
    const bend = mul(mul(step, step), this.precision);
    const shrink = exp(f64x2.neg(bend));
    let ratio = exp(sub(mul(step, add(this.priorSlope, factors.outerSlope)), mul(splat(0.5), bend)));
    let normal = splat(1);
    for (let done = 0; done < MOST_NODES; done += NODES) {
      factors.advance(growth, step, done);
      let before = splat(0);
      let term = splat(0);
      for (let k = 0; k < NODES; k++) {
        normal = mul(normal, ratio);
        ratio = mul(ratio, shrink);
        before = term;
        term = div(normal, v128.load(addressOf(factors.products, 2 * k)));
        sum = add(sum, term);
      }
      const isLast = f64x2.le(mul(term, term), mul(mul(splat(0.2 * tolerance), sum), sub(before, term)));
      if (!inBoth(isLast)) continue;
      this.nodes += done + NODES;
      const fall = mul(mul(splat(f64(done + NODES)), f64x2.abs(step)), factors.drift);
      return choose(f64x2.lt(fall, splat(DEEPEST)), sum, splat(NaN));
    }
    return splat(NaN);
  }

  private conclude(level: i32, width: v128, tolerance: f64): void {
    const logPeak = splat(this.program.output(PriorOutput.LogPeak));
    const value = add(this.factors.value, add(logPeak, mul(mul(splat(0.5), this.center), this.priorSlope)));
    const rounding = add(add(this.factors.size, splat(f64(this.nodes))), f64x2.abs(value));
    const gain = div(mul(splat(0.5), mul(this.slope, this.slope)), this.curvature);
    const logWidth = mul(splat(0.5), log(div(splat(2 * Math.PI), this.curvature)));
    v128.store(addressOf(this.centers, level), this.center);
    v128.store(addressOf(this.logValues, level), add(value, log(width)));
    v128.store(addressOf(this.errors, level), add(splat(0.9 * tolerance), mul(splat(EPSILON), rounding)));
    v128.store(addressOf(this.laplaces, level), add(value, add(gain, logWidth)));
    this.factors.spent += f64(20 * this.nodes + 200);
  }
}
