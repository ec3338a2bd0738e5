import { addressOf, Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { LOG_SQRT_2PI } from "../math/gamma";
import { Recurrence } from "../math/gauss";
import { exp, log } from "../math/scalar";
import { Polynomial, TERM_COST, termsOfPolynomial } from "../optimize/polynomial";
import { Target } from "../optimize/target";
import { ModeRule } from "./convergence";
import { ModeNodes } from "./nodes";
import { SphereRule } from "./sphere";
import { UnseenMass } from "./unseen";

/** The terms in n⁻ʲ have degree 3j in t, so each of these numbers of radii gains a power of n. */
const RADII: StaticArray<i32> = [1, 3, 5, 7];
const MOST_RADII: i32 = 12;
/** The shares of the tolerance for the scatter of the first level, and of each later one. They add in squares. */
const FIRST_SHARE: f64 = 0.6;
const LATER_SHARE: f64 = 0.25;
/** How far out along any one axis the random directions are taken to reach. */
const REACH: f64 = 3;
const FEW_DIRECTIONS: i32 = 6;
/** A polynomial of this degree serves as a control variate where it is so many times cheaper than the density. */
const CONTROL_DEGREE: i32 = 4;
const CONTROL_GAIN: f64 = 4;

/** The mean of some values, with its error. */
class Sample {
  count: f64 = 0;
  mean: f64 = 0;
  private squares: f64 = 0;

  add(value: f64): void {
    const step = value - this.mean;
    this.mean += step / ++this.count;
    this.squares += step * (value - this.mean);
  }

  get variance(): f64 {
    return this.squares / (this.count - 1);
  }

  /** Four standard errors of a large sample, and of a small one as many as Student's law is as unlikely to exceed. */
  get error(): f64 {
    return this.count > 1 ? sqrt(((exp(16 / (this.count - 1)) - 1) * this.squares) / this.count) : Infinity;
  }
}

/**
 * Spherical–radial rules (Genz and Monahan 1999), for a nearly normal density in more dimensions than a product rule can
 * afford. With r the ratio of the density to the mode's normal approximation, the integral is Laplace's times the mean of
 * r(√(2t)·s), where s is uniform on the sphere and t is gamma with shape d/2. A Gauss rule takes the mean over t, and
 * randomly turned rules the one over s, whose scatter gives the error. Each level adds the mean of the difference between
 * two rules in t. That is small, so a few directions are enough for it.
 */
export class SphericalRadial extends ModeRule {
  tolerance: f64 = 0;
  /** The values that one level may take. */
  mostNodes: f64 = 0;
  private sphere: SphereRule;
  /** The present level's pairs of t and weight. They apply to r less `center`, its value at the mode. */
  private radial: Doubles = doubles(2 * MOST_RADII);
  private radii: i32 = 0;
  private values: Doubles = doubles(Size.Batch / 2);
  /** If given, each value counts from what this gives. */
  private control: Polynomial | null = null;
  private center: f64 = 1;
  private ratio: f64 = 1;
  private squaredError: f64 = 0;
  /** The root mean square of a single direction's value, in the last level and in the first. */
  private spread: f64 = 0;
  private firstSpread: f64 = 0;

  constructor(
    private target: Target,
    private nodes: ModeNodes,
    private check: UnseenMass,
    private dimension: i32,
  ) {
    super();
    this.sphere = new SphereRule(dimension);
    this.start = f64(dimension) * LOG_SQRT_2PI;
    this.levels = RADII.length;
  }

  /**
   * Appends a level's Gauss–Laguerre rule. At the mode r is known, and level as well, so the first rule can take a factor
   * t² into its weight function. The later ones take only t, and so put the Hessian to the test.
   */
  private addRadii(level: i32, sign: f64): void {
    const order = RADII[level];
    const half = 0.5 * f64(this.dimension);
    const shape = half + (level === 0 ? 2 : 1);
    const recurrence = new Recurrence(order);
    for (let k = 0; k < order; k++) {
      recurrence.a[k] = f64(2 * k) + shape;
      recurrence.b[k + 1] = sqrt(f64(k + 1) * (f64(k) + shape));
    }
    recurrence.writeRule(order, addressOf(this.radial, 2 * this.radii));
    for (let k = 0; k < order; k++, this.radii++) {
      const t = this.radial[2 * this.radii];
      this.radial[2 * this.radii + 1] *= ((sign * half) / t) * (level === 0 ? (half + 1) / t : 1);
    }
  }

  /** Adds `sign` times the value of each direction from `first` up to `end` to `values`. They must fit one batch. */
  private addDirections(first: i32, end: i32, sign: f64): void {
    const nodes = this.nodes;
    const radial = this.radial;
    for (let index = first; index < end; index++) {
      for (let i = 0; i < 2 * this.radii; i++) {
        const t = radial[i & ~1];
        this.sphere.write(index, i & 1 ? sqrt(2 * t) : -sqrt(2 * t), nodes.z, nodes.mode.first);
        nodes.push(t);
      }
    }
    nodes.evaluate();
    for (let index = first, node = 0; index < end; index++)
      for (let i = 0; i < 2 * this.radii; i++)
        this.values[index - first] += sign * 0.5 * radial[i | 1] * (nodes.terms[node++] - this.center);
  }

  /** Turns the sphere's rule, applies its first `size` directions, and adds the value of each to `directions`. */
  private overSphere(size: i32, directions: Sample): f64 {
    const perBatch = Size.Batch / (2 * this.radii);
    let mean: f64 = 0;
    this.sphere.turn();
    for (let first = 0; first < size; first += perBatch) {
      const end = min(first + perBatch, size);
      this.values.fill(0);
      this.addDirections(first, end, 1);
      if (this.control !== null) {
        this.target.surrogate = this.control;
        this.addDirections(first, end, -1);
        this.target.surrogate = null;
      }
      for (let index = first; index < end; index++) {
        directions.add(this.values[index - first]);
        mean += this.sphere.weightOf(index) * this.values[index - first];
      }
    }
    return mean;
  }

  private accept(mean: f64, error: f64, directions: Sample): void {
    this.ratio += mean;
    this.squaredError += error * error;
    this.spread = max(this.spread, sqrt(directions.variance + directions.mean * directions.mean));
  }

  /**
   * These four add the level's mean over the sphere to `ratio`, with an error of `allowed`, and say whether they could. A
   * later level is often so small that a few directions show it.
   */
  private byFewDirections(allowed: f64): bool {
    const directions = new Sample();
    this.sphere.hasMidpoints = false;
    this.overSphere(FEW_DIRECTIONS, directions);
    if (directions.error <= allowed) this.accept(directions.mean, directions.error, directions);
    return directions.error <= allowed;
  }

  private byTurns(allowed: f64, hasMidpoints: bool, mostNodes: f64): bool {
    const turns = new Sample();
    const directions = new Sample();
    this.sphere.hasMidpoints = hasMidpoints;
    const mostTurns = mostNodes / f64(2 * this.radii * this.sphere.size);
    while (turns.count < mostTurns) {
      turns.add(this.overSphere(this.sphere.size, directions));
      // A simplex does better than as many independent directions, whose error is known much sooner.
      const error = hasMidpoints ? turns.error : min(turns.error, directions.error);
      if (error <= allowed) {
        this.accept(turns.mean, error, directions);
        return true;
      }
      if (turns.count > 1 && !(12 * turns.variance < allowed * allowed * mostTurns)) return false;
    }
    return false;
  }

  private byEitherRule(allowed: f64, mostNodes: f64): bool {
    const ofFourTurns = f64(4 * this.radii * (this.dimension + 1) * (this.dimension + 2));
    return this.byTurns(allowed, false, ofFourTurns) || this.byTurns(allowed, true, mostNodes);
  }

  /** A polynomial through the log-density takes the many turns, and the density's difference from it needs only a few. */
  private byControl(allowed: f64, polynomial: Polynomial): bool {
    polynomial.raiseTo(CONTROL_DEGREE);
    this.target.surrogate = polynomial;
    let isMet = this.byTurns(0.8 * allowed, true, CONTROL_GAIN * this.mostNodes);
    this.target.surrogate = null;
    this.control = polynomial;
    isMet = isMet && this.byEitherRule(0.6 * allowed, this.mostNodes);
    this.control = null;
    return isMet;
  }

  private takeFirstLevel(allowed: f64): bool {
    const polynomialSize = termsOfPolynomial(this.dimension, CONTROL_DEGREE);
    const isWorthwhile = CONTROL_GAIN * TERM_COST * polynomialSize < this.target.costOfValue;
    if (!isWorthwhile || 4 * polynomialSize > this.mostNodes) return this.byEitherRule(allowed, this.mostNodes);
    return (
      this.byEitherRule(allowed, 3 * polynomialSize) ||
      this.byControl(allowed, new Polynomial(this.target, this.nodes.mode))
    );
  }

  estimate(level: i32, _lastDifference: f64): f64 {
    const allowed = (level === 0 ? FIRST_SHARE : LATER_SHARE) * this.tolerance;
    if (level === 0) {
      this.nodes.pushOnAxis(-1, 0);
      this.ratio = this.center = this.nodes.evaluate();
      this.squaredError = 0;
    } else if (this.spread < allowed) {
      // What the last level added in any direction was within the tolerance, and this one would add less.
      this.squaredError += this.spread * this.spread;
      return this.start + log(this.ratio);
    }
    this.radii = 0;
    this.addRadii(level, 1);
    if (level > 0) this.addRadii(level - 1, -1);
    this.spread = 0;
    const hasMany = this.dimension >= 2 * FEW_DIRECTIONS - 2;
    const met =
      level === 0
        ? this.takeFirstLevel(allowed)
        : (hasMany && this.byFewDirections(allowed)) || this.byEitherRule(allowed, this.mostNodes);
    if (level === 0) this.firstSpread = this.spread;
    return met ? this.start + log(this.ratio) : NaN;
  }

  neighbour(): f64 {
    return NaN;
  }

  unseen(largestDifference: f64): f64 {
    return sqrt(this.squaredError) / this.ratio + this.check.beyond(REACH, max(largestDifference, this.firstSpread));
  }
}
