import { Doubles } from "../arrays";

// A factor R is lower triangular with A = RᵀR, in a full row-major matrix of side `size`. In this order
// 1/Rₖₖ is the standard deviation of coordinate k given the earlier ones, and the block from any row on is the factor
// of that block of A.

/**
 * Factors the block of `matrix` from `from` on, in place. Where a pivot is not positive it takes the
 * pivot's size, which still gives an uphill step, and returns false.
 */
export function factorise(matrix: Doubles, size: i32, from: i32): bool {
  let definite = true;
  for (let k = size - 1; k >= from; k--) {
    const diagonal = abs(matrix[k * size + k]);
    for (let j = from; j <= k; j++) {
      let entry = matrix[k * size + j];
      for (let i = k + 1; i < size; i++) entry -= matrix[i * size + k] * matrix[i * size + j];
      matrix[k * size + j] = entry;
    }
    let pivot = matrix[k * size + k];
    if (!(pivot > 1e-14 * diagonal && pivot < Infinity)) {
      definite = false;
      pivot = max(abs(pivot), 1e-8 * diagonal);
      if (!(pivot > 0 && pivot < Infinity)) pivot = 1;
    }
    const root = sqrt(pivot);
    matrix[k * size + k] = root;
    for (let j = from; j < k; j++) matrix[k * size + j] /= root;
  }
  return definite;
}

/** Replaces x by R⁻¹x. */
export function divide(factor: Doubles, size: i32, from: i32, x: Doubles): void {
  for (let k = from; k < size; k++) {
    let entry = x[k];
    for (let j = from; j < k; j++) entry -= factor[k * size + j] * x[j];
    x[k] = entry / factor[k * size + k];
  }
}

/** Replaces x by R⁻ᵀx. */
export function divideByTranspose(factor: Doubles, size: i32, from: i32, x: Doubles): void {
  for (let k = size - 1; k >= from; k--) {
    let entry = x[k];
    for (let i = k + 1; i < size; i++) entry -= factor[i * size + k] * x[i];
    x[k] = entry / factor[k * size + k];
  }
}
