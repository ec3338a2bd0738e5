import { addressOf, Doubles, doubles } from "../arrays";
import { LOG_SQRT_2PI } from "../math/gamma";
import { Recurrence } from "../math/gauss";
import { exp, log } from "../math/scalar";
import { ModeNodes } from "./nodes";

export const HIGHEST_AT_EDGE: i32 = 16;
/** The log of the distance that stands for the end itself. */
const LOG_NEAREST: f64 = -32;
/** The weight is sampled at y = exp(t − e⁻ᵗ) on a lattice in t. The rules converge to the sum of the density over it. */
const SAMPLES: i32 = 86;
const SPACING: f64 = 0.09;
const FIRST: f64 = -3.4;

/**
 * A density that is still positive where a range ends, as a tail is at its cut, has a skewed peak in the log of the
 * distance from there. In the distance y itself, counted so that this peak is at 1, it is nearly a normal density cut off
 * at 0. This gives the Gauss–Radau rules of that weight. Their node at 0 shows whether the density is smooth up to the end.
 */
export class Edge {
  /** The weight is exp(−(1 − bend)·y − bend·y²/2). */
  private bend: f64 = 0;
  private mass: f64 = 0;
  private moment: f64 = 0;
  /** Stieltjes's procedure for y times the weight: the places, and the last two polynomials times the root of that. */
  private places: Doubles = doubles(SAMPLES);
  private current: Doubles = doubles(SAMPLES);
  private before: Doubles = doubles(SAMPLES);
  private degree: i32 = 0;
  private recurrence: Recurrence = new Recurrence(HIGHEST_AT_EDGE);
  private rule: Doubles = doubles(2 * HIGHEST_AT_EDGE);

  constructor(private nodes: ModeNodes) {}

  private logWeight(y: f64): f64 {
    return -y * (1 - this.bend + 0.5 * this.bend * y);
  }

  /** Whether the density of `nodes.mode` runs into an end along some coordinate. If so, the nodes are set to count from there. */
  isFound(): bool {
    const mode = this.nodes.mode;
    for (let k = mode.first; k < mode.size; k++) if (mode.mayBeEdge(k) && this.fits(k)) return true;
    return false;
  }

  private fits(coordinate: i32): bool {
    const nodes = this.nodes;
    const mode = nodes.mode;
    const sd = mode.conditionalSd(coordinate);
    this.bend = max(1 / (sd * sd) - 1, 0);
    nodes.edge = coordinate;
    for (let side = -1; side <= 1; side += 2) {
      nodes.side = f64(side);
      nodes.pushOnAxis(coordinate, exp(LOG_NEAREST));
      if (!(abs(log(nodes.evaluate()) - LOG_NEAREST + this.logWeight(1)) < 1)) continue;
      this.sample();
      return true;
    }
    nodes.edge = -1;
    return false;
  }

  /** The distance at which the weight has fallen as far as a normal density has eight standard deviations out. */
  get farthest(): f64 {
    const slope = 1 - this.bend;
    return 72 / (slope + sqrt(slope * slope + 72 * this.bend));
  }

  /** By how much the log of the weight's mass exceeds Laplace's approximation of it. */
  get logExcess(): f64 {
    return log(this.mass / this.nodes.mode.conditionalSd(this.nodes.edge)) - this.logWeight(1) - LOG_SQRT_2PI;
  }

  private sample(): void {
    const current = this.current;
    const shrink = exp(-SPACING);
    this.mass = 0;
    this.moment = 0;
    this.degree = 0;
    for (let i = 0, fall = exp(-FIRST); i < SAMPLES; i++, fall *= shrink) {
      const y = exp(FIRST + SPACING * f64(i) - fall);
      const mass = SPACING * y * (1 + fall) * exp(this.logWeight(y));
      this.places[i] = y;
      this.before[i] = 0;
      current[i] = y * mass;
      this.mass += mass;
      this.moment += current[i];
    }
    for (let i = 0; i < SAMPLES; i++) current[i] = sqrt(current[i] / this.moment);
  }

  private raiseDegree(): void {
    const current = this.current;
    const next = this.before;
    const b = this.recurrence.b[this.degree];
    let a: f64 = 0;
    let squares: f64 = 0;
    for (let i = 0; i < SAMPLES; i++) a += this.places[i] * current[i] * current[i];
    for (let i = 0; i < SAMPLES; i++) {
      next[i] = (this.places[i] - a) * current[i] - b * next[i];
      squares += next[i] * next[i];
    }
    const shrink = 1 / sqrt(squares);
    for (let i = 0; i < SAMPLES; i++) next[i] *= shrink;
    this.recurrence.a[this.degree++] = a;
    this.recurrence.b[this.degree] = sqrt(squares);
    this.before = current;
    this.current = next;
  }

  /** Pairs of a distance and the log of what the density in the coordinate counts for there. Valid until the next call. */
  ruleOf(order: i32): usize {
    const rule = this.rule;
    const sd = this.nodes.mode.conditionalSd(this.nodes.edge);
    while (this.degree < order - 1) this.raiseDegree();
    this.recurrence.writeRule(order - 1, addressOf(rule, 2));
    rule[0] = exp(LOG_NEAREST);
    rule[1] = this.mass;
    for (let i = 2; i < 2 * order; i += 2) {
      rule[i + 1] *= this.moment / rule[i];
      rule[1] -= rule[i + 1];
    }
    for (let i = 0; i < 2 * order; i += 2) rule[i + 1] = log(rule[i + 1] / (rule[i] * sd)) - this.logWeight(rule[i]);
    return addressOf(rule);
  }
}
