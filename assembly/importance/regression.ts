import { Doubles, doubles } from "../arrays";
import { add, mul, splat, sub, sumOfLanes } from "../math";
import { divide, divideByTranspose, factorise } from "../optimize/cholesky";
import { BLOCK, BLOCK_BYTES, Columns } from "./columns";

const WEIGHTED: usize = memory.data(BLOCK * 8, 16);

/** Σ a·(b − center) over a block. */
function dot(a: usize, b: usize, center: f64): f64 {
  const c = splat(center);
  let p = splat(0);
  let q = p;
  for (let i: usize = 0; i < BLOCK_BYTES; i += 32) {
    p = add(p, mul(v128.load(a + i), sub(v128.load(b + i), c)));
    q = add(q, mul(v128.load(a + i, 16), sub(v128.load(b + i, 16), c)));
  }
  return sumOfLanes(add(p, q));
}

/** Weighted least squares of one field of some points on their first coordinates. */
export class Regression {
  private means: Doubles;
  private gram: Doubles;
  private slopes: Doubles;
  private totalWeight: f64 = 0;
  private meanResponse: f64 = 0;

  constructor(
    private points: Columns,
    private weight: i32,
    private response: i32,
  ) {
    this.means = doubles(points.fields);
    this.gram = doubles(points.fields * points.fields);
    this.slopes = doubles(points.fields);
  }

  private findMeans(count: i32, size: i32): void {
    const points = this.points;
    this.totalWeight = this.meanResponse = 0;
    for (let i = 0; i < count; i++) this.totalWeight += points.get(i, this.weight);
    for (let j = 0; j < size; j++) this.means[j] = 0;
    for (let first = 0; first < count; first += BLOCK) {
      const weights = points.at(first, this.weight);
      for (let j = 0; j < size; j++) this.means[j] += dot(weights, points.at(first, j), 0) / this.totalWeight;
      this.meanResponse += dot(weights, points.at(first, this.response), 0) / this.totalWeight;
    }
  }

  private findProducts(count: i32, size: i32): void {
    const points = this.points;
    const means = this.means;
    for (let j = 0; j < size * size; j++) this.gram[j] = 0;
    for (let j = 0; j < size; j++) this.slopes[j] = 0;
    for (let first = 0; first < count; first += BLOCK) {
      const weights = points.at(first, this.weight);
      for (let j = 0; j < size; j++) {
        const column = points.at(first, j);
        const mean = splat(means[j]);
        for (let i: usize = 0; i < BLOCK_BYTES; i += 16) {
          v128.store(WEIGHTED + i, mul(v128.load(weights + i), sub(v128.load(column + i), mean)));
        }
        for (let l = 0; l <= j; l++) this.gram[j * size + l] += dot(WEIGHTED, points.at(first, l), means[l]);
        this.slopes[j] += dot(WEIGHTED, points.at(first, this.response), this.meanResponse);
      }
    }
  }

  /**
   * Adds the fit on `size` coordinates to an intercept and slopes, and says whether any slope is left. The slopes
   * are shrunk to 0 (James and Stein 1961) by `noise`, the weighted sum of squares that chance gives each.
   */
  improve(coefficients: Doubles, count: i32, size: i32, noise: f64): bool {
    const gram = this.gram;
    const slopes = this.slopes;
    this.findMeans(count, size);
    if (!isFinite(this.meanResponse)) return size > 0;
    this.findProducts(count, size);
    for (let j = 0; j < size; j++) gram[j * size + j] *= 1 + 1e-12;
    if (!factorise(gram, size, 0)) return size > 0;
    divideByTranspose(gram, size, 0, slopes);
    let signal: f64 = 0;
    for (let j = 0; j < size; j++) {
      for (let l = 0; l <= j; l++) slopes[j] += gram[j * size + l] * coefficients[l + 1];
      signal += slopes[j] * slopes[j];
    }
    if (!isFinite(signal)) return size > 0;
    divide(gram, size, 0, slopes);
    const kept = signal > 0 ? max(0, 1 - (f64(size + 1) * noise) / signal) : 0;
    coefficients[0] += this.meanResponse;
    for (let j = 0; j < size; j++) {
      coefficients[0] -= (kept * slopes[j] - coefficients[j + 1]) * this.means[j];
      coefficients[j + 1] = kept * slopes[j];
    }
    return kept > 0;
  }
}
