import { addressOf, Doubles, doubles } from "../arrays";
import { Target } from "./target";

/**
 * Starting values for the optimiser: draws from the prior, and values from the data, each of which fits one observation.
 */
export class Starts {
  private draws: Doubles;
  private drawCount: i32;
  private used: i32 = 0;
  private state: u32 = 0;

  /** `fixed` holds the discrete coordinates. */
  constructor(
    private target: Target,
    private fixed: Doubles,
  ) {
    const drawCount = max(target.gridDraws, 4 + 4 * target.dimension);
    this.drawCount = drawCount;
    this.draws = doubles(target.dimension * drawCount);
  }

  rewind(): void {
    this.state = 1;
    this.used = this.drawCount;
  }

  /** A whole number below `bound`. It has its own generator, so that a law can be searched in mid-draw. */
  below(bound: i32): i32 {
    this.state = this.state * 1664525 + 1013904223;
    return i32((u64(this.state) * u64(bound)) >> 32);
  }

  /** One of the first `gridDraws` draws of a coordinate. */
  draw(coordinate: i32, index: i32): f64 {
    return this.draws[coordinate * this.drawCount + index];
  }

  /** A summary has as many points in its tails as in its bulk, so there the heaviest of a few is taken. */
  private pickRow(): i32 {
    const points = this.target.points;
    let row = this.below(points.count);
    for (let others = this.target.rough === null ? 0 : this.below(5); others > 0; others--) {
      const other = this.below(points.count);
      if (points.weightOf(other) > points.weightOf(row)) row = other;
    }
    return row;
  }

  private refill(): void {
    const target = this.target;
    const prior = target.prior;
    this.used = 0;
    if (target.hasPrior) {
      prior.points.count = this.drawCount;
      prior.emitted = addressOf(this.draws, target.discrete * this.drawCount);
      prior.run(this.fixed, 1);
    }
    // Where the prior gives nothing, try all orders of magnitude.
    for (let i = target.discrete * this.drawCount; i < target.dimension * this.drawCount; i++) {
      if (target.hasPrior && isFinite(this.draws[i])) continue;
      this.draws[i] = this.anySize();
    }
  }

  private anySize(): f64 {
    return (f64(this.below(4096) - 2048) / 1024) * f64(1 << this.below(8));
  }

  /** Moves about half of a start's coordinates to any order of magnitude. */
  scatter(start: Doubles): void {
    for (let k = this.target.discrete; k < this.target.dimension; k++) if (this.below(2)) start[k] = this.anySize();
  }

  /** A draw from the prior, of which some coordinates are moved to values from the data or to 0. */
  next(start: Doubles): void {
    const target = this.target;
    if (this.used === this.drawCount) this.refill();
    for (let k = 0; k < target.dimension; k++) {
      if (k < target.discrete) start[k] = this.fixed[k];
      else start[k] = this.below(6) === 0 ? 0 : this.draw(k, this.used);
    }
    this.used++;
    const eagerness = this.below(4);
    for (let i = 0; i < target.startsFromData.length; i++) {
      const roots = target.startsFromData[i];
      if (roots.coordinate < target.discrete || this.below(roots.perRow ? 3 : 6) >= eagerness) continue;
      if (roots.perRow && target.points.count === 0) continue;
      const root = roots.ofRow(start, target.points, roots.perRow ? this.pickRow() : 0);
      if (isFinite(root)) start[roots.coordinate] = root;
    }
  }
}
