import { Doubles } from "../arrays";
import { Estimate } from "../estimate";
import { exp, log } from "../math/scalar";
import { Mode, Modes } from "../optimize/mode";
import { Profile } from "../optimize/profile";
import { Target } from "../optimize/target";
import { AroundModes } from "./around-modes";
import { Breaks } from "./breaks";
import { Integrand } from "./integrand";
import { KinkedLine } from "./kinked-line";
import { KronrodRule } from "./kronrod";
import { Line } from "./line";
import { LinePeaks } from "./line-peaks";
import { Method } from "./method";
import { MOST_NARROW_FEATURES } from "./narrow-features";
import { ProfilePanels } from "./profile-panels";
import { Step } from "./step";
import { Trapezoid } from "./trapezoid";

/** A peak narrower than this share of its position is beyond what doubles can sample. */
const RESOLUTION: f64 = 1e-13;
/** Below this standard deviation a peak's curvature overflows. */
const NARROWEST: f64 = 1e-150;
/** The rounding of a log-density or a position, as a share of its size. */
const ROUNDING: f64 = 1e-15;
/** A kink so many standard deviations from a peak does not disturb a rule for smooth ones. */
export const KINK_REACH: f64 = 12;

/** The relative error that an integral of some size may have. */
function allowedFor(logMass: f64, tolerance: f64, logSlack: f64): f64 {
  return min(0.1, max(tolerance, exp(logSlack - logMass)));
}

/**
 * Adaptive cubature as an iterated integral, ∫(∫f(θ₁, θ₂, …)dθ₂…)dθ₁. This is the one over a coordinate and all later ones.
 * At each node the conditional modes are found again, so it follows ridges and funnels, and a kink along any coordinate
 * is a point on some line.
 */
export class Cubature extends Integrand {
  readonly breaks: Breaks;
  readonly peaks: LinePeaks;
  line: Line | null = null;
  inner: Cubature | null = null;
  /** The profile of this coordinate, where the data sets a grid on it. */
  private profilePanels: ProfilePanels | null = null;
  /** Below a nonlinear parameter the rest is often close to normal, and a rule around its modes is tried first. */
  private rules: AroundModes | null = null;
  private step: Step | null = null;
  private kinkedLine: KinkedLine | null = null;
  /** Integrating over kinks leaves lines that are smooth enough for it. */
  private trapezoid: Trapezoid | null = null;
  /** Whether the caller reads the lines' panels afterwards. */
  keepsPanels: bool = true;
  /** Whether inner lines look for peaks of their own. */
  searches: bool = true;
  private rule: KronrodRule;
  private isFlat: bool = false;
  private innerResult: Estimate = new Estimate();
  tolerance: f64 = 0;
  /** A profile of this coordinate that the search has traced already. */
  traced: Profile | null = null;

  constructor(
    target: Target,
    private point: Doubles,
    private coordinate: i32,
  ) {
    super(target);
    const rule = new KronrodRule();
    const breaks = new Breaks(target, coordinate, rule);
    this.rule = rule;
    this.breaks = breaks;
    this.peaks = new LinePeaks(target, point, coordinate, breaks);
    this.line = new Line(rule, this, this.breaks);
    this.isLogarithmic = target.logarithmic[coordinate] !== 0;
    if (coordinate + 1 < target.dimension) this.inner = new Cubature(target, point, coordinate + 1);
    let isTame = target.axes.length > 0 && target.isSmoothFrom(coordinate) && coordinate > target.discrete;
    for (let i = 0; i < target.axes.length; i++) {
      const axis = target.axes[i];
      if (axis.isGridded && axis.coordinate >= coordinate) isTame = false;
      const ownTerms = axis.ownTerms;
      if (ownTerms !== null && axis.coordinate === coordinate)
        this.step = new Step(ownTerms, breaks, point, coordinate);
      if (axis.isGridded && axis.coordinate === coordinate)
        this.profilePanels = new ProfilePanels(target, axis, this.breaks);
    }
    if (isTame) this.rules = new AroundModes(target, this.peaks.list, coordinate);
    if (this.inner === null && target.hasConcaveKinksFrom(coordinate))
      this.kinkedLine = new KinkedLine(target, point, coordinate, breaks);
    const hasPlainKinks = target.hasOnlyKinks && target.axes.length === 0 && !target.isMultimodal;
    if (hasPlainKinks && this.inner !== null) this.trapezoid = new Trapezoid(this);
  }

  /** Follows every line to `reach` in t, unless the density has fallen too far for a plateau to matter. */
  reachOut(reach: f64): void {
    for (let level: Cubature | null = this; level !== null; level = level.inner)
      (level.line as Line).leastReach = reach;
  }

  /** Lays every line out from 0 to at least `reach` in t, for a density whose plateaus its peak says nothing about. */
  expectPlateaus(reach: f64): void {
    for (let level: Cubature | null = this; level !== null; level = level.inner) {
      level.isFlat = true;
      (level.line as Line).leastReach = reach;
      (level.line as Line).hasPlateaus = true;
    }
  }

  isUndefinedAt(position: f64): bool {
    const point = this.point;
    const top = this.peaks.list.at(0);
    for (let k = this.coordinate; k < top.size; k++) point[k] = k === this.coordinate ? position : top.point[k];
    return this.target.isUndefinedAt(point);
  }

  evaluate(positions: Doubles, count: i32, logSlack: f64): void {
    const step = this.step;
    if (step === null || this.keepsPanels) {
      this.evaluateEach(positions, count, logSlack, this.logValues, this.errors);
      return;
    }
    for (let i = 0; i < count; i++) {
      if (
        !step.holds(positions[i]) ||
        step.error[0] > allowedFor(step.logValueAt(positions[i]), 0.4 * this.tolerance, logSlack)
      ) {
        step.moveTo(positions[i]);
        this.evaluateEach(step.middle, 1, logSlack - 1, step.logValue, step.error);
      }
      this.logValues[i] = step.logValueAt(positions[i]);
      this.errors[i] = step.error[0];
    }
  }

  private evaluateEach(positions: Doubles, count: i32, logSlack: f64, logValues: Doubles, errors: Doubles): void {
    const inner = this.inner;
    if (inner === null) {
      this.target.evaluateAlong(this.point, this.coordinate, positions, count, logValues);
      return;
    }
    for (let i = 0; i < count; i++) {
      this.point[this.coordinate] = positions[i];
      inner.searches = this.searches;
      inner.keepsPanels = this.keepsPanels;
      const profilePanels = this.profilePanels;
      const near =
        profilePanels && profilePanels.isPrepared
          ? profilePanels.modesNear(positions[i], this.peaks.list)
          : this.peaks.list;
      inner.integrate(near, 0.4 * this.tolerance, logSlack, this.innerResult);
      logValues[i] = this.innerResult.logValue;
      errors[i] = this.innerResult.error;
    }
  }

  /**
   * Gives each peak the part of the line that is nearer to it than to the others, to be followed as far as a profile
   * has mass.
   */
  private addSides(line: Line): void {
    const k = this.coordinate;
    const peaks = this.peaks.list;
    line.clear();
    if (this.isFlat) {
      line.addSide(0, 2, Infinity);
      line.addSide(0, -2, -Infinity);
      return;
    }
    const profile = this.traced;
    const lowest = profile ? profile.lastToMatter(-1) : Infinity;
    const highest = profile ? profile.lastToMatter(1) : -Infinity;
    for (let i = 0; i < peaks.count; i++) {
      let center = peaks.at(i).point[k];
      let sd = peaks.at(i).conditionalSd(k);
      let lower = -Infinity;
      let upper = Infinity;
      let repeats = false;
      // A narrow peak's fall says nothing of the wider peak on which it stands.
      let span: f64 = 0;
      for (let j = 0; j < peaks.count; j++) {
        const other = peaks.at(j).point[k];
        const width = peaks.at(j).conditionalSd(k);
        if (abs(other - center) < 6 * width) span = max(span, width);
        if (other < center) lower = max(lower, 0.5 * (other + center));
        else if (other > center) upper = min(upper, 0.5 * (other + center));
        else if (j < i) repeats = true;
        else sd = min(sd, width);
      }
      if (repeats) continue;
      const scale = 2 * max(sd, max(NARROWEST, RESOLUTION * abs(center)));
      // An optimiser that stopped at an overflow has left that cliff at the center, where no panel would see it.
      const shift = min(0.1 * scale, 0.5 * (upper - center));
      if (!peaks.at(i).regular && this.breaks.countWithin(center - shift, center + shift) === 0) center += shift;
      line.addSide(center, scale, upper, max(span, min(upper, highest) - center));
      line.addSide(center, -scale, lower, max(span, center - max(lower, lowest)));
    }
  }

  /** Integrates with the earlier coordinates as they stand in `point`. */
  integrate(modes: Modes, tolerance: f64, logSlack: f64, result: Estimate): void {
    const k = this.coordinate;
    const line = this.line as Line;
    this.tolerance = tolerance;
    this.peaks.list.count = 0;
    this.breaks.locate(this.point);
    if (this.step !== null) (this.step as Step).forget();
    // Where rounding blurs the log by more than 1, every start ends on a peak of its own, and one stands for all.
    const isBlurred = ROUNDING * modes.at(0).logDensity < -1;
    const followed = isBlurred ? 1 : modes.count;
    for (let i = 0; i < followed; i++) this.peaks.follow(modes.at(i));

    const nested = k > this.target.discrete;
    // A ridge may fork, or go on where the followed one has died out, with no mode of the whole density to show for it.
    if (nested && this.searches && !this.target.isConcaveFrom(k) && !isBlurred && !this.isFlat) this.peaks.findRidges();
    const top = this.peaks.list.at(0);
    const size = abs(top.point[k]);
    if (nested && top.conditionalSd(k) < max(NARROWEST, RESOLUTION * size)) {
      result.set(top.regular || isBlurred ? top.logMass : -Infinity, 1);
      return;
    }
    if (this.tryRules(tolerance, logSlack, result)) return;
    if (this.inner !== null) (this.inner as Cubature).peaks.before.count = 0;
    line.isSharp = !this.target.smooth || this.target.isObserved;
    const peakCount = this.peaks.list.count;
    if (!isBlurred) this.peaks.addNarrowFeatures(top, nested ? MOST_NARROW_FEATURES / 4 : MOST_NARROW_FEATURES);
    const profilePanels = this.profilePanels;
    if (profilePanels !== null && top.logDensity > -Infinity) {
      profilePanels.prepare(this.traced, this.peaks.list, tolerance);
      this.peaks.list.count = peakCount;
      profilePanels.integrate(line, tolerance, logSlack, result);
      return;
    }
    this.addSides(line);
    line.boundsKinks = this.target.isObserved && this.target.continuous === 1;
    const noise = nested ? (ROUNDING * size) / top.conditionalSd(k) : 0;
    const blur = top.logDensity > -Infinity ? ROUNDING * abs(top.logDensity) : 0;
    this.peaks.list.count = peakCount;
    this.rule.isBlurred = blur > 0.01;
    line.integrate(max(max(tolerance, noise), this.rule.isBlurred ? 4 * blur : 0), logSlack, result);
    // A scale that was measured through the blur may be so large that every node misses the peak.
    if (isBlurred) result.logValue = max(result.logValue, top.logDensity + min(top.logVolume, 0));
  }

  /** The peak's mass is only a guess. Where the integral shows it to be heavier, it is taken again. */
  private tryAcrossKinks(peak: Mode, tolerance: f64, logSlack: f64, result: Estimate): bool {
    const kinkedLine = this.kinkedLine;
    const trapezoid = this.trapezoid;
    if (this.keepsPanels || this.peaks.list.count > 1 || (kinkedLine === null && trapezoid === null)) return false;
    const center = peak.point[this.coordinate];
    const sd = peak.conditionalSd(this.coordinate);
    if (trapezoid !== null && this.breaks.countWithin(center - KINK_REACH * sd, center + KINK_REACH * sd) > 0)
      return false;
    for (let attempt = 0, logMass = peak.logMass; attempt < 2; attempt++, logMass = result.logValue) {
      const allowed = allowedFor(logMass + 1, tolerance, logSlack);
      const isMet = kinkedLine
        ? kinkedLine.integrate(peak, allowed, result)
        : (trapezoid as Trapezoid).integrate(center, sd, logMass - log(sd), allowed, result);
      if (!isMet) return false;
      if (result.error <= allowedFor(result.logValue, tolerance, logSlack)) return true;
    }
    return false;
  }

  private tryRules(tolerance: f64, logSlack: f64, result: Estimate): bool {
    const rules = this.rules;
    const peak = this.peaks.list.at(0);
    if (this.tryAcrossKinks(peak, tolerance, logSlack, result)) return true;
    if (rules === null) return false;
    const allowed = allowedFor(peak.logMass + 3, tolerance, logSlack);
    rules.unseen.levelsOff = false;
    if (rules.integrate(Method.GaussHermite, allowed, false, result)) return true;
    return this.inner !== null && rules.integrate(Method.Lattice, allowed, false, result);
  }
}
