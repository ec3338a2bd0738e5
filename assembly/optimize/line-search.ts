import { Doubles, doubles, indexOfLargest } from "../arrays";
import { Mode } from "./mode";
import { Target } from "./target";

const TRIALS: i32 = 8;
/** A line's maximum is found to this share of what the line has gained. More can wait until the gains are small. */
const ROUGHNESS: f64 = 0.05;
/** A peak that is this much narrower than its Hessian says has its curvature from kinks, if there are any. */
const KINKED_WIDTH: f64 = 0.2;

/** Looks along straight lines with values alone, for where derivatives mislead: kinks, edges, flat tops. */
export class LineSearch {
  private trial: Doubles;
  private direction: Doubles;
  private lengths: Doubles = doubles(TRIALS);

  constructor(private target: Target) {
    this.trial = doubles(target.dimension);
    this.direction = doubles(target.dimension);
  }

  /** Evaluates point + length·direction for the first `count` of `lengths`, and gives the index of the best. */
  private evaluate(mode: Mode, direction: Doubles, count: i32): i32 {
    const target = this.target;
    for (let i = 0; i < count; i++) {
      for (let k = 0; k < mode.size; k++) this.trial[k] = mode.point[k] + this.lengths[i] * direction[k];
      target.place(i, this.trial);
    }
    target.evaluate(count);
    return indexOfLargest(target.values, count);
  }

  private evaluateGeometric(mode: Mode, direction: Doubles, first: f64, ratio: f64, count: i32): i32 {
    this.lengths[0] = first;
    for (let i = 1; i < count; i++) this.lengths[i] = this.lengths[i - 1] * ratio;
    return this.evaluate(mode, direction, count);
  }

  private move(mode: Mode, direction: Doubles, length: f64, logDensity: f64): void {
    for (let k = 0; k < mode.size; k++) mode.point[k] += length * direction[k];
    mode.logDensity = logDensity;
  }

  /** Moves the mode by the best of some multiples of `direction`, and gives that multiple: 0 if none is uphill. */
  advance(mode: Mode, direction: Doubles): f64 {
    const values = this.target.values;
    let best = this.evaluateGeometric(mode, direction, 0.25, 2, 4);
    let logDensity = values[best];
    let length = this.lengths[best];
    while (best === 3 && logDensity > mode.logDensity && length < 1e100) {
      best = this.evaluateGeometric(mode, direction, 2 * length, 2, 4);
      if (!(values[best] > logDensity)) break;
      logDensity = values[best];
      length = this.lengths[best];
    }
    for (let top = 0.0625; !(logDensity > mode.logDensity) && top > 1e-40; top = this.lengths[TRIALS - 1] / 4) {
      best = this.evaluateGeometric(mode, direction, top, 0.25, TRIALS);
      logDensity = values[best];
      length = this.lengths[best];
      if (abs(values[TRIALS - 1] - mode.logDensity) < 1e-9) break;
    }
    if (!(logDensity > mode.logDensity)) return 0;
    this.move(mode, direction, length, logDensity);
    return length;
  }

  /** Closes in on the maximum within `reach` times `direction`, until the values there differ by under `precision`. */
  private refine(mode: Mode, direction: Doubles, reach: f64, precision: f64): void {
    const values = this.target.values;
    for (let round = 0; round < 30; round++) {
      for (let i = 0; i < TRIALS; i++) this.lengths[i] = (reach * f64(i < TRIALS / 2 ? i - 4 : i - 3)) / 4;
      const best = this.evaluate(mode, direction, TRIALS);
      if (values[best] > mode.logDensity) this.move(mode, direction, this.lengths[best], values[best]);
      if (mode.logDensity - min(values[0], values[TRIALS - 1]) < 4 * precision) return;
      // Beside a jump, one side never comes near. But at an edge of the support, a level density may still rise to a pole.
      if (this.target.hasFiniteJumps && mode.logDensity - max(values[0], values[TRIALS - 1]) < precision) return;
      reach /= 4;
    }
  }

  /** Optimises along each coordinate in turn. */
  optimiseByCoordinate(mode: Mode, precision: f64): void {
    const direction = this.direction;
    for (let k = mode.first; k < mode.size; k++) {
      if (k === mode.held) continue;
      for (let j = 0; j < mode.size; j++) direction[j] = 0;
      const sd = mode.conditionalSd(k);
      direction[k] = sd > 0 && sd < 1e20 ? sd : 1;
      const before = mode.logDensity;
      let length = this.advance(mode, direction);
      if (length === 0) {
        direction[k] = -direction[k];
        length = this.advance(mode, direction);
      }
      if (length > 0) this.refine(mode, direction, 3 * length, max(precision, ROUGHNESS * (mode.logDensity - before)));
    }
  }

  /** The multiple of `direction`, to within a factor √2, at which the log-density has fallen by 2. */
  private reach(mode: Mode, direction: Doubles, sign: f64): f64 {
    const values = this.target.values;
    let inside: f64 = 0;
    let outside: f64 = Infinity;
    let first: f64 = 0.5;
    for (let round = 0; round < 40 && outside > 1.5 * inside; round++) {
      this.evaluateGeometric(
        mode,
        direction,
        sign * first,
        round === 0 || outside <= 16 * inside ? Math.SQRT2 : 16,
        TRIALS,
      );
      for (let i = 0; i < TRIALS; i++) {
        const length = abs(this.lengths[i]);
        if (length >= outside) break;
        if (values[i] > mode.logDensity - 2) inside = length;
        else outside = length;
      }
      first = inside === 0 ? outside / 4294967296 : inside * (outside <= 16 * inside ? Math.SQRT2 : 16);
    }
    return inside;
  }

  /** Rescales the mode's axes to the scales that the density really has. */
  calibrate(mode: Mode): void {
    const direction = this.direction;
    for (let k = mode.size - 1; k >= mode.first; k--) {
      if (k === mode.held) continue;
      mode.axis(k, direction);
      const up = this.reach(mode, direction, 1);
      const down = this.reach(mode, direction, -1);
      // Both sides have a say in the scale, unless one is an edge.
      const width = max(sqrt(up * down), 0.25 * max(up, down)) / 1.7;
      if (!(width > 0 && width < Infinity)) continue;
      // Curvature that kinks hold adds to the diagonal alone. The ridge then leans less, which the earlier axes must follow.
      const isOfKinks = width < KINKED_WIDTH && !this.target.isSmoothFrom(k) && !this.target.hasSupportIndicator;
      for (let j = mode.first; j <= k; j++) mode.factor[k * mode.size + j] /= isOfKinks && j < k ? 1 / width : width;
    }
    mode.measure();
  }
}
