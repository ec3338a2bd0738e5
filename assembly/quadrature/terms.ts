import { copy, Doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Mode } from "../optimize/mode";
import { Target } from "../optimize/target";
import { ContinuousIntegral } from "./continuous";
import { Status } from "./method";

/**
 * The terms of a sum over a target's discrete coordinates. Each is the integral over the continuous ones, given
 * `point`.
 */
export class Terms {
  readonly continuous: ContinuousIntegral;
  readonly point: Doubles;
  /** The highest mode of all terms so far. */
  readonly globalMode: Mode;
  status: Status = Status.Done;
  /** A term with no continuous coordinates. */
  private term: Mode;

  constructor(readonly target: Target) {
    const continuous = new ContinuousIntegral(target);
    this.continuous = continuous;
    this.point = continuous.search.point;
    this.globalMode = new Mode(target.dimension);
    this.term = new Mode(target.dimension);
  }

  noteValue(logDensity: f64): void {
    const monitor = this.target.monitor;
    const term = this.term;
    if (!(logDensity > (monitor === null ? this.globalMode.logDensity : -Infinity))) return;
    term.logDensity = logDensity;
    term.first = this.target.dimension;
    copy(term.point, this.point, this.target.dimension);
    if (monitor !== null) monitor.arrive(term);
    if (logDensity > this.globalMode.logDensity) this.globalMode.assign(term);
  }

  integrateContinuous(tolerance: f64, logSlack: f64, result: Estimate): void {
    const continuous = this.continuous;
    const modes = continuous.search.modes;
    continuous.integrate(tolerance, logSlack, result);
    if (continuous.status !== Status.Done) this.status = continuous.status;
    for (let i = 0; i < modes.count; i++)
      if (modes.at(i).logDensity > this.globalMode.logDensity) this.globalMode.assign(modes.at(i));
  }
}
