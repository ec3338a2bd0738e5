// Checks the error of a summary while an integral is taken over it. An error δ(θ) in the log-likelihood changes the log
// of the integral by about the posterior mean of δ, so the summary only has to be right where the posterior has mass.
// It is checked at every mode that may matter, on a contour of low density around each, and at some nodes of the
// quadrature.
import { Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { MonitorReport } from "../generated/results";
import { exp, logAddExp } from "../math/scalar";
import { Mode, Modes } from "../optimize/mode";
import { ErrorMonitor, Target } from "../optimize/target";
import { Slice, Tape } from "../tape";
import { Check } from "./check";

/** A mode this far below the best in log mass cannot matter. */
const NEGLIGIBLE: f64 = 25;
/** An integral whose log exceeds that of its modes' mass by more than this has met mass that was not checked. */
const UNEXPLAINED: f64 = 5;
/** The contour on which a mode is checked lies between these two distances below it in log-density. */
const LEAST_FALL: f64 = 20;
const MOST_FALL: f64 = 60;
/** A peak whose log volume is this far below the best mode's is taken for a scale that has shrunk onto a node. */
const SHRUNK: f64 = 8;
/** An error below this is small enough for the next refinement to cure. */
const SLIGHT: f64 = 0.01;

/** A quadrature is spot-checked in one of so many batches. */
const SPOT_CHECKS: i32 = 8;

/** Follows an integral over a summary, to learn at which θ the summary has to be right. */
export class SummaryMonitor extends ErrorMonitor {
  private target: Target;
  private check: Check;
  /** Ordered by the most mass that each may have, given the summary's error. */
  private modes: Modes;
  private spikes: Modes;
  /** The log mass of the best mode, and its log volume. */
  private best: f64 = -Infinity;
  private logVolume: f64 = 0;
  private logMass: f64 = -Infinity;
  private axis: Doubles;
  private point: Doubles;
  private absolute: f64;
  private relative: f64;
  private findings: MonitorReport = new MonitorReport();
  private isChecked: bool = false;
  private hasStopped: bool = false;
  private highest: f64 = -Infinity;
  private batches: i32 = 0;

  /** The summary may be off by `absolute` plus `relative` of its terms' sizes. */
  constructor(target: Target, check: Check, absolute: f64, relative: f64) {
    super();
    this.absolute = absolute;
    this.relative = relative;
    this.target = target;
    this.check = check;
    this.modes = new Modes(target.dimension);
    this.spikes = new Modes(target.dimension);
    this.axis = doubles(target.dimension);
    this.point = doubles(target.dimension);
  }

  /**
   * Takes note of a new mode. A node looks like many tied observations, so a free scale can shrink onto it and make a
   * false peak. The data has no such cluster, or its bin would have been split. So such a peak counts only for the
   * least that it may be worth. If it turns out to be about as wide as the best mode, nothing has shrunk, and
   * `checkModes` treats it as real.
   */
  arrive(mode: Mode): void {
    const check = this.check;
    const errorBound = min(check.measure(mode.point), 1e300);
    let spikes: f64 = 0;
    for (let i = 0; i < check.count; i++) if (check.errors[i] > 1 && check.hasSpike(i)) spikes += check.errors[i];
    const isSpike = spikes > 0.5 * errorBound;
    const logDensity = mode.logDensity;
    mode.logDensity += errorBound;
    (isSpike ? this.spikes : this.modes).add(mode);
    mode.logDensity = isSpike ? logDensity - 8 * errorBound : logDensity;
    if (isSpike) this.modes.add(mode);
    // A negative weight on a huge term makes the log-density rise without bound, so searching on would gain nothing.
    if (!isSpike && mode.logMass > this.best && errorBound > 1 + 1e-3 * check.size) this.stop();
    // Finer segments will mend a slight error, and the search has to be made on those anyway.
    const isSlight = errorBound > this.absolute + this.relative * check.size && errorBound < SLIGHT;
    if (isSlight && mode.regular && mode.logMass > this.best) this.stop();
    if (mode.logMass > this.best) {
      this.best = mode.logMass;
      this.highest = mode.logDensity;
      this.logVolume = mode.logVolume;
    }
    this.isChecked = false;
    this.logMass = logAddExp(this.logMass, mode.logMass);
    this.dropNegligible();
  }

  private dropNegligible(): void {
    const modes = this.modes;
    while (modes.count > 1 && modes.at(modes.count - 1).logMass < this.best - NEGLIGIBLE) modes.count--;
  }

  private stop(): void {
    this.hasStopped = true;
    this.target.budget = -1;
  }

  /**
   * A quadrature may follow a ridge far from the axes that were checked. So the highest θ of some of its batches is
   * checked too, and its error counts as much as its density does.
   */
  visit(count: i32): void {
    if (!this.isChecked || this.hasStopped || ++this.batches % SPOT_CHECKS !== 0) return;
    const target = this.target;
    const check = this.check;
    let highestAt = 0;
    for (let i = 1; i < count; i++) if (target.values[i] > target.values[highestAt]) highestAt = i;
    const fall = this.highest - target.values[highestAt];
    if (!(fall < NEGLIGIBLE)) return;
    for (let k = 0; k < target.dimension; k++) this.point[k] = target.batch[k * Size.Batch + highestAt];
    const share = exp(-max(fall, 0));
    const error = share * check.measure(this.point);
    const allowed = this.absolute + this.relative * check.size;
    this.findings.error = error <= allowed ? max(this.findings.error, error) : Infinity;
    if (error <= allowed) return;
    const tooCoarse = doubles(check.count);
    for (let i = 0; i < check.count; i++) tooCoarse[i] = f64(share * check.errors[i] * f64(check.count) > allowed);
    this.findings.tooCoarse = Slice.first(check.count, tooCoarse);
    this.stop();
  }

  /** Moves `point` from a mode along `axis` to the contour. */
  private findContour(mode: Mode, logDensity: f64, sign: f64): void {
    let inside: f64 = 0;
    let outside = Infinity;
    for (let length: f64 = 7, round = 0; round < 16; round++) {
      for (let k = 0; k < mode.size; k++) this.point[k] = mode.point[k] + sign * length * this.axis[k];
      const fall = logDensity - this.target.valueAt(this.point);
      if (fall >= LEAST_FALL && fall <= MOST_FALL) return;
      if (fall < LEAST_FALL) inside = length;
      else outside = length;
      length = outside < Infinity ? 0.5 * (inside + outside) : 2 * length;
    }
    for (let k = 0; k < mode.size; k++) this.point[k] = mode.point[k] + sign * inside * this.axis[k];
  }

  /** Checks the summary at each mode that may matter, and on its contour both ways along each axis. */
  private checkModes(): void {
    const thetas: f64[] = [];
    this.isChecked = false;
    for (; this.spikes.count > 0; this.spikes.count--) {
      const spike = this.spikes.at(this.spikes.count - 1);
      if (spike.logVolume > this.logVolume - SHRUNK) this.modes.add(spike);
    }
    this.dropNegligible();
    for (let i = 0; i < this.modes.count; i++) {
      const mode = this.modes.at(i);
      const logDensity = this.target.valueAt(mode.point);
      for (let k = 0; k < mode.size; k++) thetas.push(mode.point[k]);
      for (let way = 2 * mode.first; way < 2 * mode.size; way++) {
        mode.axis(way >> 1, this.axis);
        this.findContour(mode, logDensity, way & 1 ? 1 : -1);
        for (let k = 0; k < mode.size; k++) thetas.push(this.point[k]);
      }
    }
    const groups = this.modes.count;
    const size = 1 + 2 * this.target.continuous;
    const tape = new Tape(thetas.dataStart);
    const found = this.check.run(tape, this.target.dimension, groups, size, this.absolute, this.relative);
    let error: f64 = groups === 0 || this.hasStopped ? Infinity : 0;
    for (let i = 0; i < groups; i++) error = max(error, found.errors.at(i));
    this.findings = { error, tooCoarse: found.tooCoarse, thetas: Slice.all(thetas), groups, size };
    this.isChecked = true;
  }

  /** A term of a sum over discrete coordinates may turn out to be negligible, so it is checked only at the end. */
  approves(): bool {
    if (this.hasStopped || this.target.discrete > 0) return !this.hasStopped;
    this.checkModes();
    return this.findings.error < Infinity;
  }

  /** The summary's error in an integral with this log. */
  report(logValue: f64): MonitorReport {
    if (!this.isChecked) this.checkModes();
    const most = this.target.discrete > 0 ? f64.MAX_VALUE : this.logMass + UNEXPLAINED;
    if (logValue > most) this.findings.error = Infinity;
    return this.findings;
  }
}
