// Estimates the error of a summary at a given θ. For the summand f(x) = log p(x|θ) it is
//
//   Σ over the segments of (the number of observations) × (the error of interpolating f there),
//
// with the second factor from segment.ts. That holds only where f is smooth between the nodes, which its values at the
// nodes cannot prove. So the compiler also lists the singularities of f: the expressions at whose zeros it has a kink,
// a pole or a sharp bend (src/inference/summary/summand.ts). A segment that comes near one fails the check.
import { countOf, Doubles, doubles, Integers } from "../arrays";
import { Op } from "../evaluate/op";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { plainSum } from "../evaluate/sums";
import { SegmentsRecord, SummandRecord } from "../generated/jobs";
import { SummaryErrors } from "../generated/results";
import { add, firstLane, mul, secondLane, splat, sub, sumOfLanes } from "../math";
import { readSubroutine } from "../subroutines";
import { Slice, Tape } from "../tape";
import { Layout } from "./layout";
import { errorOfSegment } from "./segment";

const SEGMENT_BYTES: i32 = 8 * Layout.Nodes;
const ROUNDING: f64 = 4e-16;
/** A node whose value is this far above its neighbours' is the tip of a peak that the nodes do not resolve. */
const SPIKE: f64 = 0.5;
/**
 * A segment with less than this share of the error is not refined yet. The θ may be absurd, and refining the worst
 * segments will show that.
 */
const LEAST_SHARE: f64 = 1e-5;

/** Whether the value at an end of a segment is above the next by more than a steep slope explains. */
function standsOut(end: usize, inward: isize): bool {
  const next = load<f64>(end + inward);
  return load<f64>(end) - next > SPIKE + 3 * abs(next - load<f64>(end + 2 * inward));
}

/** Bounds the error of a summary at one θ after another. The summary's first points are the nodes of its segments. */
export class Check {
  readonly count: i32;
  /** For each segment, the error at the last θ. */
  readonly errors: Doubles;
  /** The sum of the terms' sizes at the last θ. */
  size: f64 = 0;
  /** The sum itself. */
  private total: f64 = 0;
  private spans: Integers;
  /** For each segment, the sum of the observations' weights. */
  private weights: Doubles;
  /**
   * For each singularity, how much its expression may vary within a segment. One that varies more must stay away from 0
   * by its margin times that variation.
   */
  private widths: Doubles;
  private margins: Doubles;
  private singularities: i32;
  /** Emits the summand, then the expression of each singularity. */
  private program: Program;
  /**
   * For each singularity and segment, the sides of 0 that it has been on (bits 1 and 2), and whether it varied much
   * (4).
   */
  private seen: StaticArray<u8>;

  constructor(summand: SummandRecord, segments: SegmentsRecord, inputs: Doubles, points: Points) {
    const count = segments.spans.length;
    const singularities = countOf(summand.widths);
    this.count = count;
    this.singularities = singularities;
    this.errors = doubles(count);
    this.spans = segments.spans;
    this.weights = segments.weights;
    this.widths = summand.widths;
    this.margins = summand.margins;
    this.seen = new StaticArray<u8>(singularities * count);
    const program = new Program(summand.program, inputs, points, readSubroutine);
    program.emitted = heap.alloc((usize(singularities + 1) * usize(points.count)) << 3);
    this.program = program;
  }

  /** Fills `errors` from the smoothness of the summand at the nodes, and gives their sum. */
  measure(theta: Doubles): f64 {
    const program = this.program;
    program.run(theta, 1);
    const points = program.points;
    this.total = plainSum(Op.Total, program.emitted, 0, points.weights, points.count);
    let sum: f64 = 0;
    this.size = 0;
    for (let segment = 0; segment < this.count; segment++) {
      const values = program.emitted + usize(segment * SEGMENT_BYTES);
      const weights = program.points.weights + usize(segment * SEGMENT_BYTES);
      const level = v128.load64_splat(values + SEGMENT_BYTES / 2);
      let size = splat(0);
      let largest = splat(0);
      for (let i: usize = 0; i < usize(SEGMENT_BYTES); i += 16) {
        const value = v128.load(values + i);
        size = add(size, mul(f64x2.abs(value), v128.load(weights + i)));
        largest = f64x2.pmax(largest, f64x2.abs(value));
        v128.store(values + i, sub(value, level));
      }
      const noise = 0.5 * ROUNDING * sumOfLanes(largest);
      const error = this.weights[segment] * errorOfSegment(values, this.spans[segment], noise);
      this.errors[segment] = error < Infinity && noise < Infinity ? error : Infinity;
      this.size += noise < Infinity ? abs(sumOfLanes(size)) : 0;
      sum += this.errors[segment];
    }
    return sum;
  }

  /** Whether, at the θ just measured, one node of a segment stands out above its neighbours. */
  hasSpike(segment: i32): bool {
    const first = this.program.emitted + usize(segment * SEGMENT_BYTES);
    const last = first + SEGMENT_BYTES - 8;
    for (let at = first + 8; at < last; at += 8) {
      if (load<f64>(at) - max(load<f64>(at - 8), load<f64>(at + 8)) > SPIKE) return true;
    }
    return standsOut(first, 8) || standsOut(last, -8);
  }

  /** Starts a new group of θ. A singularity is not followed from the earlier ones to these. */
  forget(): void {
    memory.fill(changetype<usize>(this.seen), 0, this.seen.length);
  }

  /**
   * Makes the error infinite for each segment in which a kink or a narrow peak may lie between the nodes, at the θ just
   * measured or on the way to it from its neighbours. Says whether there was one.
   */
  findSingularities(): bool {
    const program = this.program;
    let any = false;
    for (let singularity = 0; singularity < this.singularities; singularity++) {
      let values = program.emitted + ((usize(singularity + 1) * usize(program.points.count)) << 3);
      for (let segment = 0; segment < this.count; segment++) {
        let lows = splat(Infinity);
        let highs = splat(-Infinity);
        for (const end = values + SEGMENT_BYTES; values < end; values += 16) {
          lows = f64x2.pmin(lows, v128.load(values));
          highs = f64x2.pmax(highs, v128.load(values));
        }
        const low = min(firstLane(lows), secondLane(lows));
        const high = max(firstLane(highs), secondLane(highs));
        const varies = high - low > this.widths[singularity];
        const clearance = varies ? this.margins[singularity] * (high - low) : 0;
        const index = singularity * this.count + segment;
        this.seen[index] |= u8(i32(low < clearance) | (i32(high > -clearance) << 1) | (i32(varies) << 2));
        if (this.seen[index] !== 7) continue;
        this.errors[segment] = Infinity;
        any = true;
      }
    }
    return any;
  }

  /** Checks `groups` groups of `size` neighbouring θ. The allowance is `absolute` plus `relative` of the terms' sizes. */
  run(thetas: Tape, dimension: i32, groups: i32, size: i32, absolute: f64, relative: f64): SummaryErrors {
    const theta = doubles(dimension);
    const errors = doubles(groups);
    const tooCoarse = doubles(this.count);
    const sums = doubles(groups);
    for (let group = 0; group < groups; group++) {
      this.forget();
      for (let i = 0; i < size; i++) {
        for (let k = 0; k < dimension; k++) theta[k] = thetas.double();
        const smooth = this.measure(theta);
        const allowed = absolute + relative * this.size;
        const fails = this.findSingularities() || smooth > allowed;
        errors[group] = max(errors[group], fails ? Infinity : smooth);
        const share =
          smooth > allowed ? min(max(allowed / f64(this.count), LEAST_SHARE * smooth), f64.MAX_VALUE) : f64.MAX_VALUE;
        for (let segment = 0; fails && segment < this.count; segment++)
          if (this.errors[segment] > share) tooCoarse[segment] = 1;
      }
      sums[group] = this.total;
    }
    return {
      errors: Slice.first(groups, errors),
      tooCoarse: Slice.first(this.count, tooCoarse),
      sums: Slice.first(groups, sums),
    };
  }
}
