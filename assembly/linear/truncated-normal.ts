import { Recurrence } from "../math/gauss";
import { exp, logNormalCdf, logNormalMass } from "../math/scalar";

/** The law is followed until its log-density has fallen by this. */
const FALL: f64 = 30;
const ORDER: i32 = 48;
/** The Gauss–Legendre rule on (−1, 1), as pairs of node and weight. Filled on first use. */
const RULE: usize = memory.data(16 * ORDER, 16);
const QUANTILE_BITS: i32 = 52;

function legendreRule(): usize {
  if (load<f64>(RULE) !== 0) return RULE;
  const recurrence = new Recurrence(ORDER);
  for (let k = 1; k <= ORDER; k++) recurrence.b[k] = f64(k) / sqrt(f64(4 * k * k - 1));
  recurrence.writeRule(ORDER, RULE);
  return RULE;
}

/**
 * A normal law confined to an interval. Its moments come from a rule, since their closed forms cancel in a far tail and on
 * a short interval. Distances count from the mode, in standard deviations of the whole normal law.
 */
export class TruncatedNormal {
  mean: f64 = 0;
  standardDeviation: f64 = 0;
  private mode: f64 = 0;
  private sharpness: f64 = 1;
  /** The distance of the mode from the center of the whole law, and the ends of the part that has mass. */
  private offset: f64 = 0;
  private first: f64 = 0;
  private last: f64 = 0;

  /** `sharpness` is one over the standard deviation of the whole law. */
  set(center: f64, sharpness: f64, lower: f64, upper: f64): void {
    const mode = max(lower, min(center, upper));
    const offset = mode === center ? 0 : (mode - center) * sharpness;
    const reach = (2 * FALL) / (sqrt(offset * offset + 2 * FALL) + abs(offset));
    this.mode = mode;
    this.sharpness = sharpness;
    this.offset = offset;
    this.first = lower < mode ? max((lower - mode) * sharpness, -reach) : 0;
    this.last = upper > mode ? min((upper - mode) * sharpness, reach) : 0;
    this.findMoments();
  }

  private findMoments(): void {
    const middle = 0.5 * (this.first + this.last);
    const radius = 0.5 * (this.last - this.first);
    let mass: f64 = 0;
    let sum: f64 = 0;
    let squares: f64 = 0;
    for (let at = legendreRule(); at < RULE + 16 * ORDER; at += 16) {
      const node = load<f64>(at);
      const distance = middle + radius * node;
      const weight = load<f64>(at, 8) * (radius > 0 ? exp(-distance * (0.5 * distance + this.offset)) : 1);
      mass += weight;
      sum += weight * node;
      squares += weight * node * node;
    }
    const meanNode = sum / mass;
    this.mean = this.mode + (middle + radius * meanNode) / this.sharpness;
    this.standardDeviation = (radius * sqrt(squares / mass - meanNode * meanNode)) / this.sharpness;
  }

  private logMassBelow(distance: f64): f64 {
    return logNormalMass(this.offset + this.first, this.offset + distance, distance - this.first);
  }

  /** The quantile at the probability that a standard normal has below z, by bisection. */
  quantileAtScore(z: f64): f64 {
    const wanted = logNormalCdf(z) + this.logMassBelow(this.last);
    let below = this.first;
    let above = this.last;
    for (let bit = 0; bit < QUANTILE_BITS; bit++) {
      const middle = 0.5 * (below + above);
      if (this.logMassBelow(middle) < wanted) below = middle;
      else above = middle;
    }
    return this.mode + (0.5 * (below + above)) / this.sharpness;
  }
}
