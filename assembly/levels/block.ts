import { addressOf, Doubles, doubles, Integers, integers } from "../arrays";
import { Size } from "../evaluate/op";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { SubroutineReader } from "../evaluate/subroutine";
import { LevelLatticeRecord } from "../generated/jobs";
import { Groups } from "./groups";
import { LevelColumn, LevelOutput } from "./results";

/** The rows of a run of levels, on which the log-densities of all those levels are evaluated at once. */
export class LevelBlock {
  /** Its levels are `count` from `first` on. */
  first: i32 = 0;
  count: i32 = 0;
  /** Operations spent since the caller last counted them. */
  spent: f64 = 0;
  private rows: Points;
  private features: Program;
  private value: Program;
  private slope: Program;
  /** The features of all rows, and what the programs emit for the block's. */
  private allFeatures: Doubles;
  private emitted: Doubles;
  /** Where each level's rows begin among those that the programs see. */
  private starts: Integers;
  private offset: Doubles = doubles(1);

  constructor(
    private record: LevelLatticeRecord,
    inputs: Doubles,
    private points: Points,
    private groups: Groups,
    readSubroutine: SubroutineReader,
  ) {
    const stride = max<i32>(Size.Block, record.isSummed ? 1 : groups.largest);
    const starts = record.isSummed ? integers(groups.count + 1) : groups.starts;
    for (let level = 0; level <= groups.count && record.isSummed; level++) starts[level] = level;
    this.starts = starts;
    const rows = new Points(0, addressOf(doubles(stride * (LevelColumn.Features + record.featureCount))), stride, 0);
    const allFeatures = doubles(record.featureCount * points.count);
    const emitted = doubles(LevelOutput.Count * stride);
    this.rows = rows;
    this.allFeatures = allFeatures;
    this.emitted = emitted;
    this.features = new Program(record.features, inputs, points, readSubroutine);
    this.value = new Program(record.value, inputs, rows, readSubroutine);
    this.slope = new Program(record.slope, inputs, rows, readSubroutine);
    this.features.emitted = addressOf(allFeatures);
    this.value.emitted = this.slope.emitted = addressOf(emitted);
  }

  /** Must be called after a change to the inputs. */
  refresh(): void {
    this.value.refresh();
    this.slope.refresh();
    this.features.refresh();
    this.features.run(this.offset, 1);
    this.spent += this.features.cost(1);
  }

  /** Takes as many levels from `first` on as fit, and at least one. */
  select(first: i32): void {
    const groups = this.groups;
    const rows = this.rows;
    const starts = this.starts;
    let end = first + 1;
    while (end < groups.count && end - first < Size.Block && starts[end + 1] - starts[first] <= Size.Block) end++;
    this.first = first;
    this.count = end - first;
    rows.count = starts[end] - starts[first];
    for (let k = 0; k < this.record.featureCount; k++) {
      const feature = addressOf(this.allFeatures, k * this.points.count);
      if (this.record.isSummed) groups.sum(feature, first, end, rows.column(LevelColumn.Features + k));
      else groups.gather(feature, first, end, rows.column(LevelColumn.Features + k));
    }
    for (let i = 0; i < this.count; i++) this.set(LevelColumn.PriorShare, i, 1 / f64(this.sizeOf(i)));
  }

  sizeOf(level: i32): i32 {
    return this.starts[this.first + level + 1] - this.starts[this.first + level];
  }

  /** Sets a column in all rows of one of the block's levels. */
  set(column: LevelColumn, level: i32, value: f64): void {
    const starts = this.starts;
    const at = this.rows.column(column) + (usize(starts[this.first + level] - starts[this.first]) << 3);
    for (let i = 0, size = this.sizeOf(level); i < size; i++) store<f64>(at + (usize(i) << 3), value);
  }

  /** Evaluates every `LevelOutput`. */
  differentiate(): void {
    this.slope.run(this.offset, 1);
    this.spent += this.slope.cost(1) + f64(8 * this.rows.count);
  }

  /** Keeps the shares of the last `differentiate`. Later values count from them, so that their sums keep their digits. */
  keepBaseline(): void {
    memory.copy(this.rows.column(LevelColumn.Baseline), addressOf(this.emitted), usize(this.rows.count) << 3);
  }

  /** Evaluates at center + scale·offset. */
  evaluate(offset: f64): void {
    this.offset[0] = offset;
    this.value.run(this.offset, 1);
    this.spent += this.value.cost(1) + f64(6 * this.rows.count);
  }

  /** Adds up an output of the last evaluation for each level. */
  sumByLevel(output: LevelOutput, sums: Doubles): void {
    const starts = this.starts;
    let at = addressOf(this.emitted, output * this.rows.count);
    if (this.record.isSummed) {
      memory.copy(addressOf(sums), at, usize(this.count) << 3);
      return;
    }
    for (let level = 0, row = starts[this.first]; level < this.count; level++) {
      let sum: f64 = 0;
      for (const end = starts[this.first + level + 1]; row < end; row++, at += 8) sum += load<f64>(at);
      sums[level] = sum;
    }
  }
}
