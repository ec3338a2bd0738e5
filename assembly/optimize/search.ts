import { copy, Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { exp } from "../math/scalar";
import { Cell } from "./cells";
import { Mode, Modes } from "./mode";
import { Climb, Newton } from "./newton";
import { NEGLIGIBLE, Profile } from "./profile";
import { Scan } from "./scan";
import { Starts } from "./starts";
import { Roots, Target } from "./target";

const MOST_MODES: i32 = 400;
/** Climbs that end on a plateau or in noise all seem to find a mode of their own. */
const MOST_IRREGULAR: i32 = 24;
const MOST_SCANS: i32 = 16;
const MOST_NESTED_SCANS: i32 = 3;
/** The highest peaks of a profile that are climbed from. If more matter, no rule around modes will serve. */
const MOST_PEAKS: i32 = 24;

/**
 * Finds the modes of a target over its continuous coordinates, by climbing from scattered starts and from
 * the peaks of scans through the modes found so far.
 */
export class Search {
  readonly newton: Newton;
  readonly modes: Modes;
  precision: f64 = 1e-8;
  /** The share of the mass that the profiles may leave out. */
  tolerance: f64 = 1e-6;
  /** The profiles that the last search has traced, one for each axis of the target. */
  readonly traced: Profile[] = [];
  private profiles: Profile[] = [];
  /** The log mass of the heaviest mode for which there was no room. */
  private dropped: f64 = -Infinity;
  private irregular: i32 = 0;
  readonly starts: Starts;
  private trial: Mode;
  private center: Mode;
  private scan: Scan;
  private heights: Doubles;

  /** It searches the coordinates from `first` on. `point` holds the earlier ones. */
  constructor(
    private target: Target,
    readonly point: Doubles,
    private first: i32,
  ) {
    const size = target.dimension;
    const starts = new Starts(target, point);
    const center = new Mode(size);
    const scan = new Scan(target, starts, center);
    this.newton = new Newton(target);
    this.modes = new Modes(size);
    this.starts = starts;
    this.trial = new Mode(size);
    this.center = center;
    this.scan = scan;
    this.heights = doubles(scan.positions.length);
  }

  private get isWhole(): bool {
    return this.first === this.target.discrete;
  }

  /** Forgets all that has been found. */
  clear(): void {
    this.modes.count = 0;
    this.dropped = -Infinity;
    if (this.traced.length > 0) this.traced.length = 0;
  }

  /** The share of the mass that the search knows of, and that neither the modes nor the profiles stand for. */
  get shareLeftOut(): f64 {
    const traced = this.traced;
    let share =
      traced.length > 0 || this.dropped === -Infinity ? 0 : 100 * exp(this.dropped - this.modes.at(0).logMass);
    for (let i = 0; i < traced.length; i++)
      if (traced[i].logRest > -Infinity) share += exp(traced[i].logRest - traced[i].logMass);
    return share;
  }

  /** Whether a grid was too long to be followed to its end. */
  get isCutShort(): bool {
    for (let i = 0; i < this.traced.length; i++)
      if (this.traced[i].isCutShort && this.traced[i].axis.isGridded) return true;
    return false;
  }

  /** Climbs from a start, and says whether that found a new mode that may matter. */
  climbFrom(start: Doubles): bool {
    const trial = this.trial;
    const modes = this.modes;
    trial.first = this.first;
    for (let k = 0; k < trial.size; k++) trial.point[k] = k < trial.first ? this.point[k] : start[k];
    if (
      this.newton.climb(trial, this.precision, modes.count > 0 ? modes : null, this.isWhole ? 200 : 30) !==
      Climb.Arrived
    )
      return false;
    if (!trial.isResolved()) trial.regular = false;
    const known = modes.indexOf(trial);
    if (modes.count === 0) this.irregular = 0;
    if (known >= 0) {
      if (modes.at(known).regular || (!trial.regular && trial.height <= modes.at(known).height)) return false;
      modes.remove(known);
    }
    if (!trial.regular && known < 0 && ++this.irregular > MOST_IRREGULAR && trial.height < modes.at(0).height + 1) {
      return false;
    }
    const monitor = this.target.monitor;
    if (monitor !== null && this.isWhole) monitor.arrive(trial);
    modes.add(trial);
    if (modes.count <= MOST_MODES) return known < 0 && trial.logMass > modes.leader().logMass - NEGLIGIBLE;
    modes.count = MOST_MODES;
    this.dropped = max(this.dropped, modes.at(MOST_MODES).logMass);
    return false;
  }

  /** Adds to `modes` all that it can find. */
  run(): void {
    if (!this.runRoughly()) this.explore();
  }

  /**
   * Explores on the rough points, and climbs on the real ones from each mode found. That stands for the whole
   * search only if each mode stays in its place and keeps its width: otherwise the rough points blur what matters.
   */
  private runRoughly(): bool {
    const target = this.target;
    const modes = this.modes;
    const monitor = target.monitor;
    if (target.rough === null || !target.smooth || target.isMultimodal || modes.count > 0) return false;
    target.monitor = null;
    target.swapPoints();
    this.explore();
    target.swapPoints();
    target.monitor = monitor;

    const guesses = new Modes(target.dimension);
    for (let i = 0; i < modes.count; i++) guesses.add(modes.at(i));
    modes.count = 0;
    for (let i = 0; i < guesses.count; i++) {
      const guess = guesses.at(i);
      if (!guess.regular) return false;
      this.climbFrom(guess.point);
      const trial = this.trial;
      const stays = modes.count === i + 1 && trial.regular && trial.distanceSquared(guess.point) < 1;
      if (!(stays && abs(trial.logVolume - guess.logVolume) < 0.05)) return false;
    }
    return modes.count > 0;
  }

  private explore(): void {
    const target = this.target;
    const modes = this.modes;
    this.starts.rewind();
    for (let tries = 0; tries < 64 && (tries === 0 || modes.count === 0); tries++) this.climbFromBestStart(tries);
    if (modes.count === 0 || target.isConcave) return;
    this.followProfiles(false);
    // The more modes there are, the smaller the basin of one that is still missing.
    for (let misses = 0; misses < target.restarts * min(modes.count, 8) && target.budget > 0; ) {
      this.starts.next(this.trial.point);
      misses = this.climbFrom(this.trial.point) ? 0 : misses + 1;
    }
    for (let scans = 0; scans < MOST_MODES && target.budget > 0 && this.takeUnscanned(); scans++) {
      for (let k = target.discrete; k < target.dimension && scans < MOST_SCANS; k++) this.lookAlong(k);
      this.exchangeLabels();
      this.followEchoes();
    }
    this.followProfiles(true);
  }

  /** Traces each axis through the heaviest mode, and climbs from its peaks. `again` only where the last trace missed that mode. */
  private followProfiles(again: bool): void {
    const target = this.target;
    const profiles = this.profiles;
    for (let i = 0; i < target.axes.length; i++) {
      if (i === profiles.length) profiles.push(new Profile(target, target.axes[i], this.first));
      const profile = profiles[i];
      if (i === this.traced.length) this.traced.push(profile);
      if (again && (profile.isCutShort || profile.passesThrough(this.modes.leader()))) continue;
      profile.trace(this.modes.leader(), this.tolerance / f64(target.axes.length));
      const cells = profile.cells;
      for (let climbs = 0, ceiling = Infinity; climbs < MOST_PEAKS; climbs++) {
        const peak = cells.highestPeakBelow(ceiling);
        if (peak < 0 || cells.get(peak, Cell.LogDensity) < profile.highest - NEGLIGIBLE) break;
        ceiling = cells.get(peak, Cell.LogDensity);
        cells.readPoint(peak, this.trial.point);
        this.climbFrom(this.trial.point);
      }
    }
  }

  /** Only scans through the heaviest few of `modes`, which is cheap enough for every line of a nested integral. */
  lookAround(): void {
    this.starts.rewind();
    this.irregular = 0;
    for (let scans = 0; scans < MOST_NESTED_SCANS && this.takeUnscanned(); scans++) {
      for (let k = this.first; k < this.center.size; k++) this.lookAlong(k);
    }
  }

  /** Makes `center` the heaviest mode that matters and has not been scanned, if there is one. */
  private takeUnscanned(): bool {
    const modes = this.modes;
    for (let i = 0; i < modes.count; i++) {
      const mode = modes.at(i);
      if (mode.isScanned || mode.logMass < modes.leader().logMass - NEGLIGIBLE) continue;
      mode.isScanned = true;
      this.center.assign(mode);
      return true;
    }
    return false;
  }

  private exchangeLabels(): void {
    const labelPermutations = this.target.labelPermutations;
    const center = this.center;
    for (let at = 0; at < labelPermutations.length; at += center.size) {
      for (let k = 0; k < center.size; k++) {
        this.trial.point[k] = labelPermutations[at + k] < 0 ? 0 : center.point[labelPermutations[at + k]];
      }
      this.climbFrom(this.trial.point);
    }
  }

  /** Climbs from where a periodic density repeats `center`. */
  private followEchoes(): void {
    const target = this.target;
    for (let i = 0; i < target.periodicImages.length && this.center.regular; i++) {
      const roots = target.periodicImages[i];
      if (!roots.perRow || target.points.count > 0) this.climbFromRoot(roots);
    }
  }

  private climbFromRoot(roots: Roots): void {
    const position = roots.ofRow(this.center.point, this.target.points, 0);
    if (!isFinite(position)) return;
    const trial = this.trial;
    trial.assign(this.center);
    trial.point[roots.coordinate] = position;
    // From a kink, Newton's first step may leap to another hill. Small steps along the axes stay on this one.
    if (!this.target.smooth && this.target.continuous > 1) {
      trial.height = this.target.valueAt(trial.point);
      this.newton.probe.climbAxes(trial, 0.1);
    }
    this.climbFrom(trial.point);
  }

  private climbFromBestStart(failures: i32): void {
    const target = this.target;
    const start = this.trial.point;
    const count = min<i32>(4 + 4 * target.continuous, Size.Batch);
    for (let i = 0; i < count; i++) {
      this.starts.next(start);
      if (i === 0) for (let k = target.discrete; k < target.dimension; k++) start[k] = 0;
      // The density may overflow wherever the prior has its mass.
      else if (failures > 0 && i & 1) this.starts.scatter(start);
      target.place(i, start);
    }
    target.evaluate(count);
    let best = 0;
    for (let i = 1; i < count; i++) if (target.values[i] > target.values[best]) best = i;
    for (let k = 0; k < target.dimension; k++) start[k] = target.batch[k * Size.Batch + best];
    if (target.values[best] > -Infinity) this.climbFrom(start);
  }

  /** Whether a point of the scan lies just below the top of a known mode. */
  private isAtMode(coordinate: i32, position: f64, height: f64): bool {
    const point = this.trial.point;
    copy(point, this.center.point, this.center.size);
    point[coordinate] = position;
    for (let i = 0; i < this.modes.count; i++) {
      const mode = this.modes.at(i);
      const distance = mode.distanceSquared(point);
      if (distance < 1 && abs(mode.height - height) < distance + 1e-6) return true;
    }
    return false;
  }

  private climbAlong(coordinate: i32, position: f64): bool {
    copy(this.trial.point, this.center.point, this.center.size);
    this.trial.point[coordinate] = position;
    return this.climbFrom(this.trial.point);
  }

  /** Looks along one coordinate through `center`, and climbs from the highest of the other peaks on that line. */
  private lookAlong(coordinate: i32): void {
    const target = this.target;
    const heights = this.heights;
    const positions = this.scan.positions;
    // A prior's own peak may hold a mode that the scan does not show, once the other coordinates have moved.
    const triesPriors = target.continuous === 1 || (this.isWhole && target.isObserved && target.continuous <= 3);
    for (let i = 0; i < target.startsFromData.length && triesPriors; i++) {
      const roots = target.startsFromData[i];
      if (roots.coordinate === coordinate && !roots.perRow) this.climbFromRoot(roots);
    }
    const isFew = this.isWhole && target.observations <= 16;
    const isRough = this.modes.count > 1 && target.isObserved;
    this.scan.lay(coordinate, this.isWhole, target.hasPrior && (isFew || isRough));
    const count = this.scan.count;
    target.evaluateAlong(this.center.point, coordinate, positions, count, heights);
    let before = -Infinity;
    for (let i = 0; i < count; i++) {
      const height = heights[i];
      const isPeak = height > before && (i + 1 === count || height >= heights[i + 1]);
      if (!isPeak || positions[i] === this.center.point[coordinate]) heights[i] = -Infinity;
      before = height;
    }
    for (let misses = 0; misses < 2 && target.budget > 0; ) {
      let best = 0;
      for (let i = 1; i < count; i++) if (heights[i] > heights[best]) best = i;
      if (heights[best] === -Infinity) return;
      const position = positions[best];
      if (!this.isAtMode(coordinate, position, heights[best]) && !this.climbAlong(coordinate, position)) misses++;
      heights[best] = -Infinity;
    }
  }
}
