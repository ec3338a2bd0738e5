import { addressOf, countOf, Doubles, doubles } from "../arrays";
import { TiedSumsRecord } from "../generated/jobs";
import { Points } from "./points";
import { Program } from "./program";
import { Subroutine, SubroutineReader, takeArguments } from "./subroutine";

/** The whole numbers below this are tallied. Any other value keeps its row. */
const TALLIED: i32 = 1024;

/** Sums over the rows that read only one column of counts. They are taken over its distinct values. */
export class TiedSums extends Subroutine {
  private inputs: Doubles;
  private program: Program;
  /** With a stride of 0, whichever column the program reads is that of the distinct values. */
  private distinct: Points;
  private values: Doubles = doubles(0);
  private weights: Doubles = doubles(0);
  private tallies: Doubles = doubles(TALLIED);
  private isCurrent: bool = false;

  constructor(
    private record: TiedSumsRecord,
    arity: i32,
    private points: Points,
    readSubroutine: SubroutineReader,
  ) {
    super(arity);
    const inputs = doubles(arity);
    const distinct = Points.none();
    this.inputs = inputs;
    this.distinct = distinct;
    this.program = new Program(record.program, inputs, distinct, readSubroutine);
  }

  forget(): void {
    this.isCurrent = false;
  }

  result(index: i32): f64 {
    return this.program.output(index);
  }

  run(): void {
    if (!takeArguments(this, this.inputs, this.arity) && this.isCurrent) return;
    if (!this.isCurrent) this.tally();
    this.isCurrent = true;
    this.program.refresh();
    this.program.run(this.inputs, 1);
    this.spent += this.program.cost(1);
  }

  private tally(): void {
    const points = this.points;
    const column = points.column(this.record.column);
    if (points.count > countOf(this.values)) {
      this.values = doubles(points.count + (points.count >> 2));
      this.weights = doubles(points.count + (points.count >> 2));
    }
    let largest = -1;
    this.distinct.count = 0;
    for (let row = 0; row < points.count; row++) {
      const value = load<f64>(column + (usize(row) << 3));
      const weight = points.weights ? points.weightOf(row) : 1;
      if (value >= 0 && value < TALLIED && value === floor(value)) {
        this.tallies[i32(value)] += weight;
        largest = max(largest, i32(value));
      } else this.append(value, weight);
    }
    for (let value = 0; value <= largest; value++) {
      if (this.tallies[value] !== 0) this.append(f64(value), this.tallies[value]);
      this.tallies[value] = 0;
    }
    this.distinct.columns = addressOf(this.values);
    this.distinct.weights = addressOf(this.weights);
    this.spent += f64(4 * points.count);
  }

  private append(value: f64, weight: f64): void {
    this.values[this.distinct.count] = value;
    this.weights[this.distinct.count++] = weight;
  }
}
