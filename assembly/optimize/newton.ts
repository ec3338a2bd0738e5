import { copy, Doubles, doubles } from "../arrays";
import { divide, divideByTranspose, factorise } from "./cholesky";
import { Mode, Modes } from "./mode";
import { Probe } from "./probe";
import { Target } from "./target";

export enum Climb {
  /** The density is zero at the start. */
  Impossible,
  /** The path leads to a mode that is already known, or crawls far below one. */
  Futile,
  Arrived,
}

/** Newton's method with a line search, which falls back on `Probe` where the density is not smooth. */
export class Newton {
  readonly probe: Probe;
  private step: Doubles;
  private previous: Doubles;
  private definite: bool = false;

  constructor(private target: Target) {
    this.probe = new Probe(target);
    this.step = doubles(target.dimension);
    this.previous = doubles(target.dimension);
  }

  /** Factors the Hessian of the last `differentiate` into the mode, sets `step`, and gives twice the gain it promises. */
  private aim(mode: Mode): f64 {
    const slope = this.target.slope;
    const first = this.target.discrete;
    const size = mode.size;
    const step = this.step;
    for (let k = 0; k < size; k++) step[k] = k < mode.first ? 0 : slope.output(1 + k - first);
    for (let k = mode.first; k < size; k++) {
      const row = 1 + size - first + (((k - first) * (k - first + 1)) >> 1) - first;
      for (let j = mode.first; j <= k; j++) mode.factor[k * size + j] = -slope.output(row + j);
    }
    this.definite = factorise(mode.factor, size, mode.first);
    divideByTranspose(mode.factor, size, mode.first, step);
    let decrement: f64 = 0;
    for (let k = mode.first; k < size; k++) decrement += step[k] * step[k];
    divide(mode.factor, size, mode.first, step);
    return decrement;
  }

  private takeStep(mode: Mode): void {
    copy(this.previous, mode.point, mode.size);
    for (let k = mode.first; k < mode.size; k++) mode.point[k] += this.step[k];
  }

  /** Whether the step is too small to change the point. */
  private atResolution(mode: Mode): bool {
    for (let k = mode.first; k < mode.size; k++) if (!(abs(this.step[k]) <= 4e-16 * abs(mode.point[k]))) return false;
    return true;
  }

  /**
   * Climbs from `mode.point` until the log-density can rise by no more than about `precision`.
   * It stops early on the way to one of `known`.
   */
  climb(mode: Mode, precision: f64, known: Modes | null = null, iterations: i32 = 200): Climb {
    const target = this.target;
    mode.height = target.differentiate(mode.point);
    if (mode.height === -Infinity) return Climb.Impossible;
    mode.regular = false;
    let lastDecrement = Infinity;
    let stalls = 0;

    for (let iteration = 0; iteration < iterations; iteration++) {
      const decrement = this.aim(mode);
      const start = mode.height;
      const rounding = 1e-15 * abs(start);
      if (this.definite && (decrement < 16 || this.atResolution(mode))) {
        const stuck = this.atResolution(mode) || (decrement < 1e-6 + rounding && decrement > 0.5 * lastDecrement);
        // The last step is taken unseen, so where it could cross an edge it must be tiny.
        const arrived = decrement < 2 * (target.guarded ? min(precision, 1e-12) : precision) || stuck;
        this.takeStep(mode);
        mode.regular = true;
        if (known !== null || arrived) mode.measure();
        if (arrived) {
          mode.height += 0.5 * min(decrement, 1);
          return Climb.Arrived;
        }
        if (known !== null && known.indexOf(mode) >= 0) return Climb.Futile;
        mode.regular = false;
        lastDecrement = decrement;
        mode.height = target.differentiate(mode.point);
        if (mode.height > start + 0.1 * decrement - 8 * rounding) continue;
        // Rounding hides a small gain, but on a smooth density the next decrement will show it.
        if (target.smooth && decrement < 1e-6 && mode.height > start - 1e-6) continue;
        copy(mode.point, this.previous, mode.size);
        mode.height = start;
      }

      const length = decrement < Infinity ? this.probe.advance(mode, this.step) : 0;
      if (length < 1e-3 || mode.height - start < precision || !target.smooth) {
        // A smooth density needs only a nudge off a saddle or a plateau.
        if (target.smooth && ++stalls > 4) break;
        this.probe.climbAxes(mode, target.smooth ? max(precision, 0.01) : precision);
      }
      const gain = mode.height - start;
      if (!(gain > precision + rounding) || target.budget < 0) break;
      if (known !== null && iteration > 10 && mode.height + 50 * gain < known.bar() - 100) return Climb.Futile;
      mode.height = target.differentiate(mode.point);
    }

    if (!this.definite) this.useAxes(mode);
    this.probe.calibrate(mode);
    return Climb.Arrived;
  }

  /** Discards the directions of a Hessian that describes no peak. */
  private useAxes(mode: Mode): void {
    for (let k = mode.first; k < mode.size; k++) {
      for (let j = mode.first; j <= k; j++) mode.factor[k * mode.size + j] = j === k ? 1 : 0;
    }
  }
}
