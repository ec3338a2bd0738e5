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

/** The nearest of 0 and, for a slope, the multiples of `step` up to ±1. */
function roundValue(coefficient: f64, index: i32, step: f64): f64 {
  return index === 0 ? 0 : max<f64>(-1, min<f64>(step * nearest(coefficient / step), 1));
}

/** Weighted least squares of one field of some points on their first coordinates. */
export class Regression {
  private means: Doubles;
  private gram: Doubles;
  private slopes: Doubles;
  /** Of the intercept and the slopes, for unit noise. */
  private covariance: Doubles;
  private variances: Doubles;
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
    this.covariance = doubles(points.fields * points.fields);
    this.variances = doubles(points.fields);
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

  private findCovariance(size: i32): void {
    const covariance = this.covariance;
    const column = this.slopes;
    const side = size + 1;
    for (let j = 0; j <= size; j++) {
      for (let l = 0; l < size; l++) column[l] = j === 0 ? -this.means[l] : f64(l + 1 === j);
      this.solve(size);
      covariance[j * side] = j === 0 ? 1 / this.totalWeight : 0;
      for (let l = 0; l < size; l++) {
        covariance[j * side] -= column[l] * this.means[l];
        covariance[j * side + l + 1] = column[l];
      }
      this.variances[j] = covariance[j * side + j];
    }
  }

  private solve(size: i32): void {
    divideByTranspose(this.gram, size, 0, this.slopes);
    divide(this.gram, size, 0, this.slopes);
  }

  /** Fixes coefficients at round values, one by one, for as long as that raises the sum of squares by under `limit`. */
  private round(coefficients: Doubles, size: i32, step: f64, limit: f64): void {
    const covariance = this.covariance;
    const column = this.slopes;
    const side = size + 1;
    this.findCovariance(size);
    for (let left = side; left > 0; left--) {
      let chosen = -1;
      let least = limit;
      for (let j = 0; j < side; j++) {
        const offset = coefficients[j] - roundValue(coefficients[j], j, step);
        // Once most of a variance is gone, the rest is rounding.
        const variance = covariance[j * side + j];
        if (!(variance > 1e-8 * this.variances[j] && offset * offset < least * variance)) continue;
        least = (offset * offset) / variance;
        chosen = j;
      }
      if (chosen < 0) return;
      const value = roundValue(coefficients[chosen], chosen, step);
      const offset = coefficients[chosen] - value;
      for (let j = 0; j < side; j++) column[j] = covariance[chosen * side + j];
      for (let j = 0; j < side; j++) {
        const ratio = column[j] / column[chosen];
        coefficients[j] -= ratio * offset;
        for (let l = 0; l < side; l++) covariance[j * side + l] -= ratio * column[l];
      }
      coefficients[chosen] = value;
      for (let j = 0; j < side; j++) covariance[j * side + chosen] = covariance[chosen * side + j] = 0;
    }
  }

  /**
   * Adds the fit on `size` coordinates to an intercept and slopes. A coefficient becomes round where that adds
   * under `limit` to the weighted sum of squares. That takes out noise, and makes exact what a hierarchical prior
   * makes exact, so that the fit holds deeper in a funnel than any point has been.
   */
  improve(coefficients: Doubles, count: i32, size: i32, step: f64, limit: f64): void {
    const slopes = this.slopes;
    this.findMeans(count, size);
    this.findProducts(count, size);
    for (let j = 0; j < size; j++) this.gram[j * size + j] *= 1 + 1e-12;
    if (!factorise(this.gram, size, 0)) return;
    this.solve(size);
    let shift = this.meanResponse;
    for (let j = 0; j < size; j++) shift -= slopes[j] * this.means[j];
    if (!isFinite(shift)) return;
    coefficients[0] += shift;
    for (let j = 0; j < size; j++) coefficients[j + 1] += slopes[j];
    this.round(coefficients, size, step, limit);
  }
}
