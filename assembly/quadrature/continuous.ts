import { Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Tracking } from "../generated/jobs";
import { Importance } from "../importance/importance";
import { exp, log } from "../math/scalar";
import { Cell } from "../optimize/cells";
import { Mode, Modes } from "../optimize/mode";
import { Search } from "../optimize/search";
import { Target } from "../optimize/target";
import { AroundModes, SAMPLING_REACH } from "./around-modes";
import { ConditionalLine } from "./conditional-line";
import { converge, Rigour } from "./convergence";
import { Cubature } from "./cubature";
import { LATTICE_DIMENSIONS } from "./lattice";
import { Line } from "./line";
import { Method, Status } from "./method";
import { MOST_NARROW_FEATURES } from "./narrow-features";
import { measureNoise } from "./noise";

const EPSILON: f64 = 2.3e-16;
const CUBATURE_DIMENSIONS: i32 = 3;
/**
 * On a line or a plane, a rule around the modes is believed only at this tolerance, however loose the caller's is. Coarse
 * rules agree with each other while they all miss an arm or a shoulder, and finer ones cost little there.
 */
const LOOSEST_BELIEVED: f64 = 1e-5;
/** Grids in more frequencies than this cannot be searched together. */
const MOST_FREQUENCIES: i32 = 2;
/** Past so many values on a conditional line, a sample is as quick. */
const VALUES_ON_LINE: f64 = 3e4;
const FEW_ROWS: i32 = 30;

/** The integral over a target's continuous coordinates, by the cheapest method that meets the tolerance. */
export class ContinuousIntegral {
  readonly search: Search;
  wanted: Method = Method.Auto;
  /** Past so many coordinates, sampling takes the place of nested lines. */
  mostNested: i32 = CUBATURE_DIMENSIONS;
  used: Method = Method.Direct;
  status: Status = Status.Done;
  /** The error in the log that rounding leaves, whatever the method. */
  noise: f64 = 0;
  /** Starts that lead to every mode that matters. With them, the search runs only where they fall short. */
  private tracked: Modes | null = null;
  /** Whether the search never runs, because the points are a rule that only holds near the tracked modes. */
  private trackedOnly: bool = false;
  /** How many modes the last search found, the negligible ones included. */
  modesFound: i32 = 0;
  private rules: AroundModes;
  private nested: Cubature | null = null;
  private sampling: Importance | null = null;
  private scratch: Doubles;
  /** The share of the tolerance that a rule around the modes must meet. */
  private strictness: f64 = 1;

  constructor(private target: Target) {
    const search = new Search(target, doubles(target.dimension), target.discrete);
    this.search = search;
    this.rules = new AroundModes(target, search.modes, target.discrete);
    this.scratch = doubles(target.dimension);
    this.rules.unseen.profiles = search.profiles.traced;
  }

  track(tracking: Tracking): void {
    this.trackedOnly = tracking.only;
    const starts = Modes.startingAt(tracking.starts, this.target.dimension);
    this.tracked = starts.count > 0 ? starts : null;
    this.rules.isTracked = starts.count > 0;
  }

  cubature(): Cubature {
    if (this.nested === null) {
      this.nested = new Cubature(this.target, this.search.point, this.target.discrete);
    }
    return this.nested as Cubature;
  }

  importance(): Importance {
    if (this.sampling === null) this.sampling = new Importance(this.target, this.search.point);
    return this.sampling as Importance;
  }

  /** Integrates with the discrete coordinates as they stand in `search.point`. */
  integrate(tolerance: f64, logSlack: f64, result: Estimate): void {
    const search = this.search;
    const modes = search.modes;
    const tracked = this.tracked;
    search.clear();
    search.precision = tracked === null ? (this.target.isInexact ? 1e-4 : 1e-8) : this.target.smooth ? 1e-3 : 0.1;
    search.profiles.tolerance = tolerance;
    const isCheap = this.target.isObserved && this.target.continuous <= 2 && this.wanted === Method.Auto;
    this.strictness = isCheap ? min(1, LOOSEST_BELIEVED / tolerance) : 1;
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
    if (modes.count === 0 || (!this.target.isConcave && !this.trackedOnly)) search.run();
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

  private byAnyMethod(tolerance: f64, logSlack: f64, result: Estimate): void {
    const wanted = this.wanted;
    const target = this.target;
    const dimension = target.continuous;
    const modes = this.search.modes;
    const hasMany = wanted === Method.Auto && dimension > CUBATURE_DIMENSIONS && target.isObserved;
    if (hasMany && this.tryAroundModes(Method.SphericalRadial, tolerance, result)) return;
    if (wanted === Method.Auto || wanted === Method.GaussHermite) {
      if (this.tryAroundModes(Method.GaussHermite, tolerance, result)) return;
      const measured = measureNoise(target, modes.at(0), this.scratch);
      if (measured > this.noise) {
        this.noise = measured;
        if (8 * measured > tolerance && this.tryAroundModes(Method.GaussHermite, 8 * measured, result)) return;
        tolerance = max(tolerance, 8 * measured);
      }
    }
    if (wanted === Method.GaussHermite || (wanted === Method.Adaptive && dimension > LATTICE_DIMENSIONS)) {
      this.status = Status.Unsuitable;
      return;
    }
    if (wanted === Method.Auto && dimension > 2 && this.tryConditionalLine(tolerance, result)) return;
    const nestable = this.nestableAt(tolerance);
    const isTooMuch = dimension > nestable || (dimension === nestable && this.hasKinksToSample(tolerance));
    const samples = wanted === Method.Importance || (wanted === Method.Auto && isTooMuch);
    if (!samples || (wanted === Method.Auto && tolerance < SAMPLING_REACH && dimension <= LATTICE_DIMENSIONS)) {
      // One line finds its own scale for less than it costs to measure it.
      const measures = dimension > 1 || wanted !== Method.Auto;
      for (let i = 0; i < modes.count; i++)
        if (measures && modes.at(i).regular) this.search.newton.lineSearch.calibrate(modes.at(i));
      const latticeFirst = dimension > (wanted === Method.Auto ? 1 : CUBATURE_DIMENSIONS);
      if (latticeFirst && this.tryAroundModes(Method.Lattice, tolerance, result)) return;
    }
    if (!samples) this.byNestedLines(tolerance, logSlack, result);
    if (samples || (wanted === Method.Auto && this.isWorthSampling(result))) this.bySampling(tolerance, result);
  }

  /**
   * The most coordinates for nested lines. Given a nonlinear parameter, three others are within reach of a rule. Four are
   * worth it for a hinge among few rows, where a sample would lose a plateau beyond them.
   */
  private nestableAt(tolerance: f64): i32 {
    const target = this.target;
    if (target.axes.length !== 1 || !target.isSmoothFrom(target.discrete + 1)) return this.mostNested;
    const hasFewRows = target.isObserved && target.points.count <= FEW_ROWS;
    return this.mostNested + (hasFewRows && this.shareBeyondKinks() > tolerance ? 2 : 1);
  }

  /** The share of the profile's mass that has all the rows' kinks on one side. */
  private shareBeyondKinks(): f64 {
    const traced = this.search.profiles.traced;
    if (traced.length === 0 || traced[0].axis.breakpoints.length === 0) return 0;
    const cells = traced[0].cells;
    const breaks = this.cubature().breaks;
    breaks.locate(this.search.modes.at(0).point);
    let share: f64 = 0;
    for (let cell = 0; cell < cells.count; cell++) {
      const position = cells.get(cell, Cell.Position);
      const isBeyond = min(breaks.countWithin(-Infinity, position), breaks.countWithin(position, Infinity)) === 0;
      if (isBeyond) share += exp(cells.logMassOf(cell) - traced[0].logMass);
    }
    return share;
  }

  /**
   * Fewer values are worth an optimisation at each node of a line where each holds an integral for every level, or where
   * they would otherwise be sampled.
   */
  private tryConditionalLine(tolerance: f64, result: Estimate): bool {
    const target = this.target;
    const modes = this.search.modes;
    const isPlain = target.smooth && !target.isMultimodal && target.axes.length === 0;
    const isSampled =
      target.isObserved && target.continuous > CUBATURE_DIMENSIONS && target.logarithmic[target.discrete] !== 0;
    if (!(target.isInexact || isSampled) || !isPlain || modes.count > 1 || !modes.at(0).regular) return false;
    const kept = max(0.7 * target.budget, target.isInexact ? 0 : target.budget - VALUES_ON_LINE * target.costOfValue);
    target.budget -= kept;
    const isMet = converge(new ConditionalLine(target, modes.at(0), tolerance), tolerance, Rigour.Reported, result);
    target.budget += kept;
    this.used = Method.Adaptive;
    return isMet;
  }

  /** Nested lines pay for each kink of a median regression, and a sample of so plain a density does not. */
  private hasKinksToSample(tolerance: f64): bool {
    const target = this.target;
    const isPlain = target.isObserved && target.concaveFrom <= target.discrete + 1 && !target.hasSupportIndicator;
    const hasInnerKinks = target.axes.length === 0 && !target.isSmoothFrom(target.discrete + 1);
    return isPlain && hasInnerKinks && tolerance >= SAMPLING_REACH;
  }

  /** A pole on one inner line, as at the moving end of an extreme value law, fails nested lines however plain the peak is. */
  private isWorthSampling(nested: Estimate): bool {
    const modes = this.search.modes;
    const isPlain = this.target.isObserved && this.target.continuous > 1 && modes.count === 1 && modes.at(0).regular;
    return isPlain && this.status === Status.Done && nested.error === Infinity && this.target.budget > 0;
  }

  private bySampling(tolerance: f64, result: Estimate): void {
    const modes = this.search.modes;
    const importance = this.importance();
    importance.integrate(modes, this.search.profiles.traced, tolerance, result);
    this.used = Method.Importance;
    // The mass has run up a spike for as far as doubles can follow.
    const ranAway = !modes.at(0).regular && modes.at(0).logDensity > result.logValue + 100;
    if (ranAway && importance.sampler.unresolvedShare > 0.05) this.status = Status.Divergent;
  }

  private byNestedLines(tolerance: f64, logSlack: f64, result: Estimate): void {
    const target = this.target;
    const dimension = target.continuous;
    const cubature = this.cubature();
    const profiles = this.search.profiles.traced;
    // A plateau under a vague prior shows only far out. On one line it costs little to look there.
    const mayLevelOff = dimension === 1 || (!target.isConcave && (dimension === 2 || this.rules.unseen.levelsOff));
    if (target.hasPrior && mayLevelOff) cubature.reachOut(target.isObserved ? 20 : dimension === 1 ? 2 : 0);
    cubature.searches = !this.trackedOnly;
    cubature.keepsPanels = this.wanted !== Method.Auto;
    cubature.traced = profiles.length > 0 && profiles[0].axis.coordinate === target.discrete ? profiles[0] : null;
    cubature.integrate(this.search.modes, 0.7 * tolerance, logSlack, result);
    this.used = Method.Adaptive;
    this.status = (cubature.line as Line).status;
  }

  /** Applies a rule for smooth peaks to each mode, and says whether the sum met the tolerance. */
  private tryAroundModes(method: Method, tolerance: f64, result: Estimate): bool {
    const modes = this.search.modes;
    for (let i = 0; i < modes.count; i++) if (!modes.at(i).regular || this.isKinked(modes.at(i))) return false;
    const strict = max(this.strictness * tolerance, min(8 * this.noise, tolerance));
    if (this.hasNarrowFeatures() || !this.rules.integrate(method, strict, this.wanted === method, result)) return false;
    this.used = this.rules.hasEdge ? Method.SphericalAtEdge : method;
    return true;
  }

  /** Whether a kink or an edge lies where the mode has mass, which would fool a rule for smooth peaks. */
  private isKinked(mode: Mode): bool {
    if (this.target.smooth || this.target.hiddenKinks) return this.target.hiddenKinks;
    let level: Cubature | null = this.cubature();
    for (let k = mode.first; level !== null; k++, level = level.inner) {
      const reach = 12 * mode.marginalSd(k);
      level.breaks.locate(mode.point);
      if (level.breaks.countWithin(mode.point[k] - reach, mode.point[k] + reach) > 0) return true;
    }
    return false;
  }

  private hasNarrowFeatures(): bool {
    const modes = this.search.modes;
    if (!this.target.mayHaveNarrowFeatures || this.target.continuous > CUBATURE_DIMENSIONS) return false;
    for (let level: Cubature | null = this.cubature(); level !== null; level = level.inner) {
      level.peaks.narrowFeatures.locate(modes.at(0), modes, MOST_NARROW_FEATURES, 8);
      if (level.peaks.narrowFeatures.count > 0) return true;
    }
    return false;
  }
}
