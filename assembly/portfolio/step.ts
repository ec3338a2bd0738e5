import { Doubles, doubles, Integers, integers } from "../arrays";
import { divide, divideByTranspose, factorise } from "../optimize/cholesky";

/**
 * Newton's step on the simplex, for `size` weights and one more that takes up the rest. It follows the quadratic
 * model until a weight reaches 0, holds that one there, and goes on with the others.
 */
export class SimplexStep {
  readonly weights: Doubles;
  readonly gradient: Doubles;
  /** Minus the Hessian, in a full matrix of side `size`. */
  curvature: Doubles = doubles(0);
  readonly change: Doubles;
  /** What the last weight changes by. */
  restChange: f64 = 0;
  /** Multiplications spent since it was last set to 0. */
  work: f64 = 0;
  private size: i32 = 0;
  private factor: Doubles = doubles(0);
  private free: Integers;
  private direction: Doubles;

  constructor(most: i32) {
    this.weights = doubles(most);
    this.gradient = doubles(most);
    this.change = doubles(most);
    this.direction = doubles(most);
    this.free = integers(most);
  }

  resize(size: i32): void {
    this.size = size;
    if (size * size <= this.curvature.length) return;
    this.curvature = doubles(2 * size * size);
    this.factor = doubles(2 * size * size);
  }

  /** Sets `direction` to the maximum of the model over the first `count` of `free`. */
  private aim(count: i32): void {
    const size = this.size;
    for (let a = 0; a < count; a++) {
      const row = this.free[a] * size;
      let slope = this.gradient[this.free[a]];
      for (let b = 0; b < size; b++) slope -= this.curvature[row + b] * this.change[b];
      this.direction[a] = slope;
      for (let b = 0; b <= a; b++) this.factor[a * count + b] = this.curvature[row + this.free[b]];
    }
    factorise(this.factor, count, 0);
    divideByTranspose(this.factor, count, 0, this.direction);
    divide(this.factor, count, 0, this.direction);
    this.work += f64(count) * f64(count) * f64(count);
  }

  /** Sets `change` and `restChange`, given the last weight. It stops short once `work` passes `budget`. */
  solve(rest: f64, budget: f64): void {
    const free = this.free;
    const change = this.change;
    const direction = this.direction;
    let count = this.size;
    for (let a = 0; a < count; a++) {
      free[a] = a;
      change[a] = 0;
    }
    this.restChange = 0;
    while (count > 0 && this.work < budget) {
      this.aim(count);
      let length: f64 = 1;
      let bought: f64 = 0;
      for (let a = 0; a < count; a++) {
        bought += direction[a];
        if (direction[a] < 0) length = min(length, this.reach(a));
      }
      const restReach = bought > 0 ? (rest + this.restChange) / bought : Infinity;
      length = min(length, restReach);

      let kept = 0;
      for (let a = 0; a < count; a++) {
        const at = free[a];
        const isSoldOut = direction[a] < 0 && this.reach(a) <= length;
        change[at] = isSoldOut ? -this.weights[at] : change[at] + length * direction[a];
        if (!isSoldOut) free[kept++] = at;
      }
      this.restChange = length === restReach ? -rest : this.restChange - length * bought;
      if (kept === count || length === restReach) return;
      count = kept;
    }
  }

  /** How far along `direction` a falling weight reaches 0. */
  private reach(a: i32): f64 {
    const at = this.free[a];
    return max(0, this.weights[at] + this.change[at]) / -this.direction[a];
  }
}
