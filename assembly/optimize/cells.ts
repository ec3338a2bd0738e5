import { Doubles } from "../arrays";
import { log } from "../math/scalar";

export enum Cell {
  Position,
  /** The log of the marginal density there, by Laplace's method in the other coordinates. */
  LogMarginal,
  /** The log-density at the best point in those. */
  LogJoint,
  /** That best point. */
  Point,
}

/** The points of a profile, in the order of their positions. */
export class Cells {
  count: i32 = 0;
  private values: f64[] = [];
  private width: i32;

  constructor(private dimension: i32) {
    this.width = Cell.Point + dimension;
  }

  get(cell: i32, field: i32): f64 {
    return this.values[cell * this.width + field];
  }

  set(cell: i32, field: i32, value: f64): void {
    this.values[cell * this.width + field] = value;
  }

  /** Makes room for one more, and gives its index. */
  append(): i32 {
    while (this.values.length < (this.count + 1) * this.width) this.values.push(0);
    return this.count++;
  }

  appendFrom(other: Cells, cell: i32): void {
    const own = this.append();
    for (let field = 0; field < this.width; field++) this.set(own, field, other.get(cell, field));
  }

  /**
   * Drops the last cell but two if it and its neighbours lie below a level, so that a long profile keeps only what
   * matters.
   */
  closeGapBelow(level: f64): void {
    const dropped = this.count - 3;
    if (dropped < 1) return;
    for (let cell = dropped - 1; cell <= dropped + 1; cell++) if (!(this.get(cell, Cell.LogMarginal) < level)) return;
    for (let at = dropped * this.width; at < (dropped + 2) * this.width; at++)
      this.values[at] = this.values[at + this.width];
    this.count--;
  }

  readPoint(cell: i32, out: Doubles): void {
    for (let k = 0; k < this.dimension; k++) out[k] = this.get(cell, Cell.Point + k);
  }

  /** The length of the stretch that is nearer to a cell than to its neighbours. */
  widthOf(cell: i32): f64 {
    return (
      0.5 * abs(this.get(min(cell + 1, this.count - 1), Cell.Position) - this.get(max(cell - 1, 0), Cell.Position))
    );
  }

  logMassOf(cell: i32): f64 {
    return this.get(cell, Cell.LogMarginal) + log(this.widthOf(cell));
  }

  /** How far the density falls to the lower of a cell's neighbours, or −1 if one of them is higher. */
  prominenceOf(cell: i32): f64 {
    if (cell === 0 || cell + 1 === this.count) return -1;
    const own = this.get(cell, Cell.LogMarginal);
    const before = this.get(cell - 1, Cell.LogMarginal);
    const after = this.get(cell + 1, Cell.LogMarginal);
    return own > before && own >= after ? own - min(before, after) : -1;
  }

  gapAfter(cell: i32): f64 {
    return this.get(cell + 1, Cell.Position) - this.get(cell, Cell.Position);
  }

  /** The highest cell below a ceiling that is higher than its neighbours, or −1. */
  highestPeakBelow(ceiling: f64): i32 {
    let best = -1;
    for (let cell = 0, highest = -Infinity; cell < this.count; cell++) {
      const logMarginal = this.get(cell, Cell.LogMarginal);
      if (!(logMarginal > highest && logMarginal < ceiling) || this.prominenceOf(cell) < 0) continue;
      highest = logMarginal;
      best = cell;
    }
    return best;
  }

  nearest(position: f64): i32 {
    let lower = 0;
    let upper = this.count - 1;
    while (upper - lower > 1) {
      const middle = (lower + upper) >> 1;
      if (this.get(middle, Cell.Position) <= position) lower = middle;
      else upper = middle;
    }
    return position - this.get(lower, Cell.Position) < this.get(upper, Cell.Position) - position ? lower : upper;
  }
}
