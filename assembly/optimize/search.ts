import { copy, Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { log } from "../math/scalar";
import { Mode, Modes } from "./mode";
import { Climb, Newton } from "./newton";
import { Starts } from "./starts";
import { Roots, Target } from "./target";

const MOST_MODES: i32 = 400;
/** Climbs that end on a plateau or in noise all seem to find a mode of their own. */
const MOST_IRREGULAR: i32 = 24;
const MOST_SCANS: i32 = 16;
const MOST_NESTED_SCANS: i32 = 3;
/** Rows whose landmarks a scan visits, for each value that it draws from the prior. */
const ROWS_PER_DRAW: i32 = 2;
/** Rungs in this ratio cannot step over a second peak as high as the first, where the two form a quartic. */
const RUNG_RATIO: f64 = 1.7;
const MOST_RUNGS: i32 = 80;
/** Modes this far below the best in log mass are not searched from. */
const HOPELESS: f64 = 30;

/**
 * Finds the modes of a target over its continuous coordinates, by climbing from scattered starts and from
 * the peaks of scans through the modes found so far.
 */
export class Search {
  readonly newton: Newton;
  readonly modes: Modes;
  precision: f64 = 1e-8;
  /** The log mass of the heaviest mode for which there was no room. */
  leftOut: f64 = -Infinity;
  private irregular: i32 = 0;
  private starts: Starts;
  private trial: Mode;
  private center: Mode;
  private positions: Doubles;
  private heights: Doubles;
  /** The landmarks of all rows, where these are so few that one run for all is the quickest. */
  private listed: usize = heap.alloc(8 * Size.Block);
  private isListed: bool = false;

  /** It searches the coordinates from `first` on. `point` holds the earlier ones. */
  constructor(
    private target: Target,
    readonly point: Doubles,
    private first: i32,
  ) {
    const size = target.dimension;
    const others = target.scanSize * (1 + 3 * ROWS_PER_DRAW * target.landmarks.length);
    const longest = 2 * (others + 2 * MOST_RUNGS + 1);
    this.newton = new Newton(target);
    this.modes = new Modes(size);
    this.starts = new Starts(target, point);
    this.trial = new Mode(size);
    this.center = new Mode(size);
    this.positions = doubles(longest);
    this.heights = doubles(longest);
  }

  private get isWhole(): bool {
    return this.first === this.target.discrete;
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
    let known = modes.indexOf(trial);
    if (known < 0 && !trial.regular && !this.target.smooth) known = this.sameHill();
    if (modes.count === 0) this.irregular = 0;
    if (known >= 0) {
      if (modes.at(known).regular || (!trial.regular && trial.height <= modes.at(known).height)) return false;
      modes.remove(known);
    }
    if (!trial.regular && known < 0 && ++this.irregular > MOST_IRREGULAR && trial.height < modes.at(0).height + 1) {
      return false;
    }
    const witness = this.target.witness;
    if (witness !== null && this.isWhole) witness.arrive(trial);
    modes.add(trial);
    if (modes.count <= MOST_MODES) return known < 0 && trial.logMass > modes.bar() - HOPELESS;
    modes.count = MOST_MODES;
    this.leftOut = max(this.leftOut, modes.at(MOST_MODES).logMass);
    return false;
  }

  /** Climbs stall all along a crease. This gives the index of a mode of like width that no valley parts from `trial`, or −1. */
  private sameHill(): i32 {
    const trial = this.trial;
    for (let i = 0; i < this.modes.count; i++) {
      const mode = this.modes.at(i);
      if (!mode.regular && abs(mode.logVolume - trial.logVolume) < 3 && this.newton.probe.joins(trial, mode)) return i;
    }
    return -1;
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
    const witness = target.witness;
    if (target.rough === null || !target.smooth || target.isRugged || modes.count > 0) return false;
    target.witness = null;
    target.swapPoints();
    this.explore();
    target.swapPoints();
    target.witness = witness;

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
    this.leftOut = -Infinity;
    for (let tries = 0; tries < 64 && (tries === 0 || modes.count === 0); tries++) this.climbFromBestStart(tries);
    if (modes.count === 0 || target.restarts === 0) return;

    // The more modes there are, the smaller the basin of one that is still missing.
    for (let misses = 0; misses < target.restarts * min(modes.count, 8) && target.budget > 0; ) {
      this.starts.next(this.trial.point);
      misses = this.climbFrom(this.trial.point) ? 0 : misses + 1;
    }
    for (let scans = 0; scans < MOST_MODES && target.budget > 0 && this.takeUnscanned(); scans++) {
      if (scans < MOST_SCANS) for (let k = target.discrete; k < target.dimension; k++) this.scan(k);
      this.exchangeLabels();
      this.followEchoes();
    }
  }

  /** Only scans through the heaviest few of `modes`, which is cheap enough for every line of a nested integral. */
  lookAround(): void {
    this.starts.rewind();
    this.irregular = 0;
    for (let scans = 0; scans < MOST_NESTED_SCANS && this.takeUnscanned(); scans++) {
      for (let k = this.first; k < this.center.size; k++) this.scan(k);
    }
  }

  /** Makes `center` the heaviest mode that matters and has not been scanned, if there is one. */
  private takeUnscanned(): bool {
    const modes = this.modes;
    for (let i = 0; i < modes.count; i++) {
      const mode = modes.at(i);
      if (mode.isScanned || mode.logMass < modes.bar() - HOPELESS) continue;
      mode.isScanned = true;
      this.center.assign(mode);
      return true;
    }
    return false;
  }

  private exchangeLabels(): void {
    const exchanges = this.target.exchanges;
    const center = this.center;
    for (let at = 0; at < exchanges.length; at += center.size) {
      for (let k = 0; k < center.size; k++) {
        this.trial.point[k] = exchanges[at + k] < 0 ? 0 : center.point[exchanges[at + k]];
      }
      this.climbFrom(this.trial.point);
    }
  }

  /** Climbs from where a periodic density repeats `center`. */
  private followEchoes(): void {
    const target = this.target;
    for (let i = 0; i < target.echoes.length && this.center.regular; i++) {
      const roots = target.echoes[i];
      if (roots.perRow && target.points.count === 0) continue;
      const position = this.starts.landmark(roots, this.center.point, 0);
      if (isFinite(position)) this.climbAlong(roots.coordinate, position);
    }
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

  /** Adds a position to the scan, which stays sorted and free of repeats. */
  private insert(position: f64, count: i32): i32 {
    const positions = this.positions;
    if (!isFinite(position)) return count;
    let place = count;
    while (place > 0 && positions[place - 1] > position) place--;
    if (place > 0 && positions[place - 1] === position) return count;
    for (let i = count; i > place; i--) positions[i] = positions[i - 1];
    positions[place] = position;
    return count + 1;
  }

  /**
   * Begins a scan with rungs on both sides of `center`. They lie close together for as far as the width that one
   * observation would leave, which from the end of a range means even steps in the log of the distance.
   */
  private layLadder(coordinate: i32): i32 {
    const center = this.center.point[coordinate];
    const spread = this.center.spread(coordinate);
    const n = this.target.observations;
    const isEven = this.center.mayBeEdge(coordinate);
    const reach = isEven ? log(8 * n) : 8 * sqrt(n) * spread;
    const steps = this.heights;
    let rungs = 0;
    for (let far = 0, step = 3 * spread; rungs < MOST_RUNGS && (rungs < 5 || far < 2); ) {
      steps[rungs++] = step;
      if (step < reach) step = isEven ? step + 0.5 : RUNG_RATIO * step;
      else step *= 4;
      if (!(step < reach)) far++;
    }
    let count = 0;
    for (let i = rungs - 1; i >= 0; i--) count = this.insert(center - steps[i], count);
    count = this.insert(center, count);
    for (let i = 0; i < rungs; i++) count = this.insert(center + steps[i], count);
    return count;
  }

  private choosePositions(coordinate: i32): i32 {
    const target = this.target;
    const starts = this.starts;
    let count = this.layLadder(coordinate);
    for (let i = 0; i < target.scanSize && this.isWhole; i++) count = this.insert(starts.draw(coordinate, i), count);
    for (let i = 0; i < target.landmarks.length; i++) {
      const roots = target.landmarks[i];
      if (roots.coordinate !== coordinate) continue;
      const rows = roots.perRow ? target.points.count : 1;
      const visits = min(rows, ROWS_PER_DRAW * target.scanSize);
      this.isListed = rows <= Size.Block;
      if (this.isListed) roots.write(this.center.point, target.points, 0, rows, this.listed);
      for (let j = 0; j < visits; j++) {
        // One row from each of equal stretches, so that neither order nor period hides a cluster.
        const row = i32((i64(j) * i64(rows) + i64(starts.below(rows))) / i64(visits));
        const root = this.landmarkOf(roots, visits === rows ? j : row);
        count = this.insert(root, count);
        if (!roots.perRow && target.continuous === 1 && isFinite(root)) this.climbAlong(coordinate, root);
      }
      if (visits < rows && target.points.weights && this.isWhole) count = this.addHeavyRows(roots, count);
    }
    // Among few observations, a lone one may have a peak of its own that matters.
    const isFew = this.isWhole && target.hasPrior && target.observations <= 16;
    return target.isRugged || isFew ? this.addValleys(count) : count;
  }

  private landmarkOf(roots: Roots, row: i32): f64 {
    return this.isListed
      ? load<f64>(this.listed + usize(row << 3))
      : this.starts.landmark(roots, this.center.point, row);
  }

  /** Adds one landmark from each of equal shares of the weight, since a few rows may hold a whole cluster. */
  private addHeavyRows(roots: Roots, count: i32): i32 {
    const points = this.target.points;
    let total: f64 = 0;
    for (let row = 0; row < points.count; row++) total += points.weightOf(row);
    const share = total / f64(ROWS_PER_DRAW * this.target.scanSize);
    for (let row = 0, due = 0.5 * share; row < points.count; row++) {
      due -= points.weightOf(row);
      if (!(due < 0 && share > 0)) continue;
      due -= share * floor(due / share);
      count = this.insert(this.landmarkOf(roots, row), count);
    }
    return count;
  }

  /** Halves each gap of the scan, since its two ends may lie on narrow peaks of their own. */
  private addValleys(count: i32): i32 {
    const positions = this.positions;
    for (let i = count - 1; i > 0; i--) count = this.insert(0.5 * (positions[i] + positions[i - 1]), count);
    return count;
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
  private scan(coordinate: i32): void {
    const heights = this.heights;
    const count = this.choosePositions(coordinate);
    this.target.evaluateAlong(this.center.point, coordinate, this.positions, count, heights);
    let before = -Infinity;
    for (let i = 0; i < count; i++) {
      const height = heights[i];
      const isPeak = height > before && (i + 1 === count || height >= heights[i + 1]);
      if (!isPeak || this.positions[i] === this.center.point[coordinate]) heights[i] = -Infinity;
      before = height;
    }
    for (let misses = 0; misses < 2 + this.target.scanSize / 32 && this.target.budget > 0; ) {
      let best = 0;
      for (let i = 1; i < count; i++) if (heights[i] > heights[best]) best = i;
      if (heights[best] === -Infinity) return;
      const position = this.positions[best];
      if (!this.isAtMode(coordinate, position, heights[best]) && !this.climbAlong(coordinate, position)) misses++;
      heights[best] = -Infinity;
    }
  }
}
