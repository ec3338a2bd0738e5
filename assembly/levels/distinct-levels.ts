import { addressOf, Doubles, doubles, integers } from "../arrays";
import { DistinctSequences } from "../distinct";
import { Points } from "../evaluate/points";
import { Groups } from "./groups";

/** Levels with the same rows have the same integral. Counts and binary answers often leave only a few kinds. */
export class DistinctLevels {
  /** The rows of one level of each kind. */
  readonly points: Points;
  readonly groups: Groups;
  /** How many levels each stands for, and the sum of that. */
  readonly multiplicities: Doubles;
  readonly total: i32;

  /** The levels are in `column`, and their integrals depend on the columns that are `read`. */
  constructor(points: Points, column: i32, read: StaticArray<i32>) {
    const groups = new Groups(points, column);
    const distinct = kindsOf(points, groups, read);
    const merges = distinct.count < groups.count && !read.includes(column);
    const kept = merges ? firstOfEachKind(points, groups, distinct, column, read) : points;
    const multiplicities = doubles(groups.count);
    multiplicities.fill(1);
    for (let kind = 0; kind < distinct.count && merges; kind++) multiplicities[kind] = f64(distinct.sizes[kind]);
    this.points = kept;
    this.groups = merges ? new Groups(kept, column) : groups;
    this.multiplicities = multiplicities;
    this.total = groups.count;
  }
}

function kindsOf(points: Points, groups: Groups, read: StaticArray<i32>): DistinctSequences {
  const width = read.length + i32(points.weights !== 0);
  const cells = doubles(width * points.count);
  const starts = integers(groups.count + 1);
  for (let level = 0; level < groups.count; level++) {
    const rows = groups.rowsIn(level, level + 1);
    for (let k = 0; k < width; k++) {
      const from = k < read.length ? points.column(read[k]) : points.weights;
      groups.gather(from, level, level + 1, addressOf(cells, starts[level] + k * rows));
    }
    starts[level + 1] = starts[level] + width * rows;
  }
  return new DistinctSequences(cells, starts);
}

function firstOfEachKind(
  points: Points,
  groups: Groups,
  distinct: DistinctSequences,
  column: i32,
  read: StaticArray<i32>,
): Points {
  let count = 0;
  let columns = column + 1;
  for (let kind = 0; kind < distinct.count; kind++)
    count += groups.rowsIn(distinct.firsts[kind], distinct.firsts[kind] + 1);
  for (let k = 0; k < read.length; k++) columns = max(columns, read[k] + 1);
  const kept = new Points(
    count,
    addressOf(doubles(columns * count)),
    count,
    points.weights ? addressOf(doubles(count)) : 0,
  );
  for (let kind = 0, at: usize = 0; kind < distinct.count; kind++) {
    const level = distinct.firsts[kind];
    for (let k = 0; k < read.length; k++)
      groups.gather(points.column(read[k]), level, level + 1, kept.column(read[k]) + at);
    if (points.weights) groups.gather(points.weights, level, level + 1, kept.weights + at);
    for (let rows = groups.rowsIn(level, level + 1); rows > 0; rows--, at += 8)
      store<f64>(kept.column(column) + at, f64(kind));
  }
  return kept;
}
