import { addressOf, Doubles, doubles, Integers, integers } from "../arrays";
import { Points } from "../evaluate/points";
import { Groups } from "./groups";

/** The rows of two levels at a time, in turns, so that each SIMD lane holds one level. The shorter one is padded. */
export class LevelPairs {
  readonly count: i32;
  readonly points: Points;
  /** The byte of a column at which each pair begins, and then that at which the last one ends. */
  readonly starts: Integers;
  /** Each row's weight, which is 0 for padding. */
  readonly weights: Doubles;

  /** Only the columns that are `read` are copied. */
  constructor(points: Points, groups: Groups, read: StaticArray<i32>) {
    const count = (groups.count + 1) >> 1;
    const starts = integers(count + 1);
    for (let level = 0; level < groups.count; level++)
      starts[(level >> 1) + 1] = max(
        starts[(level >> 1) + 1],
        starts[level >> 1] + 16 * groups.rowsIn(level, level + 1),
      );
    const size = starts[count] >> 3;
    const sources = integers(size);
    const weights = doubles(size);
    for (let level = 0; level < groups.count; level++) {
      let place = (starts[level >> 1] >> 3) + (level & 1);
      for (let i = groups.starts[level]; i < groups.starts[level + 1]; i++, place += 2) {
        sources[place] = groups.order[i];
        weights[place] = points.weights ? points.weightOf(groups.order[i]) : 1;
      }
    }
    let columns = 0;
    for (let k = 0; k < read.length; k++) columns = max(columns, read[k] + 1);
    const paired = new Points(size, addressOf(doubles(columns * size)), size, 0);
    for (let k = 0; k < read.length; k++) {
      const from = points.column(read[k]);
      const to = paired.column(read[k]);
      for (let i = 0; i < size; i++) store<f64>(to + (usize(i) << 3), load<f64>(from + (usize(sources[i]) << 3)));
    }
    this.count = count;
    this.points = paired;
    this.starts = starts;
    this.weights = weights;
  }
}
