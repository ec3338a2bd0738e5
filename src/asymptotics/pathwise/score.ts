// The standardised score S of a sample, and what is known of it at every n.
import { EigenvalueDecomposition, type Matrix } from "ml-matrix";
import type { Whitening } from "../../truth/information.js";
import { squareUnder } from "../../truth/vectors.js";

/** The eigenvalues of J⁻¹A for a symmetric A, largest first. `whitening` is that of J. Overflow makes them infinite. */
export function relativeEigenvalues(A: Matrix, { matrix }: Whitening): number[] {
  const whitened = matrix.mmul(A).mmul(matrix.transpose());
  // ml-matrix runs off the end of its rows at an entry that is not finite.
  if (!whitened.to2DArray().flat().every(Number.isFinite)) return whitened.diag().fill(Infinity);
  return new EigenvalueDecomposition(whitened, { assumeSymmetric: true }).realEigenvalues.reverse();
}

/** Gives SᵀJ⁻¹S from a list that begins with the sums of the score over n observations. */
export function squareOfScore({ matrix }: Whitening, n: number): (sums: ArrayLike<number>) => number {
  const squareOf = squareUnder(matrix);
  return (sums) => squareOf(sums) / n;
}
