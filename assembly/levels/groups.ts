import { Integers, integers } from "../arrays";
import { Points } from "../evaluate/points";

export function levelOfRow(points: Points, column: i32, row: i32): i32 {
  return i32(load<f64>(points.column(column) + (usize(row) << 3)));
}

export function countLevels(points: Points, column: i32): i32 {
  let count = 0;
  for (let row = 0; row < points.count; row++) count = max(count, levelOfRow(points, column, row) + 1);
  return count;
}

/** The rows in the order of their levels in one column, by counting sort. */
export class Groups {
  readonly count: i32;
  readonly order: Integers;
  /** Where each level begins in `order`, and then the number of rows. */
  readonly starts: Integers;
  /** The most rows of any level. */
  readonly largest: i32;

  constructor(points: Points, column: i32) {
    const count = countLevels(points, column);
    const order = integers(points.count);
    const starts = integers(count + 1);
    let largest = 0;
    for (let row = 0; row < points.count; row++) largest = max(largest, ++starts[levelOfRow(points, column, row)]);
    for (let level = 1; level <= count; level++) starts[level] += starts[level - 1];
    for (let row = points.count - 1; row >= 0; row--) order[--starts[levelOfRow(points, column, row)]] = row;
    this.count = count;
    this.order = order;
    this.starts = starts;
    this.largest = largest;
  }

  rowsIn(first: i32, end: i32): i32 {
    return this.starts[end] - this.starts[first];
  }

  /** Adds up the entries of a column for each of the levels from `first` up to `end`. */
  sum(column: usize, first: i32, end: i32, out: usize): void {
    for (let level = first, i = this.starts[first]; level < end; level++, out += 8) {
      let sum: f64 = 0;
      for (const last = this.starts[level + 1]; i < last; i++) sum += load<f64>(column + (usize(this.order[i]) << 3));
      store<f64>(out, sum);
    }
  }

  /** Copies the entries of a column that belong to the levels from `first` up to `end`. */
  gather(column: usize, first: i32, end: i32, out: usize): void {
    for (let i = this.starts[first], last = this.starts[end]; i < last; i++, out += 8)
      store<f64>(out, load<f64>(column + (usize(this.order[i]) << 3)));
  }
}
