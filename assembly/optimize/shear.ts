import { copy, Doubles, doubles } from "../arrays";
import { divide } from "./cholesky";

/** A ridge is thin where the later coordinates explain all but this share of a coordinate's curvature. */
const THIN: f64 = 0.01;

/**
 * Coordinates u = L·θ in which a thin ridge lies along an axis. L is lower triangular with a unit diagonal, so a step in one
 * u moves only that θ and the later ones.
 */
export class Shear {
  private matrix: Doubles;
  private remaining: Doubles;
  private multiples: Doubles;
  private from: i32 = -1;
  private held: i32 = -1;

  constructor(private size: i32) {
    this.matrix = doubles(size * size);
    this.remaining = doubles(size * size);
    this.multiples = doubles(size * size);
  }

  /** Keeps to the coordinates from `from` on, but for `held`. With other ones than before, it starts from u = θ. */
  restrict(from: i32, held: i32): void {
    if (from === this.from && held === this.held) return;
    this.from = from;
    this.held = held;
    for (let i = 0; i < this.size * this.size; i++) this.matrix[i] = f64(i % (this.size + 1) === 0);
  }

  /** Turns a step in u into one in θ. */
  pushForward(step: Doubles): void {
    divide(this.matrix, this.size, this.from, step);
  }

  /** Turns the derivatives in u, which lie `stride` apart from `first` on, into those in θ. */
  pullBack(slopes: Doubles, first: i32, stride: i32): void {
    for (let j = this.from; j < this.size; j++) {
      for (let k = j + 1; k < this.size; k++) {
        const entry = this.matrix[k * this.size + j];
        if (entry !== 0) slopes[first + j * stride] += entry * slopes[first + k * stride];
      }
    }
  }

  /** If a Hessian in u has a thin ridge, this turns the axes to follow it, and says so. */
  follow(hessian: Doubles): bool {
    if (!this.eliminate(hessian)) return false;
    const size = this.size;
    for (let k = size - 1; k > this.from; k--)
      for (let j = this.from; j < k; j++)
        for (let i = this.from; i <= j; i++)
          this.matrix[k * size + i] += this.multiples[k * size + j] * this.matrix[j * size + i];
    return true;
  }

  /** Gaussian elimination from the last coordinate, which passes over a pivot that is not clearly that of a peak. */
  private eliminate(hessian: Doubles): bool {
    const size = this.size;
    const remaining = this.remaining;
    let isThin = false;
    copy(remaining, hessian, size * size);
    this.multiples.fill(0);
    for (let k = size - 1; k >= this.from; k--) {
      const pivot = remaining[k * size + k];
      const least = -THIN * hessian[k * size + k];
      if (k === this.held) continue;
      isThin = isThin || abs(pivot) < least;
      if (!(least > 0 && -pivot >= least)) continue;
      for (let j = this.from; j < k; j++) {
        const multiple = j === this.held ? 0 : remaining[k * size + j] / pivot;
        if (!isFinite(multiple)) return false;
        this.multiples[k * size + j] = multiple;
        for (let i = this.from; i <= j; i++) remaining[j * size + i] -= multiple * remaining[k * size + i];
      }
    }
    return isThin;
  }
}
