import { copy, Doubles, doubles } from "../arrays";
import { divide, divideByTranspose, factorise } from "./cholesky";
import { Differences } from "./differences";
import { LineSearch } from "./line-search";
import { Mode, Modes } from "./mode";
import { Target } from "./target";
import { WideNewton } from "./wide-newton";

/** The decrement up to which a full step is tried before any line search, unless the start is known to be good. */
const TRUSTED: f64 = 16;
/** The share by which the Hessian may differ from that at the mode, where each step is expensive. */
const STALE: f64 = 1e-5;
/** No width makes up for a log-density so far below the log of the best mode's mass. */
const HOPELESS: f64 = 100;

export enum Outcome {
  /** The density is zero at the start. */
  Impossible,
  /** The path leads to a mode that is already known, or crawls far below one. */
  Futile,
  Converged,
}

/**
 * Local optimisation by Newton's method. With the gradient g and the negated Hessian H, the step is H⁻¹g, and it stops
 * where the Newton decrement gᵀH⁻¹g is below twice the precision (Boyd and Vandenberghe 2004, section 9.5). Where a step
 * gains too little, or the density has kinks, it falls back on line searches that use values alone.
 */
export class Newton {
  readonly lineSearch: LineSearch;
  /** Whether the start is the mode of a cheaper form of the target, from where the convergence is quadratic. */
  startsNear: bool = false;
  private step: Doubles;
  private previous: Doubles;
  private definite: bool = false;
  private differences: Differences | null = null;
  private wide: WideNewton | null = null;

  constructor(private target: Target) {
    this.lineSearch = new LineSearch(target);
    this.step = doubles(target.dimension);
    this.previous = doubles(target.dimension);
    if (!target.hasSlope) this.differences = new Differences(target);
  }

  /** Takes the derivatives at the mode's point, and gives the log-density. */
  private differentiate(mode: Mode): f64 {
    const differences = this.differences;
    return differences ? differences.at(mode.point, mode.first, mode.held) : this.target.differentiate(mode.point);
  }

  @inline
  private derivative(index: i32): f64 {
    const differences = this.differences;
    return differences ? differences.outputs[index] : this.target.slope.output(index);
  }

  /** Writes the Hessian of the last `differentiate`, negated, where the mode's factor goes. */
  private readCurvature(mode: Mode): void {
    const first = this.target.discrete;
    const size = mode.size;
    for (let k = mode.first; k < size; k++) {
      const row = 1 + size - first + (((k - first) * (k - first + 1)) >> 1) - first;
      for (let j = mode.first; j <= k; j++) mode.factor[k * size + j] = -this.derivative(row + j);
    }
  }

  /** Gives a point the normal shape of the curvature there, held to about `width` along one coordinate. */
  fitShape(mode: Mode, coordinate: i32, width: f64): void {
    mode.logDensity = this.differentiate(mode);
    this.readCurvature(mode);
    mode.factor[coordinate * (mode.size + 1)] += 1 / (width * width);
    factorise(mode.factor, mode.size, mode.first);
    mode.regular = true;
    mode.measure();
  }

  /** Factors the Hessian of the last `differentiate` into the mode, sets `step`, and gives twice the gain it promises. */
  private aim(mode: Mode): f64 {
    const first = this.target.discrete;
    const size = mode.size;
    const step = this.step;
    for (let k = 0; k < size; k++) step[k] = k < mode.first ? 0 : this.derivative(1 + k - first);
    this.readCurvature(mode);
    const held = mode.held;
    for (let k = mode.first; k < size && held >= 0; k++)
      mode.factor[max(k, held) * size + min(k, held)] = f64(k === held);
    if (held >= 0) step[held] = 0;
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

  /**
   * Whether the last step has kept the log-density. On a flat top, as of a logistic likelihood on separated data, even
   * a step that the Hessian calls tiny may go over a cliff. A smooth replicate is spared the look.
   */
  private landsSafely(mode: Mode): bool {
    const target = this.target;
    if (!target.isObserved && !target.hasSupportIndicator) return true;
    return target.valueAt(mode.point) > mode.logDensity - 0.1 - 1e-13 * abs(mode.logDensity);
  }

  /** From a near start, the next step changes the Hessian by about the ratio of the last two decrements. */
  private isSettled(decrement: f64, last: f64): bool {
    return this.startsNear && this.target.isExpensive && last < Infinity && decrement < min(STALE * last, 0.1);
  }

  /** Whether the step is too small to change the point. */
  private atResolution(mode: Mode): bool {
    for (let k = mode.first; k < mode.size; k++) if (!(abs(this.step[k]) <= 4e-16 * abs(mode.point[k]))) return false;
    return true;
  }

  /**
   * Optimises from `mode.point` until the log-density can rise by no more than about `precision`.
   * It stops early on the way to one of `known`.
   */
  optimise(mode: Mode, precision: f64, known: Modes | null = null, iterations: i32 = 200): Outcome {
    const target = this.target;
    const isSmooth = target.isSmoothFrom(mode.first);
    mode.logDensity = this.differentiate(mode);
    if (mode.logDensity === -Infinity) return Outcome.Impossible;
    mode.regular = false;
    let lastDecrement = Infinity;
    let stalls = 0;

    for (let iteration = 0; iteration < iterations; iteration++) {
      const decrement = this.aim(mode);
      const start = mode.logDensity;
      const rounding = 1e-15 * abs(start);
      if (this.definite && (decrement < TRUSTED || this.startsNear || this.atResolution(mode))) {
        const stuck = this.atResolution(mode) || (decrement < 1e-6 + rounding && decrement > 0.5 * lastDecrement);
        const arrived = decrement < 2 * precision || stuck || this.isSettled(decrement, lastDecrement);
        this.takeStep(mode);
        mode.regular = true;
        if (known !== null || arrived) mode.measure();
        if (arrived && this.landsSafely(mode)) {
          mode.logDensity += 0.5 * min(decrement, 1);
          return Outcome.Converged;
        }
        if (known !== null && known.indexOf(mode) >= 0) return Outcome.Futile;
        mode.regular = false;
        lastDecrement = decrement;
        mode.logDensity = this.differentiate(mode);
        if (mode.logDensity > start + 0.1 * decrement - 8 * rounding) continue;
        // Rounding hides a small gain, but on a smooth density the next decrement will show it.
        if (isSmooth && decrement < 1e-6 && mode.logDensity > start - 1e-6) continue;
        lastDecrement = Infinity;
        copy(mode.point, this.previous, mode.size);
        mode.logDensity = start;
      }

      const length = decrement < Infinity ? this.lineSearch.advance(mode, this.step) : 0;
      if (length < 1e-3 || mode.logDensity - start < precision || !isSmooth) {
        // A smooth density needs only a nudge off a saddle or a plateau.
        if (isSmooth && ++stalls > 4) break;
        this.lineSearch.optimiseByCoordinate(mode, isSmooth ? max(precision, 0.01) : precision);
      }
      const gain = mode.logDensity - start;
      if (!(gain > precision + rounding) || target.budget < 0) break;
      if (known !== null && iteration > 10 && mode.logDensity + 50 * gain < known.leader().logMass - HOPELESS)
        return Outcome.Futile;
      mode.logDensity = this.differentiate(mode);
    }

    if (known !== null && mode.logDensity < known.leader().logMass - HOPELESS) return Outcome.Futile;
    if (!this.definite) this.useAxes(mode);
    this.lineSearch.calibrate(mode);
    if (mode.held < 0 && target.hasKinkedRidgeFrom(mode.first)) {
      if (this.wide === null) this.wide = new WideNewton(target, this.lineSearch);
      (this.wide as WideNewton).run(mode);
    }
    return Outcome.Converged;
  }

  /** Discards the directions of a Hessian that describes no peak. */
  private useAxes(mode: Mode): void {
    for (let k = mode.first; k < mode.size; k++) {
      for (let j = mode.first; j <= k; j++) mode.factor[k * mode.size + j] = j === k ? 1 : 0;
    }
  }
}
