import { Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Importance } from "../importance/importance";
import { exp } from "../math/scalar";
import { Cell } from "../optimize/cells";
import { Mode } from "../optimize/mode";
import { Search } from "../optimize/search";
import { Target } from "../optimize/target";
import { AroundModes, SAMPLING_REACH } from "./around-modes";
import { Breaks } from "./breaks";
import { ConditionalLine } from "./conditional-line";
import { converge, Rigour } from "./convergence";
import { Cubature, KINK_REACH } from "./cubature";
import { LATTICE_DIMENSIONS } from "./lattice";
import { Line } from "./line";
import { Method, Status } from "./method";
import { MOST_NARROW_FEATURES } from "./narrow-features";
import { measureNoise } from "./noise";

export const CUBATURE_DIMENSIONS: i32 = 3;
/** Past so many values on a conditional line, a sample is as quick. */
const VALUES_ON_LINE: f64 = 3e4;
const FEW_ROWS: i32 = 30;
/** Places beside an edge, as shares of the way to the mode, and the least power by which a density fades out there. */
const PROBES: StaticArray<f64> = [-1e-3, 1e-3, 1e-2];
const FADING: f64 = 3;
/** Even then a lattice's errors fall only as a power of its spacing, and may exceed their differences. */
const MARGIN_AT_EDGE: f64 = 8;

/** Integrates around the modes that `search` holds, by the cheapest method that meets the tolerance. */
export class MethodChoice {
  readonly search: Search;
  wanted: Method = Method.Auto;
  /** Past so many coordinates, sampling takes the place of nested lines. */
  mostNested: i32 = CUBATURE_DIMENSIONS;
  used: Method = Method.Direct;
  status: Status = Status.Done;
  /** The error in the log that rounding leaves, whatever the method. */
  noise: f64 = 0;
  /** Whether the search never runs, because the points are a rule that only holds near the tracked modes. */
  protected trackedOnly: bool = false;
  protected rules: AroundModes;
  private nested: Cubature | null = null;
  private sampling: Importance | null = null;
  private scratch: Doubles;
  private probes: Doubles = doubles(PROBES.length);
  /** The share of the tolerance that a rule around the modes must meet. */
  protected strictness: f64 = 1;

  constructor(readonly target: Target) {
    const search = new Search(target, doubles(target.dimension), target.discrete);
    this.search = search;
    this.rules = new AroundModes(target, search.modes, target.discrete);
    this.scratch = doubles(target.dimension);
    this.rules.unseen.profiles = search.profiles.traced;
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

  protected byAnyMethod(tolerance: f64, logSlack: f64, result: Estimate): void {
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
  protected tryAroundModes(method: Method, tolerance: f64, result: Estimate): bool {
    const modes = this.search.modes;
    let margin: f64 = 1;
    for (let i = 0; i < modes.count; i++) margin = max(margin, this.marginAround(modes.at(i), method));
    if (margin === Infinity || this.hasNarrowFeatures()) return false;
    const strict = max((this.strictness * tolerance) / margin, min(8 * this.noise, tolerance / margin));
    if (!this.rules.integrate(method, strict, this.wanted === method, result)) return false;
    result.error *= margin;
    this.used = this.rules.hasEdge ? Method.SphericalAtEdge : method;
    return true;
  }

  /**
   * The factor by which a rule for smooth peaks may understate its error. It is infinite where a kink or an edge lies within
   * the mode's mass, but for a lattice at an edge before which the density fades out.
   */
  private marginAround(mode: Mode, method: Method): f64 {
    if (!mode.regular || this.target.hiddenKinks) return Infinity;
    if (this.target.smooth) return 1;
    let margin: f64 = 1;
    let level: Cubature | null = this.cubature();
    for (let k = mode.first; level !== null; k++, level = level.inner) {
      const reach = KINK_REACH * mode.marginalSd(k);
      level.breaks.locate(mode.point);
      if (level.breaks.countWithin(mode.point[k] - reach, mode.point[k] + reach) === 0) continue;
      if (method !== Method.Lattice || !this.fadesOut(mode, k, level.breaks, reach)) return Infinity;
      margin = MARGIN_AT_EDGE;
    }
    return margin;
  }

  /** Whether the nearest break on each side is out of reach, or ends the support as a power of the distance above `FADING` would. */
  private fadesOut(mode: Mode, coordinate: i32, breaks: Breaks, reach: f64): bool {
    const center = mode.point[coordinate];
    const values = this.probes;
    for (let side: f64 = -1; side <= 1; side += 2) {
      const edge = side > 0 ? breaks.firstAbove(center) : breaks.lastBelow(center);
      if (abs(edge - center) >= reach) continue;
      for (let i = 0; i < PROBES.length; i++) values[i] = edge + PROBES[i] * (center - edge);
      this.target.evaluateAlong(mode.point, coordinate, values, PROBES.length, values);
      if (values[0] > -Infinity || values[1] > values[2] - FADING * Math.LN10) return false;
    }
    return true;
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
