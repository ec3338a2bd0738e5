import { Doubles, doubles } from "../arrays";
import { Mode } from "./mode";
import { Target } from "./target";

const RUNGS: i32 = 8;

/** Looks along straight lines with values alone, for where derivatives mislead: kinks, edges, flat tops. */
export class Probe {
  private trial: Doubles;
  private direction: Doubles;
  private lengths: Doubles = doubles(RUNGS);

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
    let best = 0;
    for (let i = 1; i < count; i++) if (target.values[i] > target.values[best]) best = i;
    return best;
  }

  private ladder(mode: Mode, direction: Doubles, first: f64, ratio: f64, count: i32): i32 {
    this.lengths[0] = first;
    for (let i = 1; i < count; i++) this.lengths[i] = this.lengths[i - 1] * ratio;
    return this.evaluate(mode, direction, count);
  }

  private move(mode: Mode, direction: Doubles, length: f64, height: f64): void {
    for (let k = 0; k < mode.size; k++) mode.point[k] += length * direction[k];
    mode.height = height;
  }

  /** Moves the mode by the best of some multiples of `direction`, and gives that multiple: 0 if none is uphill. */
  advance(mode: Mode, direction: Doubles): f64 {
    const values = this.target.values;
    let best = this.ladder(mode, direction, 0.25, 2, 4);
    let height = values[best];
    let length = this.lengths[best];
    while (best === 3 && height > mode.height && length < 1e100) {
      best = this.ladder(mode, direction, 2 * length, 2, 4);
      if (!(values[best] > height)) break;
      height = values[best];
      length = this.lengths[best];
    }
    for (let top = 0.0625; !(height > mode.height) && top > 1e-40; top = this.lengths[RUNGS - 1] / 4) {
      best = this.ladder(mode, direction, top, 0.25, RUNGS);
      height = values[best];
      length = this.lengths[best];
      if (abs(values[RUNGS - 1] - mode.height) < 1e-9) break;
    }
    if (!(height > mode.height)) return 0;
    this.move(mode, direction, length, height);
    return length;
  }

  /** Closes in on the top within `reach` times `direction`, until the values there differ by under `precision`. */
  private refine(mode: Mode, direction: Doubles, reach: f64, precision: f64): void {
    const values = this.target.values;
    for (let round = 0; round < 30; round++) {
      for (let i = 0; i < RUNGS; i++) this.lengths[i] = (reach * f64(i < RUNGS / 2 ? i - 4 : i - 3)) / 4;
      const best = this.evaluate(mode, direction, RUNGS);
      if (values[best] > mode.height) this.move(mode, direction, this.lengths[best], values[best]);
      if (mode.height - min(values[0], values[RUNGS - 1]) < 4 * precision) return;
      reach /= 4;
    }
  }

  /** Climbs along each coordinate in turn. */
  climbAxes(mode: Mode, precision: f64): void {
    const direction = this.direction;
    for (let k = mode.first; k < mode.size; k++) {
      if (k === mode.held) continue;
      for (let j = 0; j < mode.size; j++) direction[j] = 0;
      const spread = mode.spread(k);
      direction[k] = spread > 0 && spread < 1e20 ? spread : 1;
      let length = this.advance(mode, direction);
      if (length === 0) {
        direction[k] = -direction[k];
        length = this.advance(mode, direction);
      }
      if (length > 0) this.refine(mode, direction, 3 * length, precision);
    }
  }

  /** The multiple of `direction`, to within a factor √2, at which the log-density has fallen by 2. */
  private reach(mode: Mode, direction: Doubles, sign: f64): f64 {
    const values = this.target.values;
    let inside: f64 = 0;
    let outside: f64 = Infinity;
    let first: f64 = 0.5;
    for (let round = 0; round < 40 && outside > 1.5 * inside; round++) {
      this.ladder(mode, direction, sign * first, round === 0 || outside <= 16 * inside ? Math.SQRT2 : 16, RUNGS);
      for (let i = 0; i < RUNGS; i++) {
        const length = abs(this.lengths[i]);
        if (length >= outside) break;
        if (values[i] > mode.height - 2) inside = length;
        else outside = length;
      }
      first = inside === 0 ? outside / 4294967296 : inside * (outside <= 16 * inside ? Math.SQRT2 : 16);
    }
    return inside;
  }

  /** Rescales the mode's axes to the widths that the density really has. */
  calibrate(mode: Mode): void {
    const direction = this.direction;
    for (let k = mode.first; k < mode.size; k++) {
      if (k === mode.held) continue;
      mode.axis(k, direction);
      const up = this.reach(mode, direction, 1);
      const down = this.reach(mode, direction, -1);
      // Both sides have a say in the width, unless one is an edge.
      const width = max(sqrt(up * down), 0.25 * max(up, down)) / 1.7;
      if (!(width > 0 && width < Infinity)) continue;
      for (let j = mode.first; j <= k; j++) mode.factor[k * mode.size + j] /= width;
    }
    mode.measure();
  }
}
