import { addressOf, Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { LOG_SQRT_2PI } from "../math/gamma";
import { Recurrence } from "../math/gauss";
import { exp, log } from "../math/scalar";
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
  private center: f64 = 1;
  private ratio: f64 = 1;
  private squaredError: f64 = 0;
  /** The root mean square of a single direction's value, in the last level and in the first. */
  private spread: f64 = 0;
  private firstSpread: f64 = 0;

  constructor(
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

  /** Applies the rule on the sphere in a new orientation, and adds the value of each direction to `directions`. */
  private overSphere(directions: Sample): f64 {
    const nodes = this.nodes;
    const sphere = this.sphere;
    const radial = this.radial;
    const perBatch = Size.Batch / (2 * this.radii);
    let mean: f64 = 0;
    sphere.turn();
    for (let first = 0; first < sphere.size; first += perBatch) {
      const end = min(first + perBatch, sphere.size);
      for (let index = first; index < end; index++) {
        for (let i = 0; i < 2 * this.radii; i++) {
          const t = radial[i & ~1];
          sphere.write(index, i & 1 ? sqrt(2 * t) : -sqrt(2 * t), nodes.z, nodes.mode.first);
          nodes.push(t);
        }
      }
      nodes.evaluate();
      for (let index = first, node = 0; index < end; index++) {
        let value: f64 = 0;
        for (let i = 0; i < 2 * this.radii; i++) value += 0.5 * radial[i | 1] * (nodes.terms[node++] - this.center);
        directions.add(value);
        mean += sphere.weightOf(index) * value;
      }
    }
    return mean;
  }

  /** Adds the level's mean over the sphere to `ratio`, unless an error of `allowed` would take over `mostNodes` values. */
  private average(allowed: f64, hasMidpoints: bool, mostNodes: f64): bool {
    const turns = new Sample();
    const directions = new Sample();
    this.sphere.hasMidpoints = hasMidpoints;
    const mostTurns = mostNodes / f64(2 * this.radii * this.sphere.size);
    while (turns.count < mostTurns) {
      turns.add(this.overSphere(directions));
      // A simplex does better than as many independent directions, whose error is known much sooner.
      const error = hasMidpoints ? turns.error : min(turns.error, directions.error);
      if (error <= allowed) {
        this.ratio += turns.mean;
        this.squaredError += error * error;
        this.spread = sqrt(directions.variance + directions.mean * directions.mean);
        return true;
      }
      if (turns.count > 1 && !(12 * turns.variance < allowed * allowed * mostTurns)) return false;
    }
    return false;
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
    const ofFourTurns = f64(4 * this.radii * (this.dimension + 1) * (this.dimension + 2));
    const met = this.average(allowed, false, ofFourTurns) || this.average(allowed, true, this.mostNodes);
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
