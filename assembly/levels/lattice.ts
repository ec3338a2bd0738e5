import { addressOf, Doubles, doubles } from "../arrays";
import { Size } from "../evaluate/op";
import { add, exp, mul, splat } from "../math";
import { LOG_SQRT_2PI } from "../math/gamma";
import * as scalar from "../math/scalar";
import { LevelBlock } from "./block";
import { LevelColumn, LevelOutput } from "./results";

const MOST_ITERATIONS: i32 = 60;
/** The Newton decrement at which a center is near enough to its mode. */
const NEAR_MODE: f64 = 0.03;
/** Within about this many standard deviations the nodes are evenly spaced, and beyond it they thin out. */
const EVEN_REACH: f64 = 5;
/** A cliff far out can hide behind a fast fall of the differences, so they are not expected to fall faster than this. */
const LEAST_RATIO: f64 = 0.01;
const ROUNDING: f64 = 1e-14;
const EPSILON: f64 = 5e-16;
const FINEST: f64 = 1 / 8;
const FARTHEST: f64 = 40;

/**
 * Integrates a block of levels that each have one parameter and a smooth, concave log-density, with the rows across the
 * SIMD lanes. Newton's method finds each level's mode m and standard deviation s. The integral is then the trapezoid sum
 * h·Σ f(z(t))·z′(t) with z = m + 5s·sinh(t/5), whose error falls geometrically in 1/h (Trefethen and Weideman 2014). Halving
 * h keeps the old nodes, and a skewed level, such as one of a few binary rows, needs fewer than by Gauss–Hermite rules.
 */
export class LevelLattice {
  /** For each level of the block. The error is infinite where the rule has not served, and the log is then rough. */
  readonly logValues: Doubles = doubles(Size.Block);
  readonly errors: Doubles = doubles(Size.Block);
  private centers: Doubles = doubles(Size.Block);
  /** The log-density at the centers; that up to a constant; and the best so far, with the step that was taken from there. */
  private wholes: Doubles = doubles(Size.Block);
  private values: Doubles = doubles(Size.Block);
  private best: Doubles = doubles(Size.Block);
  private steps: Doubles = doubles(Size.Block);
  private sizes: Doubles = doubles(Size.Block);
  private slopes: Doubles = doubles(Size.Block);
  private curvatures: Doubles = doubles(Size.Block);
  private terms: Doubles = doubles(Size.Block);
  /** The sum over the nodes so far, and that over those of the last spacing but one. */
  private sums: Doubles = doubles(Size.Block);
  private coarser: Doubles = doubles(Size.Block);
  private differences: Doubles = doubles(Size.Block);

  constructor(private block: LevelBlock) {}

  /** Finds the modes from `centers` on, leaves them there, and gives the sum of Laplace's approximations. */
  locate(centers: Doubles, multiplicities: Doubles): f64 {
    const block = this.block;
    for (let i = 0; i < block.count; i++) this.centers[i] = centers[block.first + i];
    this.findModes();
    block.sumByLevel(LevelOutput.Whole, this.wholes);
    block.sumByLevel(LevelOutput.Size, this.sizes);
    let sum: f64 = 0;
    for (let i = 0; i < block.count; i++) {
      const logWidth = LOG_SQRT_2PI - 0.5 * scalar.log(-this.curvatures[i]);
      centers[block.first + i] = this.centers[i];
      sum += multiplicities[block.first + i] * (this.wholes[i] + (isNaN(logWidth) ? 0 : logWidth));
    }
    return sum;
  }

  /** Must follow `locate` on the same block. */
  integrate(tolerance: f64): void {
    const count = this.block.count;
    for (let i = 0; i < count; i++) {
      this.block.set(LevelColumn.Scale, i, 1 / sqrt(-this.curvatures[i]));
      this.sums[i] = 1;
      this.differences[i] = Infinity;
    }
    let spacing: f64 = 2;
    this.addNodes(spacing, spacing, tolerance);
    for (let isMet = false; !isMet && spacing > FINEST; spacing /= 2) {
      for (let i = 0; i < count; i++) this.coarser[i] = this.sums[i];
      this.addNodes(spacing / 2, spacing, tolerance);
      isMet = this.judge(tolerance);
    }
    for (let i = 0; i < count; i++) {
      const logWidth = scalar.log((spacing * this.sums[i]) / sqrt(-this.curvatures[i]));
      this.logValues[i] = this.wholes[i] + (isNaN(logWidth) ? 0 : logWidth);
    }
  }

  /** A level's log cannot be known better than its rounding allows. */
  isSettled(level: i32, tolerance: f64): bool {
    return this.errors[level] <= tolerance + ROUNDING * abs(this.wholes[level]) && this.errors[level] < Infinity;
  }

  /** A level that does not converge is left with a curvature of NaN. */
  private findModes(): void {
    const block = this.block;
    for (let i = 0; i < block.count; i++) {
      this.steps[i] = 0;
      this.best[i] = -Infinity;
    }
    for (let iteration = 1, moves = true; moves; iteration++) {
      for (let i = 0; i < block.count; i++) block.set(LevelColumn.Center, i, this.centers[i]);
      block.differentiate();
      block.sumByLevel(LevelOutput.Value, this.values);
      block.sumByLevel(LevelOutput.Slope, this.slopes);
      block.sumByLevel(LevelOutput.Curvature, this.curvatures);
      moves = false;
      for (let i = 0; i < block.count; i++) {
        const step = -this.slopes[i] / this.curvatures[i];
        if (step * this.slopes[i] < NEAR_MODE && this.values[i] >= this.best[i]) continue;
        if (iteration === MOST_ITERATIONS) this.curvatures[i] = NaN;
        else this.move(i, step);
        moves = iteration < MOST_ITERATIONS;
      }
    }
    block.keepBaseline();
  }

  /** Takes Newton's step, or goes back most of the last one if that has lowered the density. */
  private move(level: i32, step: f64): void {
    if (this.values[level] > this.best[level]) {
      this.best[level] = this.values[level];
      this.steps[level] = step;
      this.centers[level] += step;
    } else {
      this.centers[level] -= 0.75 * this.steps[level];
      this.steps[level] *= 0.25;
    }
  }

  /** Adds the nodes ±(first + k·stride) for as long as they matter to any level. Concavity lets no term rise again. */
  private addNodes(first: f64, stride: f64, tolerance: f64): void {
    const block = this.block;
    const terms = this.terms;
    for (let sign: f64 = -1; sign <= 1; sign += 2) {
      for (let t = first, matters = true; matters; t += stride) {
        const grow = scalar.exp(t / EVEN_REACH);
        const stretch = splat(0.5 * (grow + 1 / grow));
        block.evaluate(sign * 0.5 * EVEN_REACH * (grow - 1 / grow));
        block.sumByLevel(LevelOutput.Value, terms);
        terms[block.count] = -Infinity;
        let above = splat(0);
        for (let i = 0; i < block.count; i += 2) {
          const term = mul(stretch, exp(v128.load(addressOf(terms, i))));
          v128.store(addressOf(this.sums, i), add(v128.load(addressOf(this.sums, i)), term));
          above = v128.or(above, f64x2.gt(term, splat(0.3 * tolerance)));
        }
        matters = v128.any_true(above) && t < FARTHEST;
        for (let i = 0; i < block.count && t >= FARTHEST; i++) if (terms[i] > -60) this.sums[i] = NaN;
      }
    }
  }

  /**
   * Sets the errors, and says whether all meet the tolerance. Halving the spacing squares the ratio by which the
   * differences fall, so taking the last ratio once more errs on the safe side.
   */
  private judge(tolerance: f64): bool {
    let isMet = true;
    for (let i = 0; i < this.block.count; i++) {
      const difference = abs((2 * this.coarser[i]) / this.sums[i] - 1);
      const before = this.differences[i];
      const error = before < Infinity ? difference * min(1, max(difference / before, LEAST_RATIO)) : Infinity;
      this.errors[i] = isNaN(error) ? Infinity : error + 0.1 * tolerance + EPSILON * this.sizes[i];
      this.differences[i] = difference;
      if (!this.isSettled(i, tolerance) && !isNaN(difference)) isMet = false;
    }
    return isMet;
  }
}
