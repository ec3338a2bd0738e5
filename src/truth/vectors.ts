// Products on plain lists, for what runs once a replicate or a node: a `Matrix` for each would cost far more.
import type { Matrix } from "ml-matrix";

/** `b` may be the longer. */
export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export const times = (rows: readonly (readonly number[])[], vector: ArrayLike<number>): number[] =>
  rows.map((row) => dot(row, vector));

/** The rows of A⁻¹, from a W that whitens A. */
export const inverseOf = (whitening: Matrix): number[][] => whitening.transpose().mmul(whitening).to2DArray();

/** Gives vᵀA⁻¹v for a list that begins with v, from a W that whitens A. */
export function squareUnder(whitening: Matrix): (vector: ArrayLike<number>) => number {
  const rows = whitening.to2DArray();
  return (vector) => {
    const whitened = times(rows, vector);
    return dot(whitened, whitened);
  };
}
