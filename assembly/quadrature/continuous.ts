import { Estimate } from "../estimate";
import { Tracking } from "../generated/jobs";
import { exp, log } from "../math/scalar";
import { Mode, Modes } from "../optimize/mode";
import { Newton } from "../optimize/newton";
import { Projection } from "../projection/projection";
import { Method, Status } from "./method";
import { CUBATURE_DIMENSIONS, MethodChoice } from "./method-choice";

const EPSILON: f64 = 2.3e-16;
/**
 * On a line or a plane, a rule around the modes is believed only at this tolerance, however loose the caller's is. Coarse
 * rules agree with each other while they all miss an arm or a shoulder, and finer ones cost little there.
 */
const LOOSEST_BELIEVED: f64 = 1e-5;
/** On a line a further order costs so little that a rule must meet this share of any tolerance. */
const SHARE_ON_LINE: f64 = 0.2;
/** Grids in more frequencies than this cannot be searched together. */
const MOST_FREQUENCIES: i32 = 2;
/** The share of the tolerance for the error of a projection, and the share by which the Hessian that it starts from may be off. */
const PROJECTION_SHARE: f64 = 0.6;
const STALE: f64 = 0.003;

/** The integral over a target's continuous coordinates. It finds the modes, and leaves the rest to the choice of a method. */
export class ContinuousIntegral extends MethodChoice {
  /** Starts that lead to every mode that matters. With them, the search runs only where they fall short. */
  private tracked: Modes | null = null;
  /** How many modes the last search found, the negligible ones included. */
  modesFound: i32 = 0;
  projection: Projection | null = null;

  track(tracking: Tracking): void {
    this.trackedOnly = tracking.only;
    const starts = Modes.startingAt(tracking.starts, this.target.dimension);
    this.tracked = starts.count > 0 ? starts : null;
    this.rules.isTracked = starts.count > 0;
  }

  /** Integrates with the discrete coordinates as they stand in `search.point`. */
  integrate(tolerance: f64, logSlack: f64, result: Estimate): void {
    const search = this.search;
    const modes = search.modes;
    const tracked = this.tracked;
    search.clear();
    const isRough =
      this.target.isInexact || this.target.hasFiniteJumps || this.target.hasKinkedRidgeFrom(this.target.discrete);
    search.precision = tracked === null ? (isRough ? 1e-4 : 1e-8) : this.target.smooth ? 1e-3 : 0.1;
    search.profiles.tolerance = tolerance;
    const isCheap = this.target.isObserved && this.target.continuous <= 2 && this.wanted === Method.Auto;
    this.strictness = isCheap ? min(this.target.continuous === 1 ? SHARE_ON_LINE : 1, LOOSEST_BELIEVED / tolerance) : 1;
    this.status = this.frequencies > MOST_FREQUENCIES ? Status.TooFine : Status.Done;
    result.set(-Infinity, this.status === Status.Done ? 0 : Infinity);
    if (this.status !== Status.Done) return;
    this.rules.unseen.levelsOff = false;
    if (tracked !== null) {
      for (let i = 0; i < tracked.count; i++) search.optimiseFrom(tracked.at(i).point);
      const tries =
        modes.count > 0 && this.wanted === Method.Auto && (this.trackedOnly || this.target.axes.length === 0);
      if (tries && this.tryAroundModes(Method.GaussHermite, this.prepare(tolerance, logSlack), result)) return;
    }
    // The Hessian of a rough mode is off by about √(precision/n), and a projection corrects that.
    const projection: Projection | null =
      this.wanted === Method.Auto && this.target.surrogate === null ? this.projection : null;
    if (projection !== null) search.roughPrecision = min(1, STALE * STALE * this.target.observations);
    if (modes.count === 0 || (!this.target.isConcave && !this.trackedOnly)) search.run();
    if (projection !== null && modes.count > 0) {
      if (this.tryProjection(projection, this.prepare(tolerance, logSlack), result)) return;
      search.polish();
    }
    const monitor = this.target.monitor;
    if (modes.count === 0 || (monitor !== null && !monitor.approves())) {
      result.set(-Infinity, 0);
      return;
    }
    this.byAnyMethod(this.prepare(tolerance, logSlack), logSlack, result);
    result.error += search.shareLeftOut;
    if (this.status === Status.Done && search.profiles.isCutShort && !(result.error <= tolerance))
      this.status = Status.TooFine;
  }

  /** Applies a rule to a projection around the one mode, and says whether that met the tolerance. */
  private tryProjection(projection: Projection, tolerance: f64, result: Estimate): bool {
    const target = this.target;
    const mode = this.search.modes.at(0);
    if (this.search.modes.count > 1 || !mode.regular) return false;
    const error = projection.fit(mode, PROJECTION_SHARE * tolerance);
    if (!(error <= PROJECTION_SHARE * tolerance)) return false;
    target.surrogate = projection;
    new Newton(target).optimise(mode, 1e-5);
    const method = target.continuous > CUBATURE_DIMENSIONS ? Method.SphericalRadial : Method.GaussHermite;
    const isMet = this.tryAroundModes(method, tolerance - error, result);
    target.surrogate = null;
    result.error += error + this.search.shareLeftOut;
    return isMet;
  }

  private get frequencies(): i32 {
    let count = 0;
    for (let i = 0; i < this.target.axes.length; i++) count += i32(this.target.axes[i].isFrequency);
    return count;
  }

  /** The highest mode that the tracked starts lead to, or without them the search; null where there is none. */
  highest(precision: f64): Mode | null {
    const search = this.search;
    const modes = search.modes;
    const tracked = this.tracked;
    search.clear();
    search.precision = precision;
    if (tracked !== null) for (let i = 0; i < tracked.count; i++) search.optimiseFrom(tracked.at(i).point);
    if (modes.count === 0) search.run();
    let best = 0;
    for (let i = 1; i < modes.count; i++) if (modes.at(i).logDensity > modes.at(best).logDensity) best = i;
    return modes.count > 0 ? modes.at(best) : null;
  }

  /** Drops the modes that cannot matter, and gives the tolerance that is both needed and within reach. */
  private prepare(tolerance: f64, logSlack: f64): f64 {
    const modes = this.search.modes;
    const top = modes.at(0);
    this.modesFound = modes.count;
    // Where the first mode's mass is only a guess, it must not crowd out the others.
    if (top.regular) modes.keepWithin(9 - log(tolerance));
    // A huge term may be an eᶻ, which magnifies the rounding of z.
    this.noise = abs(top.logDensity) * max(1, log(abs(top.logDensity) / (1 + this.target.observations)) / 2 - 2);
    // On one line a flat top has a scale too. In more, an irregular mode may be the tip of a funnel.
    const hasWidth = top.regular || (this.target.continuous === 1 && this.target.smooth);
    for (let k = top.first; k < top.size && hasWidth; k++) this.noise += abs(top.point[k]) / top.conditionalSd(k);
    this.noise *= EPSILON;
    const needed = max(tolerance - 1.2 * this.search.shareLeftOut, 0.1 * tolerance);
    return min(0.1, max(max(needed, 8 * this.noise), exp(logSlack - top.logMass - 3)));
  }
}
