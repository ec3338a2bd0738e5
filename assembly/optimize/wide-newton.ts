import { copy, Doubles, doubles } from "../arrays";
import { divide, divideByTranspose, factorise } from "./cholesky";
import { LineSearch } from "./line-search";
import { Mode } from "./mode";
import { Target } from "./target";

const MOST_STEPS: i32 = 40;
/** The differences are taken over so many standard deviations. */
const WIDTH: f64 = 1.5;
/** The most that a step may change a curvature by, and how far the whitened Hessian may be from the identity at the end. */
const MOST_CHANGE: f64 = 100;
const SETTLED: f64 = 0.35;
/** Keeps a Hessian definite whose ridge is thinner than one step can show. */
const SHRINKAGE: f64 = 0.98;

/**
 * Newton's method on differences as wide as the peak, which smooth its kinks out. Other methods stall where a ridge is lined
 * with kinks, as that of a median regression is, and see nothing of its direction. Each step whitens the coordinates anew.
 */
export class WideNewton {
  /** In whitened coordinates. The Hessian is negated. */
  private gradient: Doubles;
  private hessian: Doubles;
  private step: Doubles;
  private factor: Doubles;

  constructor(
    private target: Target,
    private lineSearch: LineSearch,
  ) {
    const size = target.dimension;
    this.gradient = doubles(size);
    this.hessian = doubles(size * size);
    this.step = doubles(size);
    this.factor = doubles(size * size);
  }

  /** Moves a mode uphill to near the top, and gives it the shape that the peak has as a whole. */
  run(mode: Mode): void {
    const step = this.step;
    for (let iteration = 0; iteration < MOST_STEPS && this.target.budget > 0; iteration++) {
      const distance = this.differentiate(mode);
      if (!(distance < Infinity)) break;
      factorise(this.hessian, mode.size, mode.first);
      this.whitenAnew(mode);
      for (let k = 0; k < mode.size; k++) step[k] = k < mode.first ? 0 : this.gradient[k];
      divideByTranspose(this.hessian, mode.size, mode.first, step);
      divide(mode.factor, mode.size, mode.first, step);
      const start = mode.logDensity;
      this.lineSearch.advance(mode, step);
      if (distance < SETTLED && mode.logDensity - start < 0.05) break;
    }
    mode.measure();
  }

  /** The negated second difference along whitened axis j plus a multiple of axis k. It leaves both values in the target. */
  private bend(mode: Mode, j: i32, k: i32, multiple: f64): f64 {
    const target = this.target;
    const z = this.step;
    for (let side = 0; side < 2; side++) {
      for (let i = 0; i < mode.size; i++) z[i] = (side ? -WIDTH : WIDTH) * (f64(i === j) + f64(i === k) * multiple);
      mode.unwhiten(z);
      target.place(side, z);
    }
    target.evaluate(2);
    return (2 * mode.logDensity - target.values[0] - target.values[1]) / (WIDTH * WIDTH);
  }

  /** Gives the greatest distance of an entry of the Hessian from the identity's. */
  private differentiate(mode: Mode): f64 {
    const size = mode.size;
    const hessian = this.hessian;
    let distance: f64 = 0;
    for (let k = mode.first; k < size; k++) {
      const curvature = this.bend(mode, k, k, 0);
      this.gradient[k] = (this.target.values[0] - this.target.values[1]) / (2 * WIDTH);
      hessian[k * size + k] = min(max(curvature, 1 / MOST_CHANGE), MOST_CHANGE);
      distance = max(distance, abs(curvature - 1));
      for (let j = mode.first; j < k; j++) {
        // Both axes count alike in the correlation, whatever their curvatures are.
        const ratio = sqrt(hessian[j * size + j] / hessian[k * size + k]);
        const along = max(this.bend(mode, j, k, ratio), 1e-6);
        const across = max(this.bend(mode, j, k, -ratio), 1e-6);
        const correlation = (along - across) / (along + across);
        hessian[k * size + j] = SHRINKAGE * correlation * ratio * hessian[k * size + k];
        distance = max(distance, abs(correlation));
      }
    }
    return distance;
  }

  /** Multiplies the mode's factor by that of the whitened Hessian. */
  private whitenAnew(mode: Mode): void {
    const size = mode.size;
    copy(this.factor, mode.factor, size * size);
    for (let k = mode.first; k < size; k++) {
      for (let j = mode.first; j <= k; j++) {
        let entry: f64 = 0;
        for (let i = j; i <= k; i++) entry += this.hessian[k * size + i] * this.factor[i * size + j];
        mode.factor[k * size + j] = entry;
      }
    }
  }
}
