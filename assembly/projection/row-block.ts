import { addressOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { SubroutineReader } from "../evaluate/subroutine";
import { PredictorSumRecord } from "../generated/jobs";
import { ColumnMatrix } from "../linear/column-matrix";
import { add, div, mul, splat } from "../math";
import { BLOCK_ROWS, SummandColumn } from "./layout";
import { RowRule } from "./row-rule";

/**
 * A block of the rows of a sum Σ w·F(η), where each row's predictor η = c·x is normal. It holds the features x, and F at
 * the nodes of a rule in the standard units of each row's own η.
 */
export class RowBlock {
  /** Those of `SummandColumn`. The features are the last, from `firstFeature` up to `end`. */
  readonly columns: ColumnMatrix;
  readonly firstFeature: i32;
  readonly end: i32;
  /** One over the standard deviation of η, or 0 where that is 0. */
  readonly inverseSds: ColumnMatrix = new ColumnMatrix(BLOCK_ROWS, 1);
  readonly cost: f64;
  private weights: ColumnMatrix = new ColumnMatrix(BLOCK_ROWS, 1);
  private values: ColumnMatrix;
  private rows: Points;
  private emitter: Program;
  private summand: Program;
  private node: Doubles = doubles(1);

  constructor(
    record: PredictorSumRecord,
    private points: Points,
    inputs: Doubles,
    private rule: RowRule,
    readSubroutine: SubroutineReader,
  ) {
    const firstFeature = SummandColumn.Parts + record.parts;
    const columns = new ColumnMatrix(BLOCK_ROWS, firstFeature + record.features);
    const rows = new Points(BLOCK_ROWS, 0, points.stride, 0);
    const emitter = new Program(record.columns, inputs, rows, readSubroutine);
    const ownRows = new Points(BLOCK_ROWS, columns.at(0), BLOCK_ROWS, 0);
    const summand = new Program(record.summand, inputs, ownRows, readSubroutine);
    emitter.emitted = columns.at(SummandColumn.Parts);
    this.columns = columns;
    this.firstFeature = firstFeature;
    this.end = firstFeature + record.features;
    this.values = new ColumnMatrix(BLOCK_ROWS, rule.size);
    this.rows = rows;
    this.emitter = emitter;
    this.summand = summand;
    this.cost = emitter.cost(1) + summand.cost(rule.size);
  }

  /** Takes the rows from `first` on. The mean of c is `center`, and `axes` are the columns of a root of its covariance. */
  load(first: i32, center: Doubles, axes: StaticArray<Doubles>): void {
    const points = this.points;
    const weights = this.weights.at(0);
    // The last block is filled up with earlier rows, which get no weight.
    const start = min(first, points.count - BLOCK_ROWS);
    for (let i = 0; i < BLOCK_ROWS && (points.weights !== 0 || first === 0 || start < first); i++)
      store<f64>(weights + (usize(i) << 3), start + i < first ? 0 : points.weights ? points.weightOf(start + i) : 1);
    this.rows.columns = points.columns + (usize(start) << 3);
    this.emitter.run(this.node, 1);
    this.measureSds(axes);
    this.columns.combine(this.firstFeature, this.end, addressOf(center), this.columns.at(SummandColumn.Mean));
    for (let j = 0; j < this.rule.size; j++) {
      this.node[0] = this.rule.nodes[j];
      this.summand.emitted = this.values.at(j);
      this.summand.run(this.node, 1);
    }
  }

  private measureSds(axes: StaticArray<Doubles>): void {
    const columns = this.columns;
    const bytes = columns.bytes;
    const sds = columns.at(SummandColumn.Sd);
    const inverses = this.inverseSds.at(0);
    memory.fill(sds, 0, bytes);
    for (let k = 0; k < axes.length; k++) {
      columns.combine(this.firstFeature, this.end, addressOf(axes[k]), inverses);
      for (let i: usize = 0; i < bytes; i += 16) {
        const step = v128.load(inverses + i);
        v128.store(sds + i, add(v128.load(sds + i), mul(step, step)));
      }
    }
    for (let i: usize = 0; i < bytes; i += 16) {
      const sd = f64x2.sqrt(v128.load(sds + i));
      v128.store(sds + i, sd);
      v128.store(inverses + i, v128.and(div(splat(1), sd), f64x2.gt(sd, splat(0))));
    }
  }

  /** Writes a power of the size of each predictor's correlation with one axis. */
  correlate(axis: Doubles, power: i32, out: usize): void {
    this.columns.combine(this.firstFeature, this.end, addressOf(axis), out);
    this.inverseSds.multiply(out, 0, out);
    for (let i: usize = 0; i < this.columns.bytes; i += 16) {
      const size = f64x2.abs(v128.load(out + i));
      let product = size;
      for (let k = 1; k < power; k++) product = mul(product, size);
      v128.store(out + i, product);
    }
  }

  /** Writes each row's weight times a combination of its values, whose coefficients lie at an address. */
  weigh(coefficients: usize, out: usize): void {
    this.values.combine(0, this.rule.size, coefficients, out);
    this.weights.multiply(out, 0, out);
  }
}
