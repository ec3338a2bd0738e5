// The trapezoid rule on a grid with a random shift (Cranley and Patterson 1976). Over the shifts its mean is the integral,
// whatever kinks the integrand has. So it serves the mean over replicates, and is far quicker than following each kink.
import { Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { GridRecord } from "../generated/jobs";
import { exp, log, logAddExp } from "../math/scalar";
import { Target } from "../optimize/target";
import { uniform } from "../random";

/** The nodes of the last coordinate that are evaluated together. */
const BATCH: i32 = 8;
/** A line that has not fallen off after so many nodes is no peak of the grid's scale. */
const MOST_NODES: i32 = 400;

export class ShiftedGrid {
  private point: Doubles;
  /** Of each coordinate: its shift and its present place, in steps, and the greatest log-sum of any of its nodes. */
  private shifts: Doubles;
  private places: Doubles;
  private highest: Doubles;
  private positions: Doubles = doubles(BATCH);
  private values: Doubles = doubles(BATCH);
  /** A line is followed until it has fallen this far below the highest. */
  private depth: f64;

  constructor(
    private record: GridRecord,
    private target: Target,
    private tolerance: f64,
  ) {
    const size = target.dimension;
    this.point = doubles(size);
    this.shifts = doubles(size);
    this.places = doubles(size);
    this.highest = doubles(size);
    this.depth = 6 - log(tolerance);
  }

  /**
   * The mean of two shifts, or NaN. Its log is low by half its variance on average, and the error is an estimate of that
   * variance: it bounds the bias of a mean over replicates, and not the error of one.
   */
  integrate(result: Estimate): void {
    const first = this.sumOnce();
    const second = this.sumOnce();
    const difference = first - second;
    result.set(logAddExp(first, second) - Math.LN2, 0.25 * difference * difference + 0.02 * this.tolerance);
  }

  private sumOnce(): f64 {
    const size = this.target.dimension;
    let logVolume: f64 = 0;
    for (let k = 0; k < size; k++) {
      this.shifts[k] = uniform();
      this.highest[k] = -Infinity;
      logVolume += log(this.record.steps[k * size + k]);
    }
    return logVolume + this.sumFrom(0);
  }

  /** The log of the sum over this coordinate and all later ones. */
  private sumFrom(k: i32): f64 {
    const size = this.target.dimension;
    const steps = this.record.steps;
    const step = steps[k * size + k];
    const isLast = k + 1 === size;
    let center = this.record.origin[k];
    for (let j = 0; j < k; j++) center += steps[k * size + j] * this.places[j];
    let sum = -Infinity;
    for (let direction = 1; direction >= -1; direction -= 2) {
      const start = this.shifts[k] + (direction > 0 ? 0 : -1);
      let before = -Infinity;
      for (let count = 0; ; count += isLast ? BATCH : 1) {
        if (count >= MOST_NODES) return NaN;
        const place = start + f64(direction * count);
        const value = isLast
          ? this.sumOfBatch(center + step * place, f64(direction) * step)
          : this.sumAt(k, place, center + step * place);
        if (isNaN(value)) return NaN;
        sum = logAddExp(sum, value);
        this.highest[k] = max(this.highest[k], value);
        const last = isLast ? this.values[BATCH - 1] : value;
        if (last <= (isLast ? this.values[BATCH - 2] : before) && !(last > this.highest[k] - this.depth)) break;
        before = value;
      }
    }
    return sum;
  }

  private sumAt(k: i32, place: f64, position: f64): f64 {
    this.places[k] = place;
    this.point[k] = position;
    return this.sumFrom(k + 1);
  }

  private sumOfBatch(first: f64, step: f64): f64 {
    const values = this.values;
    for (let i = 0; i < BATCH; i++) this.positions[i] = first + f64(i) * step;
    this.target.evaluateAlong(this.point, this.target.dimension - 1, this.positions, BATCH, values);
    let top = -Infinity;
    for (let i = 0; i < BATCH; i++) top = max(top, values[i]);
    let sum: f64 = 0;
    for (let i = 0; i < BATCH && top > -Infinity; i++) sum += exp(values[i] - top);
    return top + log(sum);
  }
}
