import { Doubles, doubles, insertSorted } from "../arrays";
import { Size } from "../evaluate/op";
import { log } from "../math/scalar";
import { Mode } from "./mode";
import { Roots } from "./roots";
import { Starts } from "./starts";
import { Target } from "./target";

/** The rows whose starting values a search visits, for each value that it draws from the prior. */
const ROWS_PER_DRAW: i32 = 2;
/** The rows that a thorough search visits at least. */
const THOROUGH_ROWS: i32 = 128;
/** Steps in this ratio cannot step over a second peak as high as the first, where the two form a quartic. */
const STEP_RATIO: f64 = 1.7;
const MOST_STEPS: i32 = 80;

/** The positions along one coordinate through a mode at which to look for other peaks: sorted, and free of repeats. */
export class GridSearch {
  readonly positions: Doubles;
  count: i32 = 0;
  private steps: Doubles = doubles(MOST_STEPS);
  /** The starting values of all rows, where these are so few that one run for all is the quickest. */
  private listed: usize = heap.alloc(8 * Size.Block);

  constructor(
    private target: Target,
    private starts: Starts,
    private center: Mode,
  ) {
    const perStart = THOROUGH_ROWS + 3 * ROWS_PER_DRAW * target.gridDraws;
    this.positions = doubles(2 * (target.gridDraws + perStart * target.startsFromData.length + 2 * MOST_STEPS + 1));
  }

  /** `isWhole` if no outer coordinate is held. It `isThorough` where a lone row may have a peak that matters. */
  lay(coordinate: i32, isWhole: bool, isThorough: bool): void {
    const target = this.target;
    const starts = this.starts;
    this.layAroundMode(coordinate);
    for (let i = 0; i < target.gridDraws && isWhole; i++) this.insert(starts.draw(coordinate, i));
    for (let i = 0; i < target.startsFromData.length; i++) {
      const roots = target.startsFromData[i];
      if (roots.coordinate !== coordinate) continue;
      const rows = roots.perRow ? target.points.count : 1;
      const visits = min(rows, max(ROWS_PER_DRAW * target.gridDraws, isThorough && isWhole ? THOROUGH_ROWS : 0));
      if (rows <= Size.Block) roots.write(this.center.point, target.points, 0, rows, this.listed);
      for (let j = 0; j < visits; j++) {
        // One row from each of equal stretches, so that neither order nor period hides a cluster.
        const row = i32((i64(j) * i64(rows) + i64(starts.below(rows))) / i64(visits));
        this.addStartOfRow(roots, rows, visits === rows ? j : row);
      }
      if (visits < rows && target.points.weights && isWhole) this.addHeavyRows(roots);
    }
    if (isThorough || target.isMultimodal) this.addMidpoints();
  }

  private insert(position: f64): void {
    if (isFinite(position)) this.count = insertSorted(this.positions, this.count, position);
  }

  /**
   * Begins with points on both sides of the mode. They lie close together for as far as the standard deviation that one
   * observation would leave, which from the end of a range means even steps in the log of the distance.
   */
  private layAroundMode(coordinate: i32): void {
    const center = this.center.point[coordinate];
    const sd = this.center.conditionalSd(coordinate);
    const n = this.target.observations;
    const isEven = this.center.mayBeEdge(coordinate);
    const reach = isEven ? log(8 * n) : 8 * sqrt(n) * sd;
    const steps = this.steps;
    let count = 0;
    for (let far = 0, step = 3 * sd; count < MOST_STEPS && (count < 5 || far < 2); ) {
      steps[count++] = step;
      if (step < reach) step = isEven ? step + 0.5 : STEP_RATIO * step;
      else step *= 4;
      if (!(step < reach)) far++;
    }
    this.count = 0;
    for (let i = -count; i <= count; i++) this.insert(center + (i < 0 ? -steps[-i - 1] : i > 0 ? steps[i - 1] : 0));
  }

  private addStartOfRow(roots: Roots, rows: i32, row: i32): void {
    this.insert(
      rows <= Size.Block
        ? load<f64>(this.listed + usize(row << 3))
        : roots.ofRow(this.center.point, this.target.points, row),
    );
  }

  /** Adds one starting value from each of equal shares of the weight, since a few rows may hold a whole cluster. */
  private addHeavyRows(roots: Roots): void {
    const points = this.target.points;
    let total: f64 = 0;
    for (let row = 0; row < points.count; row++) total += points.weightOf(row);
    const share = total / f64(ROWS_PER_DRAW * this.target.gridDraws);
    for (let row = 0, due = 0.5 * share; row < points.count; row++) {
      due -= points.weightOf(row);
      if (!(due < 0 && share > 0)) continue;
      due -= share * floor(due / share);
      this.addStartOfRow(roots, points.count, row);
    }
  }

  /** Halves each interval, since its two ends may lie on narrow peaks of their own. */
  private addMidpoints(): void {
    const positions = this.positions;
    for (let i = this.count - 1; i > 0; i--) this.insert(0.5 * (positions[i] + positions[i - 1]));
  }
}
