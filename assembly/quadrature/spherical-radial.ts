import { Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { LOG_SQRT_2PI } from "../math/gamma";
import { exp, log } from "../math/scalar";
import { TERM_COST, termsOfPolynomial } from "../optimize/horner";
import { Polynomial } from "../optimize/polynomial";
import { Target } from "../optimize/target";
import { ModeRule } from "./convergence";
import { Edge } from "./edge";
import { ModeNodes } from "./nodes";
import { Radii } from "./radii";
import { SphereRule } from "./sphere";
import { UnseenMass } from "./unseen";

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
 * two rules in t. That is small, so a few directions are enough for it. Along an edge, its own rules serve (edge.ts).
 */
export class SphericalRadial extends ModeRule {
  private tolerance: f64 = 0;
  /** The values that one level may take. */
  private mostNodes: f64 = 0;
  /** That of the spheres, which leave out the coordinate of an edge. */
  private dimension: i32;
  private sphere: SphereRule;
  private radii: Radii;
  private values: Doubles = doubles(Size.Batch / 2);
  /** If given, each value counts from what this gives. */
  private control: Polynomial | null = null;
  /** The integral over that of the mode's normal approximation, whose log is `logNormal`. */
  private ratio: f64 = 1;
  private logNormal: f64;
  private squaredError: f64 = 0;
  /** The root mean square of a single direction's value, in the last level and in the first. */
  private spread: f64 = 0;
  private firstSpread: f64 = 0;

  constructor(
    private target: Target,
    private nodes: ModeNodes,
    private check: UnseenMass,
    dimension: i32,
    private edge: Edge | null,
  ) {
    super();
    const across = dimension - i32(edge !== null);
    this.dimension = across;
    this.sphere = new SphereRule(across);
    this.radii = new Radii(nodes, across, edge);
    this.logNormal = f64(dimension) * LOG_SQRT_2PI;
    this.levels = this.radii.levels;
  }

  prepare(tolerance: f64, mostNodes: f64): void {
    const edge = this.edge;
    this.tolerance = tolerance;
    this.mostNodes = mostNodes;
    this.start = this.logNormal + (edge ? edge.logExcess : 0);
  }

  private push(direction: i32, radius: i32, sign: f64): void {
    const nodes = this.nodes;
    const first = nodes.mode.first;
    const t = this.radii.rule[2 * radius];
    this.sphere.write(direction, sign * sqrt(2 * t), nodes.z, first);
    if (nodes.edge >= 0) {
      nodes.z[nodes.mode.size - 1] = nodes.z[nodes.edge];
      nodes.z[nodes.edge] = this.radii.distances[radius];
    }
    nodes.push(t + this.radii.logWeights[radius]);
  }

  /** Adds `sign` times the value of each direction from `first` up to `end` to `values`. They must fit one batch. */
  private addDirections(first: i32, end: i32, sign: f64): void {
    const terms = this.nodes.terms;
    const radii = this.radii;
    for (let index = first; index < end; index++)
      for (let i = 0; i < 2 * radii.count; i++) this.push(index, i >> 1, i & 1 ? 1 : -1);
    this.nodes.evaluate();
    for (let index = first, node = 0; index < end; index++)
      for (let i = 0; i < 2 * radii.count; i++)
        this.values[index - first] += sign * 0.5 * radii.rule[i | 1] * (terms[node++] - radii.centers[i >> 1]);
  }

  /** Turns the sphere's rule, applies its first `size` directions, and adds the value of each to `directions`. */
  private overSphere(size: i32, directions: Sample): f64 {
    const perBatch = Size.Batch / (2 * this.radii.count);
    let mean: f64 = 0;
    this.sphere.turn();
    for (let first = 0; first < size; first += perBatch) {
      const end = min(first + perBatch, size);
      this.values.fill(0);
      this.addDirections(first, end, 1);
      if (this.control !== null) {
        const outer = this.target.surrogate;
        this.target.surrogate = this.control;
        this.addDirections(first, end, -1);
        this.target.surrogate = outer;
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
    const mostTurns = mostNodes / f64(2 * this.radii.count * this.sphere.size);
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
    const ofFourTurns = f64(4 * this.radii.count * (this.dimension + 1) * (this.dimension + 2));
    return this.byTurns(allowed, false, ofFourTurns) || this.byTurns(allowed, true, mostNodes);
  }

  /** A polynomial through the log-density takes the many turns, and the density's difference from it needs only a few. */
  private byControl(allowed: f64, polynomial: Polynomial): bool {
    const outer = this.target.surrogate;
    polynomial.raiseTo(CONTROL_DEGREE);
    this.target.surrogate = polynomial;
    let isMet = this.byTurns(0.8 * allowed, true, CONTROL_GAIN * this.mostNodes);
    this.target.surrogate = outer;
    this.control = polynomial;
    isMet = isMet && this.byEitherRule(0.6 * allowed, this.mostNodes);
    this.control = null;
    return isMet;
  }

  private takeFirstLevel(allowed: f64): bool {
    const polynomialSize = termsOfPolynomial(this.dimension, CONTROL_DEGREE);
    const isWorthwhile = this.edge === null && CONTROL_GAIN * TERM_COST * polynomialSize < this.target.costOfValue;
    if (!isWorthwhile || 4 * polynomialSize > this.mostNodes) return this.byEitherRule(allowed, this.mostNodes);
    return (
      this.byEitherRule(allowed, 3 * polynomialSize) ||
      this.byControl(allowed, new Polynomial(this.target, this.nodes.mode))
    );
  }

  estimate(level: i32, _lastDifference: f64): f64 {
    const allowed = (level === 0 ? FIRST_SHARE : LATER_SHARE) * this.tolerance;
    if (level === 0) {
      this.ratio = this.squaredError = 0;
    } else if (this.spread < allowed) {
      // What the last level added in any direction was within the tolerance, and this one would add less.
      this.squaredError += this.spread * this.spread;
      return this.logNormal + log(this.ratio);
    }
    const expected = level === 0 ? exp(this.start - this.logNormal) : 0;
    this.radii.setLevel(level);
    this.ratio += this.radii.central;
    this.spread = this.edge === null ? 0 : abs(this.radii.central - expected);
    const hasMany = this.dimension >= 2 * FEW_DIRECTIONS - 2;
    const met =
      level === 0
        ? this.takeFirstLevel(allowed)
        : (hasMany && this.byFewDirections(allowed)) || this.byEitherRule(allowed, this.mostNodes);
    if (level === 0) this.firstSpread = this.spread;
    return met ? this.logNormal + log(this.ratio) : NaN;
  }

  neighbour(): f64 {
    return NaN;
  }

  unseen(largestDifference: f64): f64 {
    return sqrt(this.squaredError) / this.ratio + this.check.beyond(REACH, max(largestDifference, this.firstSpread));
  }
}
