import { copy, Doubles } from "../arrays";
import { Mode, Modes } from "../optimize/mode";
import { Search } from "../optimize/search";
import { Target } from "../optimize/target";
import { Breaks } from "./breaks";
import { NarrowFeatures } from "./narrow-features";

const MOST_RIDGES: i32 = 6;

/** The peaks over one coordinate and all later ones, given the earlier ones. A nested integral's line is laid from them. */
export class LinePeaks {
  readonly list: Modes;
  /** Those of the line before. */
  readonly before: Modes;
  readonly narrowFeatures: NarrowFeatures;
  private search: Search;
  private trial: Mode;

  constructor(
    private target: Target,
    private point: Doubles,
    private coordinate: i32,
    private breaks: Breaks,
  ) {
    const search = new Search(target, point, coordinate);
    search.precision = 0.05;
    this.search = search;
    this.list = search.modes;
    this.before = new Modes(target.dimension);
    this.narrowFeatures = new NarrowFeatures(target, coordinate);
    this.trial = new Mode(target.dimension);
  }

  /** Moves a mode to the present outer coordinates along its ridge, and optimises from there. */
  follow(mode: Mode): void {
    const trial = this.trial;
    const size = mode.size;
    trial.assign(mode);
    trial.first = this.coordinate;
    if (mode.first < trial.first) {
      copy(trial.point, this.point, trial.first);
      for (let k = trial.first; k < size; k++) {
        let pull: f64 = 0;
        for (let j = mode.first; j < k; j++) pull += mode.factor[k * size + j] * (trial.point[j] - mode.point[j]);
        trial.point[k] = mode.point[k] - pull * mode.conditionalSd(k);
      }
      this.optimise(mode);
    }
    if (this.list.indexOf(trial) < 0) this.list.add(trial);
  }

  private optimise(mode: Mode): void {
    const trial = this.trial;
    // Far out the ridge may have bent away, and the mode's own place is the better start.
    trial.logDensity = this.target.valueAt(trial.point);
    if (!(trial.logDensity > mode.logDensity - 8)) {
      const point = this.point;
      for (let k = trial.first; k < trial.size; k++) point[k] = mode.point[k];
      const logDensity = this.target.valueAt(point);
      if (logDensity > trial.logDensity) copy(trial.point, point, trial.size);
      trial.logDensity = max(trial.logDensity, logDensity);
    }
    if (trial.logDensity === -Infinity) this.moveIfHigher(this.breaks.amidJumps());
    if (trial.logDensity === -Infinity) {
      trial.measure();
    } else if (this.target.isSmoothFrom(this.coordinate)) {
      this.search.newton.optimise(trial, 0.05, null, 30);
    } else {
      trial.regular = false;
      // The optimiser only comes close to a kink, which a narrow peak does not forgive.
      this.moveIfHigher(this.breaks.kinkNear(trial.point[this.coordinate]));
      if (trial.logDensity < mode.logDensity - 8) this.search.newton.lineSearch.optimiseByCoordinate(trial, 0.5);
      this.search.newton.lineSearch.calibrate(trial);
    }
  }

  private moveIfHigher(candidate: f64): void {
    const trial = this.trial;
    const position = trial.point[this.coordinate];
    if (!isFinite(candidate)) return;
    trial.point[this.coordinate] = candidate;
    const logDensity = this.target.valueAt(trial.point);
    if (logDensity > trial.logDensity) trial.logDensity = logDensity;
    else trial.point[this.coordinate] = position;
  }

  /** Adds the peaks that a grid search finds, and those on the ridges of the line before, if that had more. */
  findRidges(): void {
    const ridges = this.before;
    const peaks = this.list;
    this.search.searchAround();
    if (ridges.count > peaks.count) for (let i = 0; i < ridges.count; i++) this.search.optimiseFrom(ridges.at(i).point);
    ridges.count = 0;
    for (let i = 0; i < min(peaks.count, MOST_RIDGES); i++) if (peaks.at(i).regular) ridges.add(peaks.at(i));
  }

  /** Makes each narrow feature a peak, so that panels end there. */
  addNarrowFeatures(top: Mode, most: i32): void {
    const k = this.coordinate;
    const narrowFeatures = this.narrowFeatures;
    const trial = this.trial;
    narrowFeatures.locate(top, this.list, most, Infinity);
    for (let i = 0; i < narrowFeatures.count; i++) {
      trial.assign(top);
      trial.point[k] = narrowFeatures.positions[i];
      trial.factor[k * trial.size + k] = 8 / narrowFeatures.steps[i];
      trial.logVolume = -Infinity;
      this.list.add(trial);
    }
  }
}
