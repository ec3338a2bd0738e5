import { Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Importance } from "../importance/importance";
import { exp, log } from "../math/scalar";
import { Mode, Modes } from "../optimize/mode";
import { Search } from "../optimize/search";
import { Target } from "../optimize/target";
import { Tape } from "../tape";
import { Cubature } from "./cubature";
import { Hermite } from "./hermite";
import { INTERPOLANT_DIMENSIONS, Interpolant } from "./interpolant";
import { LATTICE_DIMENSIONS, Lattice } from "./lattice";
import { Method, Status } from "./method";
import { MOST_NEEDLES } from "./needles";
import { ModeNodes } from "./nodes";
import { measureNoise } from "./noise";
import { Tails } from "./tails";

const EPSILON: f64 = 2.3e-16;
const CUBATURE_DIMENSIONS: i32 = 3;
/** Below this tolerance sampling is slow, and larger rules are worth a try. */
const SAMPLING_REACH: f64 = 2e-4;

/** The integral over a target's continuous coordinates, by the cheapest method that can vouch for its result. */
export class ContinuousIntegral {
  readonly search: Search;
  wanted: Method = Method.Auto;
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
  private nodes: ModeNodes;
  private tails: Tails;
  private hermite: Hermite;
  private interpolant: Interpolant | null = null;
  private lattice: Lattice | null = null;
  private nested: Cubature | null = null;
  private sampler: Importance | null = null;
  private part: Estimate = new Estimate();
  private scratch: Doubles;

  constructor(private target: Target) {
    const search = new Search(target, doubles(target.dimension), target.discrete);
    const nodes = new ModeNodes(target, search.modes);
    const tails = new Tails(target, nodes);
    this.search = search;
    this.tails = tails;
    this.nodes = nodes;
    this.hermite = new Hermite(target, nodes, tails);
    this.scratch = doubles(target.dimension);
  }

  track(tape: Tape): void {
    this.trackedOnly = tape.flag();
    const starts = Modes.readStarts(tape, this.target.dimension);
    this.tracked = starts.count > 0 ? starts : null;
  }

  cubature(): Cubature {
    if (this.nested === null) {
      this.nested = new Cubature(this.target, this.search.point, this.target.discrete);
    }
    return this.nested as Cubature;
  }

  importance(): Importance {
    if (this.sampler === null) this.sampler = new Importance(this.target, this.search.point);
    return this.sampler as Importance;
  }

  /** Integrates with the discrete coordinates as they stand in `search.point`. */
  integrate(tolerance: f64, logSlack: f64, result: Estimate): void {
    const search = this.search;
    const modes = search.modes;
    const tracked = this.tracked;
    modes.count = 0;
    search.precision = tracked === null ? 1e-8 : this.target.smooth ? 1e-3 : 0.1;
    this.status = Status.Done;
    this.tails.levelsOff = false;
    if (tracked !== null) {
      for (let i = 0; i < tracked.count; i++) search.climbFrom(tracked.at(i).point);
      const tries = modes.count > 0 && this.wanted === Method.Auto;
      if (tries && this.tryAroundModes(Method.GaussHermite, this.prepare(tolerance, logSlack), result)) return;
    }
    if (modes.count === 0 || (this.target.restarts > 0 && !this.trackedOnly)) search.run();
    const witness = this.target.witness;
    if (modes.count === 0 || (witness !== null && !witness.approves())) {
      result.set(-Infinity, 0);
      return;
    }
    this.byAnyMethod(this.prepare(tolerance, logSlack), logSlack, result);
    if (search.leftOut > -Infinity) result.error += 100 * exp(search.leftOut - result.logValue);
  }

  /** The highest mode that the tracked starts lead to, or without them the search; null where there is none. */
  highest(precision: f64): Mode | null {
    const search = this.search;
    const modes = search.modes;
    const tracked = this.tracked;
    modes.count = 0;
    search.precision = precision;
    if (tracked !== null) for (let i = 0; i < tracked.count; i++) search.climbFrom(tracked.at(i).point);
    if (modes.count === 0) search.run();
    let best = 0;
    for (let i = 1; i < modes.count; i++) if (modes.at(i).height > modes.at(best).height) best = i;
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
    this.noise = abs(top.height) * max(1, log(abs(top.height) / (1 + this.target.observations)) / 2 - 2);
    for (let k = top.first; k < top.size && top.regular; k++) this.noise += abs(top.point[k]) / top.spread(k);
    this.noise *= EPSILON;
    return min(0.1, max(max(tolerance, 8 * this.noise), exp(logSlack - top.logMass - 3)));
  }

  private byAnyMethod(tolerance: f64, logSlack: f64, result: Estimate): void {
    const wanted = this.wanted;
    const dimension = this.target.continuous;
    const modes = this.search.modes;
    if (wanted === Method.Auto || wanted === Method.GaussHermite) {
      if (this.tryAroundModes(Method.GaussHermite, tolerance, result)) return;
      const measured = measureNoise(this.target, modes.at(0), this.scratch);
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
    const samples = wanted === Method.Importance || (wanted === Method.Auto && dimension > CUBATURE_DIMENSIONS);
    if (!samples || (wanted === Method.Auto && tolerance < SAMPLING_REACH && dimension <= LATTICE_DIMENSIONS)) {
      // One line finds its own scale for less than it costs to measure it.
      const measures = dimension > 1 || wanted !== Method.Auto;
      for (let i = 0; i < modes.count; i++)
        if (measures && modes.at(i).regular) this.search.newton.probe.calibrate(modes.at(i));
      const latticeFirst = dimension > (wanted === Method.Auto ? 1 : CUBATURE_DIMENSIONS);
      if (latticeFirst && this.tryAroundModes(Method.Lattice, tolerance, result)) return;
    }
    if (samples) {
      this.importance().integrate(modes, tolerance, result);
      this.used = Method.Importance;
      // The mass has run up a spike for as far as doubles can follow.
      const ranAway = !modes.at(0).regular && modes.at(0).height > result.logValue + 100;
      if (ranAway && this.importance().run.onBrink > 0.05) this.status = Status.Unbounded;
      return;
    }

    const cubature = this.cubature();
    // A plateau under a vague prior shows only far out. On one line it costs little to look there.
    const mayLevelOff = dimension === 1 || (this.target.restarts > 0 && (dimension === 2 || this.tails.levelsOff));
    if (this.target.hasPrior && mayLevelOff) cubature.reachOut(this.target.isObserved ? 20 : dimension === 1 ? 2 : 0);
    cubature.searches = !this.trackedOnly;
    cubature.integrate(modes, 0.7 * tolerance, logSlack, result);
    this.used = Method.Adaptive;
    if (cubature.unbounded) this.status = Status.Unbounded;
  }

  /** Applies a rule for smooth peaks to each mode, and says whether the sum met the tolerance. */
  private tryAroundModes(method: Method, tolerance: f64, result: Estimate): bool {
    const modes = this.search.modes;
    const dimension = this.target.continuous;
    if (method === Method.Lattice && dimension > LATTICE_DIMENSIONS) return false;
    for (let i = 0; i < modes.count; i++) if (!modes.at(i).regular || this.isKinked(modes.at(i))) return false;
    if (modes.hasNarrowWithinWide(-2 * log(tolerance)) || this.hasNeedles()) return false;

    const forced = this.wanted === method;
    result.set(-Infinity, 0);
    for (let i = 0; i < modes.count; i++) {
      this.nodes.mode = modes.at(i);
      const share = exp(modes.at(i).logMass - modes.at(0).logMass) * f64(modes.count);
      const allowed = min(0.3, tolerance / share);
      let met: bool;
      if (method === Method.GaussHermite) {
        this.hermite.survey(modes.count === 1);
        // An outlier that changes component, or a step, leaves a shoulder beyond the sight of the low orders and the axes.
        const hasShoulders = this.target.mayHaveNeedles && this.target.observations < 1000;
        this.hermite.leastOrder = hasShoulders && dimension <= 3 ? 13 : 0;
        met =
          (!hasShoulders && this.tryInterpolant(allowed)) ||
          this.hermite.integrate(allowed, forced ? 2e6 : this.mostNodes(tolerance), !forced, this.part);
        this.nodes.edge = -1;
      } else {
        if (this.lattice === null) this.lattice = new Lattice(this.target, this.nodes);
        this.tails.measure(0);
        met = !this.tails.levelsOff && (this.lattice as Lattice).integrate(allowed, this.part);
      }
      if (!met) return false;
      result.include(this.part.logValue, this.part.error);
    }
    this.used = method;
    return result.error <= tolerance;
  }

  private tryInterpolant(tolerance: f64): bool {
    const target = this.target;
    const fits = target.continuous > 1 && target.continuous <= INTERPOLANT_DIMENSIONS && this.search.modes.count === 1;
    if (!fits || !target.isDear || this.tracked !== null || this.nodes.edge >= 0) return false;
    if (this.interpolant === null) this.interpolant = new Interpolant(target);
    return (this.interpolant as Interpolant).integrate(this.nodes.mode, tolerance, this.tails, this.part);
  }

  /** The size of Gauss–Hermite rule beyond which another method is quicker. */
  private mostNodes(tolerance: f64): f64 {
    const target = this.target;
    if (target.continuous <= LATTICE_DIMENSIONS || tolerance >= SAMPLING_REACH)
      return target.continuous === 1 ? 32 : 5000;
    return min(5e6, (0.3 * target.budget) / target.costOfValue);
  }

  /** Whether a kink or an edge lies where the mode has mass, which would fool a rule for smooth peaks. */
  private isKinked(mode: Mode): bool {
    if (this.target.smooth || this.target.hiddenKinks) return this.target.hiddenKinks;
    let level: Cubature | null = this.cubature();
    for (let k = mode.first; level !== null; k++, level = level.inner) {
      let variance: f64 = 0;
      for (let j = mode.first; j <= k; j++) {
        mode.axis(j, this.scratch);
        variance += this.scratch[k] * this.scratch[k];
      }
      level.breaks.locate(mode.point);
      const reach = 12 * sqrt(variance);
      if (level.breaks.anyWithin(mode.point[k] - reach, mode.point[k] + reach)) return true;
    }
    return false;
  }

  private hasNeedles(): bool {
    const modes = this.search.modes;
    if (!this.target.mayHaveNeedles || this.target.continuous > CUBATURE_DIMENSIONS) return false;
    for (let level: Cubature | null = this.cubature(); level !== null; level = level.inner) {
      level.peaks.needles.locate(modes.at(0), modes, MOST_NEEDLES, 8);
      if (level.peaks.needles.count > 0) return true;
    }
    return false;
  }
}
