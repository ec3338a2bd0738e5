import { addressOf, countOf, Doubles, doubles } from "../arrays";
import { ProgramRecord } from "../generated/jobs";
import { add, mul, splat } from "../math";
import { Op, Size } from "./op";
import { Points } from "./points";
import { Program } from "./program";
import { Subroutine, SubroutineReader, takeArguments } from "./subroutine";
import { plainSum } from "./sums";

/** The work of partitioning a row, and of one sum, in operations on a value. */
const PARTITION_COST: f64 = 10;
const SUM_COST: f64 = 25;
/** So many rows are summed one by one. */
const FEW: i32 = 16;
/** The rows are partitioned once so many centers have been asked for. */
const FEW_CENTERS: i32 = 8;
const PIVOT = memory.data(16, 16);

/** The rows beyond one end of a span: their weight, and their distances from that end. */
class Outside {
  end: f64 = 0;
  weight: f64 = 0;
  distances: f64 = 0;

  @inline
  distancesFrom(center: f64): f64 {
    return this.distances + this.weight * abs(center - this.end);
  }

  set(end: f64, weight: f64, distances: f64): void {
    this.end = end;
    this.weight = weight;
    this.distances = distances;
  }
}

/** An interval of the line, which holds `count` rows from `first` on. Once it is split, it has two halves. */
class Span {
  first: i32 = 0;
  count: i32 = 0;
  readonly below: Outside = new Outside();
  readonly above: Outside = new Outside();
  lower: Span | null = null;
  upper: Span | null = null;
}

/**
 * Σ wᵢ·|uᵢ + vᵢ·c| at many centers c, for the u and v that a program emits. The last argument is c. It is a weighted sum of
 * distances from the roots −u/v. Those are partitioned as by quicksort, but only where a center falls. The rows on one side of
 * it then add up to a straight line, and nothing cancels.
 */
export class Distances extends Subroutine {
  private inputs: Doubles;
  private program: Program;
  /** All u, then all v. */
  private lines: Doubles = doubles(0);
  private values: Doubles = doubles(0);
  private weights: Doubles = doubles(0);
  /** The heap is not collected within a job, so spans are used again. The first is the whole line. */
  private spans: Span[] = [];
  private used: i32 = 0;
  /** The centers since the rows were emitted, or −1 before that. */
  private centers: i32 = -1;
  /** The sum over the rows that have no root. */
  private constant: f64 = 0;
  /** Once the rows are partitioned, the span of the last center, since centers often come in order. */
  private last: Span | null = null;
  private sum: Doubles = doubles(1);

  constructor(
    record: ProgramRecord,
    arity: i32,
    private points: Points,
    readSubroutine: SubroutineReader,
  ) {
    super(arity);
    const inputs = doubles(arity);
    this.takesLines = true;
    this.inputs = inputs;
    this.program = new Program(record, inputs, points, readSubroutine);
  }

  forget(): void {
    this.centers = -1;
  }

  result(_index: i32): f64 {
    return this.sum[0];
  }

  run(): void {
    this.runOver(addressOf(this.arguments, this.arity - 1), 1, addressOf(this.sum));
  }

  runOver(centers: usize, count: i32, out: usize): void {
    if (takeArguments(this, this.inputs, this.arity - 1) || this.centers < 0) this.emit();
    this.centers = min(this.centers + count, FEW_CENTERS);
    if (this.centers === FEW_CENTERS) this.sumBySpans(centers, count, out);
    else
      for (let at: usize = 0; at < usize(count) << 3; at += 8)
        store<f64>(out + at, this.sumByRows(load<f64>(centers + at)));
  }

  private sumByRows(center: f64): f64 {
    const count = this.points.count;
    const offsets = addressOf(this.lines);
    const slopes = addressOf(this.lines, count);
    const residuals = addressOf(this.values);
    for (let at: usize = 0; at < usize(count) << 3; at += 16)
      v128.store(residuals + at, add(v128.load(offsets + at), mul(v128.load(slopes + at), splat(center))));
    store<f64>(PIVOT, 0);
    this.spent += f64(2 * count);
    return pairwiseSum(Op.TotalDistance, residuals, this.points.weights, count);
  }

  private sumBySpans(centers: usize, count: i32, out: usize): void {
    let span = this.last === null ? this.findRoots() : (this.last as Span);
    for (let at: usize = 0; at < usize(count) << 3; at += 8) {
      const center = load<f64>(centers + at);
      if (!(center >= span.below.end && center <= span.above.end)) span = this.spans[0];
      while (span.count > FEW) {
        if (span.lower === null) this.split(span);
        span = (center <= (span.lower as Span).above.end ? span.lower : span.upper) as Span;
      }
      const values = addressOf(this.values, span.first);
      const weights = addressOf(this.weights, span.first);
      const rows = span.count;
      const within = inline.always(plainSum(Op.TotalDistance, values, centers + at, weights, rows));
      store<f64>(
        out + at,
        span.below.distancesFrom(center) + span.above.distancesFrom(center) + within + this.constant,
      );
    }
    this.last = span;
    this.spent += SUM_COST * f64(count);
  }

  private emit(): void {
    const count = this.points.count;
    if (count > countOf(this.values)) {
      const room = count + (count >> 2);
      this.lines = doubles(2 * room);
      this.values = doubles(room);
      this.weights = doubles(room);
    }
    this.program.emitted = addressOf(this.lines);
    this.program.refresh();
    this.program.run(this.inputs, 1);
    this.spent += this.program.cost(1);
    this.centers = 0;
    this.last = null;
  }

  /** Gives the span of the whole line. */
  private findRoots(): Span {
    const points = this.points;
    let count = 0;
    this.constant = 0;
    for (let row = 0; row < points.count; row++) {
      const offset = this.lines[row];
      const slope = this.lines[points.count + row];
      const weight = points.weights ? points.weightOf(row) : 1;
      this.values[count] = -offset / slope;
      this.weights[count] = weight * abs(slope);
      if (isFinite(this.values[count])) count++;
      else this.constant += weight * abs(offset + slope);
    }
    this.spent += PARTITION_COST * f64(count);
    this.used = 0;
    const whole = this.newSpan(0, count);
    whole.below.set(-f64.MAX_VALUE, 0, 0);
    whole.above.set(f64.MAX_VALUE, 0, 0);
    return whole;
  }

  private newSpan(first: i32, count: i32): Span {
    if (this.used === this.spans.length) this.spans.push(new Span());
    const span = this.spans[this.used++];
    span.first = first;
    span.count = count;
    span.lower = null;
    return span;
  }

  /** Rows that equal the pivot are in neither half, so ties cannot stall it. */
  private split(span: Span): void {
    const first = span.first;
    const end = first + span.count;
    const pivot = this.pivotOf(span);
    const tied = this.moveForward(first, end, pivot, false);
    const higher = this.moveForward(tied, end, pivot, true);
    const lower = this.newSpan(first, tied - first);
    const upper = this.newSpan(higher, end - higher);
    const below = span.below;
    const above = span.above;
    store<f64>(PIVOT, pivot);
    lower.below.set(below.end, below.weight, below.distances);
    upper.above.set(above.end, above.weight, above.distances);
    this.extend(lower.above, above, tied, end);
    this.extend(upper.below, below, first, higher);
    span.lower = lower;
    span.upper = upper;
    this.spent += PARTITION_COST * f64(span.count);
  }

  /** The median of three rows, at places that no regular order of the data favours. */
  private pivotOf(span: Span): f64 {
    const a = this.values[span.first + i32(0.17 * f64(span.count))];
    const b = this.values[span.first + i32(0.53 * f64(span.count))];
    const c = this.values[span.first + i32(0.79 * f64(span.count))];
    return max(min(a, b), min(max(a, b), c));
  }

  /** Lomuto's partition, with no branch. It moves the rows below the pivot, or those not above it, and gives their end. */
  @inline
  private moveForward(first: i32, end: i32, pivot: f64, takesTies: bool): i32 {
    const values = this.values;
    const weights = this.weights;
    let next = first;
    for (let i = first; i < end; i++) {
      const value = values[i];
      const weight = weights[i];
      values[i] = values[next];
      weights[i] = weights[next];
      values[next] = value;
      weights[next] = weight;
      next += i32(takesTies ? !(value > pivot) : value < pivot);
    }
    return next;
  }

  /** Makes `side` all that lies beyond the pivot: what was `outside` before, and the rows from `first` to `end`. */
  private extend(side: Outside, outside: Outside, first: i32, end: i32): void {
    const pivot = load<f64>(PIVOT);
    const values = addressOf(this.values, first);
    const weights = addressOf(this.weights, first);
    const distances = pairwiseSum(Op.TotalDistance, values, weights, end - first);
    side.set(
      pivot,
      outside.weight + pairwiseSum(Op.Total, weights, 0, end - first),
      outside.distancesFrom(pivot) + distances,
    );
  }
}

/** Halving keeps the rounding of a long sum small. Distances are from `PIVOT`. */
function pairwiseSum(op: Op, values: usize, weights: usize, count: i32): f64 {
  if (count <= Size.Block)
    return op === Op.Total
      ? inline.always(plainSum(Op.Total, values, PIVOT, weights, count))
      : inline.always(plainSum(Op.TotalDistance, values, PIVOT, weights, count));
  const half = count >> 1;
  const bytes = usize(half) << 3;
  const second = pairwiseSum(op, values + bytes, weights ? weights + bytes : 0, count - half);
  return pairwiseSum(op, values, weights, half) + second;
}
