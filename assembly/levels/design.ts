import { addressOf, Doubles, doubles, Integers, integers } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { NormalLevelsRecord } from "../generated/jobs";
import { RowField } from "../linear/results";
import { Triangle } from "../linear/triangle";
import { countLevels, Groups, levelOfRow } from "./groups";
import { poolAlike } from "./pooling";

/**
 * Gives places to items that each belong to an index or to none. The items of the main index come first, with one place
 * each. Those of the other indices follow with a place for each level, and those of none come last.
 */
export class Layout {
  /** The first place of each item. */
  readonly places: Integers;
  /** Where the places of the main index end, where those of the other indices do, and where all do. */
  mainEnd: i32 = 0;
  crossedEnd: i32 = 0;
  size: i32 = 0;

  constructor(indices: Integers, main: i32, levels: Integers) {
    this.places = integers(indices.length);
    for (let i = 0; i < indices.length; i++) if (indices[i] === main) this.places[i] = this.size++;
    this.mainEnd = this.size;
    for (let i = 0; i < indices.length; i++) {
      if (indices[i] === main || indices[i] < 0) continue;
      this.places[i] = this.size;
      this.size += levels[indices[i]];
    }
    this.crossedEnd = this.size;
    for (let i = 0; i < indices.length; i++) if (indices[i] < 0) this.places[i] = this.size++;
  }
}

/**
 * The design matrix of a linear mixed model, with the response, reduced to triangular form. The index with the most levels
 * is the main one. Each of its levels keeps as many rows as it has features, and what is left of its rows is pooled, so
 * that later work does not grow with the number of rows.
 */
export class Design {
  /** The number of levels of each index. */
  readonly levels: Integers;
  readonly main: i32;
  readonly groups: Groups;
  readonly features: Layout;
  /** Its rows from `features.mainEnd` on are the pooled ones. */
  readonly triangle: Triangle;
  /** The rows of all levels of the main index, one level behind the other. */
  readonly ofLevels: Doubles;
  /** How many of them are in use, and for how many levels each one's determinant stands. */
  count: i32 = 0;
  readonly multiplicities: Doubles;
  private emitted: Doubles;

  constructor(
    private record: NormalLevelsRecord,
    private points: Points,
  ) {
    const levels = integers(record.columns.length);
    let main = 0;
    for (let index = 0; index < levels.length; index++) {
      levels[index] = countLevels(points, record.columns[index]);
      if (levels[index] > levels[main]) main = index;
    }
    const features = new Layout(record.featureIndices, main, levels);
    const triangle = new Triangle(features.size);
    this.levels = levels;
    this.main = main;
    this.groups = new Groups(points, record.columns[main]);
    this.features = features;
    this.triangle = triangle;
    this.ofLevels = doubles(levels[main] * features.mainEnd * triangle.width);
    this.multiplicities = doubles(levels[main]);
    this.emitted = doubles((1 + record.featureIndices.length) * points.count);
  }

  /** `program` emits each row's scale, and then its features. */
  reduce(program: Program): void {
    const groups = this.groups;
    const triangle = this.triangle;
    const kept = this.features.mainEnd * triangle.width;
    program.emitted = addressOf(this.emitted);
    program.refresh();
    program.run(program.inputs, 1);
    triangle.clear(triangle.size);
    for (let level = 0; level < groups.count; level++) {
      triangle.clear(this.features.mainEnd);
      for (let i = groups.starts[level]; i < groups.starts[level + 1]; i++) this.absorb(groups.order[i]);
      memory.copy(addressOf(this.ofLevels, level * kept), addressOf(triangle.rows), usize(kept) << 3);
    }
    this.multiplicities.fill(1);
    this.count = groups.count;
    // Rows that move with the parameters would have to be pooled again for each value.
    if (this.record.operands === 0)
      this.count = poolAlike(this.ofLevels, this.multiplicities, groups.count, this.features.mainEnd, triangle.size);
  }

  private absorb(row: i32): void {
    const points = this.points;
    const indices = this.record.featureIndices;
    const triangle = this.triangle;
    triangle.beginRow(this.emitted[row], 0);
    if (points.weights) triangle.row[triangle.size + RowField.Scale] *= sqrt(points.weightOf(row));
    for (let i = 0; i < indices.length; i++) {
      const isCrossed = indices[i] >= 0 && indices[i] !== this.main;
      const level = isCrossed ? levelOfRow(points, this.record.columns[indices[i]], row) : 0;
      triangle.row[this.features.places[i] + level] = this.emitted[(1 + i) * points.count + row];
    }
    triangle.absorb();
  }
}
