import { copy, Doubles, doubles, indexOfLargest } from "../arrays";
import { Size } from "../evaluate/op";
import { exp } from "../math/scalar";
import { Cell } from "./cells";
import { GridSearch } from "./grid-search";
import { Modality } from "./modality";
import { Mode, Modes } from "./mode";
import { Newton, Outcome } from "./newton";
import { NEGLIGIBLE } from "./profile";
import { Profiles } from "./profiles";
import { Roots } from "./roots";
import { Starts } from "./starts";
import { Target } from "./target";

const MOST_MODES: i32 = 400;
/** Optimisations that end on a plateau or in noise all seem to find a mode of their own. */
const MOST_IRREGULAR: i32 = 24;
/** Any start leads to the mode of a concave log-density, and a good one only shortens the way. */
const STARTS_IF_CONCAVE: i32 = 8;
const MOST_GRID_SEARCHES: i32 = 16;
const MOST_NESTED_GRID_SEARCHES: i32 = 3;
/** The highest peaks of a profile that serve as starts. If more matter, no rule around modes will serve. */
const MOST_PEAKS: i32 = 24;

/**
 * Finds the local modes of a target over its continuous coordinates, by multistart optimisation. The first starts are
 * scattered. Further ones are the peaks of the profiles and of grid searches through the modes found so far, and the
 * images of those modes under the model's symmetries. A concave log-density has one mode, and is optimised once.
 */
export class Search {
  readonly newton: Newton;
  readonly modes: Modes;
  precision: f64 = 1e-8;
  /** That of an optimisation which can lead to only one mode, where a rough one will do until it is polished. */
  roughPrecision: f64 = 0;
  readonly profiles: Profiles;
  /** The log mass of the heaviest mode for which there was no room. */
  private dropped: f64 = -Infinity;
  private irregular: i32 = 0;
  readonly starts: Starts;
  private trial: Mode;
  private center: Mode;
  private gridSearch: GridSearch;
  private logDensities: Doubles;

  /** It searches the coordinates from `first` on. `point` holds the earlier ones. */
  constructor(
    private target: Target,
    readonly point: Doubles,
    private first: i32,
  ) {
    const size = target.dimension;
    const starts = new Starts(target, point);
    const center = new Mode(size);
    const gridSearch = new GridSearch(target, starts, center);
    this.newton = new Newton(target);
    this.modes = new Modes(size);
    this.profiles = new Profiles(target, first);
    this.starts = starts;
    this.trial = new Mode(size);
    this.center = center;
    this.gridSearch = gridSearch;
    this.logDensities = doubles(gridSearch.positions.length);
  }

  private get isWhole(): bool {
    return this.first === this.target.discrete;
  }

  /** Forgets all that has been found. */
  clear(): void {
    this.modes.count = 0;
    this.dropped = -Infinity;
    this.profiles.clear();
  }

  /** The share of the mass that the search knows of, and that neither the modes nor the profiles stand for. */
  get shareLeftOut(): f64 {
    if (this.profiles.traced.length > 0) return this.profiles.shareLeftOut;
    return this.dropped > -Infinity ? 100 * exp(this.dropped - this.modes.at(0).logMass) : 0;
  }

  /** Optimises from a start, and says whether that found a new mode that may matter. */
  optimiseFrom(start: Doubles): bool {
    const trial = this.trial;
    const modes = this.modes;
    trial.first = this.first;
    for (let k = 0; k < trial.size; k++) trial.point[k] = k < trial.first ? this.point[k] : start[k];
    const isSure = this.target.isConcave || this.newton.startsNear;
    const precision = max(this.precision, isSure ? this.roughPrecision : 0);
    if (
      this.newton.optimise(trial, precision, modes.count > 0 ? modes : null, this.isWhole ? 200 : 30) !==
      Outcome.Converged
    )
      return false;
    if (!trial.isResolved()) trial.regular = false;
    const known = modes.indexOf(trial);
    if (modes.count === 0) this.irregular = 0;
    if (known >= 0) {
      if (modes.at(known).regular || (!trial.regular && trial.logDensity <= modes.at(known).logDensity)) return false;
      modes.remove(known);
    }
    if (
      !trial.regular &&
      known < 0 &&
      ++this.irregular > MOST_IRREGULAR &&
      trial.logDensity < modes.at(0).logDensity + 1
    ) {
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

  /** Optimises again from each mode, to the full precision. */
  polish(): void {
    const rough = this.modes.copy();
    this.roughPrecision = 0;
    this.modes.count = 0;
    for (let i = 0; i < rough.count; i++) {
      this.newton.startsNear = rough.at(i).regular;
      this.optimiseFrom(rough.at(i).point);
    }
    this.newton.startsNear = false;
  }

  /** Adds to `modes` all that it can find. */
  run(): void {
    const target = this.target;
    let guesses: Modes | null = null;
    if (target.smooth && !target.isMultimodal && this.modes.count === 0)
      guesses = target.rough === null ? this.exploreSubsample() : this.exploreRoughly();
    if (guesses === null || !this.confirm(guesses)) this.explore();
  }

  /** The modes on the rough points. */
  private exploreRoughly(): Modes {
    const target = this.target;
    const monitor = target.monitor;
    target.monitor = null;
    target.swapPoints();
    this.explore();
    target.swapPoints();
    target.monitor = monitor;
    const guesses = this.modes.copy();
    this.modes.count = 0;
    return guesses;
  }

  /**
   * The modes on the subsample. One that rests on a few of its rows in some direction says nothing of the other rows,
   * and shows by its heavy tails.
   */
  private exploreSubsample(): Modes | null {
    const subsample = this.target.subsample;
    if (subsample === null) return null;
    const search = new Search(subsample, this.point, this.first);
    const modes = search.modes;
    subsample.budget = 0.1 * this.target.budget;
    search.precision = 1e-3;
    search.explore();
    for (let i = 0; i < modes.count && !subsample.isConcave; i++) if (search.hasHeavyTails(modes.at(i))) return null;
    return subsample.budget > 0 ? modes : null;
  }

  /** Whether the log-density falls by much less than a normal one's 4.5, three standard deviations out along some axis. */
  private hasHeavyTails(mode: Mode): bool {
    const target = this.target;
    const z = this.trial.point;
    for (let axis = mode.first; axis < mode.size; axis++) {
      for (let side = 0; side < 2; side++) {
        for (let k = 0; k < mode.size; k++) z[k] = k === axis ? f64(6 * side - 3) : 0;
        mode.unwhiten(z);
        target.place(side, z);
      }
      target.evaluate(2);
      if (mode.logDensity - 0.5 * (target.values[0] + target.values[1]) < 3.7) return true;
    }
    return false;
  }

  /**
   * Optimises from each mode of a cheaper target. That stands for the whole search only if each stays in its place and
   * has the scale that it should: otherwise the cheaper one blurs what matters.
   */
  private confirm(guesses: Modes): bool {
    const subsample = this.target.rough === null ? this.target.subsample : null;
    const shrinkage = subsample === null ? 1 : sqrt(subsample.observations / this.target.observations);
    // Only a subsample's modes have a sampling error.
    const reach = subsample === null ? 1 : f64(4 * this.target.continuous + 16);
    const slack = subsample === null ? 0.05 : 0.3;
    const trial = this.trial;
    for (let i = 0; i < guesses.count; i++) {
      const guess = guesses.at(i);
      if (!guess.regular) return false;
      this.newton.startsNear = true;
      this.optimiseFrom(guess.point);
      this.newton.startsNear = false;
      if (this.modes.count !== i + 1 || !trial.regular) return false;
      if (this.target.isConcave) return true;
      if (!(guess.distanceSquared(trial.point) < reach)) return false;
      for (let k = trial.first; k < trial.size; k++)
        if (!(abs(trial.conditionalSd(k) / (shrinkage * guess.conditionalSd(k)) - 1) < slack)) return false;
    }
    return this.modes.count > 0;
  }

  private explore(): void {
    const target = this.target;
    const modes = this.modes;
    this.starts.rewind();
    for (let tries = 0; tries < 64 && (tries === 0 || modes.count === 0); tries++) this.optimiseFromBestStart(tries);
    if (modes.count === 0 || target.isConcave || this.hasOnlyMode) return;
    this.followProfiles();
    // The more modes there are, the smaller the basin of one that is still missing.
    for (let misses = 0; misses < target.restarts * min(this.distinctModes, 8) && target.budget > 0; ) {
      this.starts.next(this.trial.point);
      this.settleConcavePart();
      misses = this.optimiseFrom(this.trial.point) && !this.isOnProfileOfSteps(this.trial) ? 0 : misses + 1;
      if (this.hasOnlyMode) return;
    }
    for (let searches = 0; searches < MOST_MODES && target.budget > 0 && this.takeUnsearched(); searches++) {
      for (let k = target.discrete; k < this.concaveFrom && searches < MOST_GRID_SEARCHES; k++) this.searchAlong(k);
      this.permuteLabels();
      this.visitPeriodicImages();
    }
    this.followProfiles();
  }

  /** Every step of a change point has a mode, and those on the ridge that its profile follows count as one. */
  private isOnProfileOfSteps(mode: Mode): bool {
    const traced = this.profiles.traced;
    return traced.length > 0 && traced[0].axis.ownTerms !== null && traced[0].passesThrough(mode);
  }

  private get distinctModes(): i32 {
    let count = 1;
    for (let i = 1; i < this.modes.count; i++) count += i32(!this.isOnProfileOfSteps(this.modes.at(i)));
    return count;
  }

  private get hasOnlyMode(): bool {
    return this.target.modality === Modality.Unimodal && this.modes.at(0).regular;
  }

  /** An irregular mode may be on the way up a spike, whose tip only a value from the data hits. */
  private get concaveFrom(): i32 {
    return this.modes.leader().regular ? this.target.concaveFrom : this.target.dimension;
  }

  /** Where a start's later coordinates have only one best value given the earlier ones, they are moved there. */
  private settleConcavePart(): void {
    const trial = this.trial;
    trial.first = this.concaveFrom;
    for (let k = trial.first; k < trial.size; k++) trial.point[k] = this.modes.leader().point[k];
    if (trial.first < trial.size) this.newton.optimise(trial, 1, null, 10);
  }

  /** Traces each axis through the heaviest mode, and optimises from the peaks of its profile. */
  private followProfiles(): void {
    for (let i = 0; i < this.target.axes.length; i++) {
      const profile = this.profiles.trace(i, this.modes.leader());
      if (profile === null) continue;
      const cells = profile.cells;
      for (let tries = 0, ceiling = Infinity; tries < MOST_PEAKS; tries++) {
        const peak = cells.highestPeakBelow(ceiling);
        if (peak < 0 || cells.get(peak, Cell.LogMarginal) < profile.highest - NEGLIGIBLE) break;
        ceiling = cells.get(peak, Cell.LogMarginal);
        cells.readPoint(peak, this.trial.point);
        this.optimiseFrom(this.trial.point);
      }
    }
  }

  /**
   * Only searches on grids through the heaviest few of `modes`, which is cheap enough for every line of a nested
   * integral.
   */
  searchAround(): void {
    this.starts.rewind();
    this.irregular = 0;
    for (let searches = 0; searches < MOST_NESTED_GRID_SEARCHES && this.takeUnsearched(); searches++) {
      for (let k = this.first; k < this.center.size; k++) this.searchAlong(k);
    }
  }

  /** Makes `center` the heaviest mode that matters and has not been searched from, if there is one. */
  private takeUnsearched(): bool {
    const modes = this.modes;
    for (let i = 0; i < modes.count; i++) {
      const mode = modes.at(i);
      if (mode.isSearched || mode.logMass < modes.leader().logMass - NEGLIGIBLE) continue;
      mode.isSearched = true;
      if (i > 0 && this.isOnProfileOfSteps(mode)) continue;
      this.center.assign(mode);
      return true;
    }
    return false;
  }

  private permuteLabels(): void {
    const labelPermutations = this.target.labelPermutations;
    const center = this.center;
    for (let at = 0; at < labelPermutations.length; at += center.size) {
      for (let k = 0; k < center.size; k++) {
        this.trial.point[k] = labelPermutations[at + k] < 0 ? 0 : center.point[labelPermutations[at + k]];
      }
      this.optimiseFrom(this.trial.point);
    }
  }

  /** Optimises from the periodic images of `center`. */
  private visitPeriodicImages(): void {
    const target = this.target;
    for (let i = 0; i < target.periodicImages.length && this.center.regular; i++) {
      const roots = target.periodicImages[i];
      if (!roots.perRow || target.points.count > 0) this.optimiseFromRoot(roots);
    }
  }

  private optimiseFromRoot(roots: Roots): void {
    const position = roots.ofRow(this.center.point, this.target.points, 0);
    if (!isFinite(position)) return;
    const trial = this.trial;
    trial.assign(this.center);
    trial.point[roots.coordinate] = position;
    // From a kink, Newton's first step may leap to another mode. Small steps along the axes stay near this one.
    if (!this.target.smooth && this.target.continuous > 1) {
      trial.logDensity = this.target.valueAt(trial.point);
      this.newton.lineSearch.optimiseByCoordinate(trial, 0.1);
    }
    this.optimiseFrom(trial.point);
  }

  private optimiseFromBestStart(failures: i32): void {
    const target = this.target;
    const start = this.trial.point;
    const count = min<i32>(
      4 + 4 * target.continuous,
      target.isConcave && failures === 0 ? STARTS_IF_CONCAVE : Size.Batch,
    );
    for (let i = 0; i < count; i++) {
      this.starts.next(start);
      if (i === 0) for (let k = target.discrete; k < target.dimension; k++) start[k] = 0;
      // The density may overflow wherever the prior has its mass.
      else if (failures > 0 && i & 1) this.starts.scatter(start);
      target.place(i, start);
    }
    target.evaluate(count);
    const best = indexOfLargest(target.values, count);
    for (let k = 0; k < target.dimension; k++) start[k] = target.batch[k * Size.Batch + best];
    if (target.values[best] > -Infinity) this.optimiseFrom(start);
  }

  /** Whether a point of the grid lies next to a known mode. */
  private isAtMode(coordinate: i32, position: f64, logDensity: f64): bool {
    const point = this.trial.point;
    copy(point, this.center.point, this.center.size);
    point[coordinate] = position;
    for (let i = 0; i < this.modes.count; i++) {
      const mode = this.modes.at(i);
      const distance = mode.distanceSquared(point);
      if (distance < 1 && abs(mode.logDensity - logDensity) < distance + 1e-6) return true;
    }
    return false;
  }

  private optimiseFromPosition(coordinate: i32, position: f64): bool {
    copy(this.trial.point, this.center.point, this.center.size);
    this.trial.point[coordinate] = position;
    return this.optimiseFrom(this.trial.point);
  }

  /** Looks along one coordinate through `center`, and optimises from the highest of the other peaks on that line. */
  private searchAlong(coordinate: i32): void {
    const target = this.target;
    const logDensities = this.logDensities;
    const positions = this.gridSearch.positions;
    // A prior's own peak may hold a mode that the grid does not show, once the other coordinates have moved.
    const triesPriors = target.continuous === 1 || (this.isWhole && target.isObserved && target.continuous <= 3);
    for (let i = 0; i < target.startsFromData.length && triesPriors; i++) {
      const roots = target.startsFromData[i];
      if (roots.coordinate === coordinate && !roots.perRow) this.optimiseFromRoot(roots);
    }
    const isFew = this.isWhole && target.observations <= 16;
    const isRough = this.modes.count > 1 && target.isObserved;
    this.gridSearch.lay(coordinate, this.isWhole, target.hasPrior && (isFew || isRough));
    const count = this.gridSearch.count;
    target.evaluateAlong(this.center.point, coordinate, positions, count, logDensities);
    let before = -Infinity;
    for (let i = 0; i < count; i++) {
      const logDensity = logDensities[i];
      const isPeak = logDensity > before && (i + 1 === count || logDensity >= logDensities[i + 1]);
      if (!isPeak || positions[i] === this.center.point[coordinate]) logDensities[i] = -Infinity;
      before = logDensity;
    }
    for (let misses = 0; misses < 2 && target.budget > 0; ) {
      const best = indexOfLargest(logDensities, count);
      if (logDensities[best] === -Infinity) return;
      const position = positions[best];
      if (!this.isAtMode(coordinate, position, logDensities[best]) && !this.optimiseFromPosition(coordinate, position))
        misses++;
      logDensities[best] = -Infinity;
    }
  }
}
