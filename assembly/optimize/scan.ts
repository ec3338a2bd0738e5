import { Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { log } from "../math/scalar";
import { Mode } from "./mode";
import { Starts } from "./starts";
import { Roots, Target } from "./target";

/** Rows whose landmarks a scan visits, for each value that it draws from the prior. */
const ROWS_PER_DRAW: i32 = 2;
/** The rows that a thorough scan visits at least. */
const THOROUGH_ROWS: i32 = 128;
/** Rungs in this ratio cannot step over a second peak as high as the first, where the two form a quartic. */
const RUNG_RATIO: f64 = 1.7;
const MOST_RUNGS: i32 = 80;

/** The positions along one coordinate through a mode at which to look for other peaks: sorted, and free of repeats. */
export class Scan {
  readonly positions: Doubles;
  count: i32 = 0;
  private steps: Doubles = doubles(MOST_RUNGS);
  /** The landmarks of all rows, where these are so few that one run for all is the quickest. */
  private listed: usize = heap.alloc(8 * Size.Block);

  constructor(
    private target: Target,
    private starts: Starts,
    private center: Mode,
  ) {
    const perLandmark = THOROUGH_ROWS + 3 * ROWS_PER_DRAW * target.scanSize;
    this.positions = doubles(2 * (target.scanSize + perLandmark * target.startsFromData.length + 2 * MOST_RUNGS + 1));
  }

  /** `isWhole` if no outer coordinate is held. It `isThorough` where a lone row may have a peak that matters. */
  lay(coordinate: i32, isWhole: bool, isThorough: bool): void {
    const target = this.target;
    const starts = this.starts;
    this.layLadder(coordinate);
    for (let i = 0; i < target.scanSize && isWhole; i++) this.insert(starts.draw(coordinate, i));
    for (let i = 0; i < target.startsFromData.length; i++) {
      const roots = target.startsFromData[i];
      if (roots.coordinate !== coordinate) continue;
      const rows = roots.perRow ? target.points.count : 1;
      const visits = min(rows, max(ROWS_PER_DRAW * target.scanSize, isThorough && isWhole ? THOROUGH_ROWS : 0));
      if (rows <= Size.Block) roots.write(this.center.point, target.points, 0, rows, this.listed);
      for (let j = 0; j < visits; j++) {
        // One row from each of equal stretches, so that neither order nor period hides a cluster.
        const row = i32((i64(j) * i64(rows) + i64(starts.below(rows))) / i64(visits));
        this.addLandmark(roots, rows, visits === rows ? j : row);
      }
      if (visits < rows && target.points.weights && isWhole) this.addHeavyRows(roots);
    }
    if (isThorough || target.isMultimodal) this.addValleys();
  }

  private insert(position: f64): void {
    const positions = this.positions;
    if (!isFinite(position)) return;
    let place = this.count;
    while (place > 0 && positions[place - 1] > position) place--;
    if (place > 0 && positions[place - 1] === position) return;
    for (let i = this.count++; i > place; i--) positions[i] = positions[i - 1];
    positions[place] = position;
  }

  /**
   * Begins with rungs on both sides of the mode. They lie close together for as far as the width that one
   * observation would leave, which from the end of a range means even steps in the log of the distance.
   */
  private layLadder(coordinate: i32): void {
    const center = this.center.point[coordinate];
    const spread = this.center.spread(coordinate);
    const n = this.target.observations;
    const isEven = this.center.mayBeEdge(coordinate);
    const reach = isEven ? log(8 * n) : 8 * sqrt(n) * spread;
    const steps = this.steps;
    let rungs = 0;
    for (let far = 0, step = 3 * spread; rungs < MOST_RUNGS && (rungs < 5 || far < 2); ) {
      steps[rungs++] = step;
      if (step < reach) step = isEven ? step + 0.5 : RUNG_RATIO * step;
      else step *= 4;
      if (!(step < reach)) far++;
    }
    this.count = 0;
    for (let i = -rungs; i <= rungs; i++) this.insert(center + (i < 0 ? -steps[-i - 1] : i > 0 ? steps[i - 1] : 0));
  }

  private addLandmark(roots: Roots, rows: i32, row: i32): void {
    this.insert(
      rows <= Size.Block
        ? load<f64>(this.listed + usize(row << 3))
        : roots.ofRow(this.center.point, this.target.points, row),
    );
  }

  /** Adds one landmark from each of equal shares of the weight, since a few rows may hold a whole cluster. */
  private addHeavyRows(roots: Roots): void {
    const points = this.target.points;
    let total: f64 = 0;
    for (let row = 0; row < points.count; row++) total += points.weightOf(row);
    const share = total / f64(ROWS_PER_DRAW * this.target.scanSize);
    for (let row = 0, due = 0.5 * share; row < points.count; row++) {
      due -= points.weightOf(row);
      if (!(due < 0 && share > 0)) continue;
      due -= share * floor(due / share);
      this.addLandmark(roots, points.count, row);
    }
  }

  /** Halves each gap, since its two ends may lie on narrow peaks of their own. */
  private addValleys(): void {
    const positions = this.positions;
    for (let i = this.count - 1; i > 0; i--) this.insert(0.5 * (positions[i] + positions[i - 1]));
  }
}
