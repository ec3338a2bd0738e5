import { addressOf, countOf, Doubles, doubles } from "../arrays";
import { ProgramRecord } from "../generated/jobs";
import { Points } from "./points";
import { Program } from "./program";
import { Subroutine, SubroutineReader, takeArguments } from "./subroutine";

/** The work of sorting a row, and of one sum, in operations on a value. */
const SORT_COST: f64 = 200;
const SUM_COST: f64 = 25;
const MANY_ROWS: i32 = 256;
const NEAR: i32 = 4;

/**
 * Σ wᵢ·|xᵢ − c| at many centers c, for the x that a program emits. The sum is straight between neighbouring x, so after
 * one sort each center takes only a search. The last argument is c.
 */
export class Distances extends Subroutine {
  private inputs: Doubles;
  private program: Program;
  private isCurrent: bool = false;
  private sorted: f64[] = [];
  /** The sum at each sorted x, and its slope just below. The last slope is that above all. */
  private sums: Doubles = doubles(0);
  private slopes: Doubles = doubles(0);
  /** The place of the least sum. */
  private median: i32 = 0;
  /** How many x lie below the last center. */
  private rank: i32 = 0;
  private sum: Doubles = doubles(1);

  constructor(
    record: ProgramRecord,
    arity: i32,
    private points: Points,
    readSubroutine: SubroutineReader,
  ) {
    super(arity);
    const inputs = doubles(arity);
    this.inputs = inputs;
    this.program = new Program(record, inputs, points, readSubroutine);
  }

  forget(): void {
    this.isCurrent = false;
  }

  result(_index: i32): f64 {
    return this.sum[0];
  }

  run(): void {
    this.runOver(addressOf(this.arguments, this.arity - 1), 1, addressOf(this.sum));
  }

  runOver(centers: usize, count: i32, out: usize): bool {
    if (takeArguments(this, this.inputs, this.arity - 1) || !this.isCurrent) this.tabulate();
    for (let at: usize = 0; at < usize(count) << 3; at += 8) {
      const center = load<f64>(centers + at);
      const rank = this.rankOf(center);
      // From the neighbour that is nearer to the median, nothing cancels.
      const from = rank - i32(rank > this.median);
      store<f64>(
        out + at,
        this.sorted.length > 0 ? this.sums[from] + this.slopes[rank] * (center - this.sorted[from]) : 0,
      );
    }
    this.spent += SUM_COST * f64(count);
    return true;
  }

  /** Among many rows, the search first tries a few places around the last, since centers often come in order. */
  @inline
  private rankOf(center: f64): i32 {
    const sorted = this.sorted;
    let lower = 0;
    let upper = sorted.length;
    if (upper > MANY_ROWS) {
      if (this.rank > NEAR && sorted[this.rank - NEAR - 1] < center) lower = this.rank - NEAR;
      if (this.rank + NEAR < upper && !(sorted[this.rank + NEAR] < center)) upper = this.rank + NEAR;
    }
    for (let length = upper - lower; length > 0; length >>= 1)
      lower += select(length - (length >> 1), 0, sorted[lower + (length >> 1)] < center);
    this.rank = lower;
    return lower;
  }

  private tabulate(): void {
    const points = this.points;
    const count = points.count;
    // The heap is not collected within a job, so the arrays only ever grow.
    if (count >= countOf(this.sums)) {
      const capacity = count + (count >> 2) + 1;
      this.sorted = new Array<f64>(capacity);
      this.sums = doubles(capacity);
      this.slopes = doubles(capacity);
    }
    this.sorted.length = count;
    // Until the end, `sums` holds the x in the order of the rows, and `slopes` the weights of the sorted ones.
    const sorted = this.sorted;
    const sums = this.sums;
    const slopes = this.slopes;
    this.program.emitted = addressOf(sums);
    this.program.refresh();
    this.program.run(this.inputs, 1);
    this.spent += this.program.cost(1) + SORT_COST * f64(count);
    this.isCurrent = true;
    this.rank = 0;
    memory.copy(sorted.dataStart, addressOf(sums), usize(count) << 3);
    sorted.sort();
    slopes.fill(points.weights ? 0 : 1, 0, count);
    for (let row = 0; row < count && points.weights; row++) slopes[this.rankOf(sums[row])] += points.weightOf(row);

    let slope: f64 = 0;
    for (let i = 0; i < count; i++) slope -= slopes[i];
    let median = 0;
    for (let i = 0; i < count; i++) {
      const weight = slopes[i];
      slopes[i] = slope;
      if (slope < 0) median = i;
      slope += 2 * weight;
    }
    slopes[count] = slope;
    this.median = median;
    this.accumulate();
  }

  /** The rises from the median are added up apart from the far larger sum there, so that they keep their digits. */
  private accumulate(): void {
    const sorted = this.sorted;
    const sums = this.sums;
    const slopes = this.slopes;
    const median = this.median;
    let least: f64 = 0;
    let lost: f64 = 0;
    for (let i = 0; i < sorted.length; i++) {
      const term = 0.5 * (slopes[i + 1] - slopes[i]) * abs(sorted[i] - sorted[median]) - lost;
      lost = least + term - least - term;
      least += term;
    }
    sums[median] = least;
    for (let i = median + 1, rise: f64 = 0; i < sorted.length; i++) {
      rise += slopes[i] * (sorted[i] - sorted[i - 1]);
      sums[i] = least + rise;
    }
    for (let i = median, rise: f64 = 0; i > 0; i--) {
      rise -= slopes[i] * (sorted[i] - sorted[i - 1]);
      sums[i - 1] = least + rise;
    }
  }
}
