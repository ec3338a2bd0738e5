import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { dot } from "../truth/vectors.js";
import { tallyOf } from "./tally.js";

/** Least-squares coefficients of `values` on the columns of `rows`, beside a constant. What is collinear gets none. */
export function regress(values: readonly number[], rows: readonly (readonly number[])[]): number[] {
  const size = rows[0].length;
  if (size === 0) return [];
  const standardise = (column: readonly number[]): { unit: number; z: number[] } => {
    const { mean, squares } = tallyOf(column);
    const unit = squares > 0 ? 1 / Math.sqrt(squares) : 0;
    // A column that has overflowed becomes 0, since ml-matrix cannot decompose a matrix with NaN.
    return { unit, z: column.map((entry) => unit && (entry - mean) * unit) };
  };
  const columns = rows[0].map((_, k) => standardise(rows.map((row) => row[k])));
  const centred = values.map((value) => value - values[0]);
  const correlations = new Matrix(columns.map(({ z }) => z)).mmulByTranspose();
  const { realEigenvalues, eigenvectorMatrix: axes } = new EigenvalueDecomposition(correlations, {
    assumeSymmetric: true,
  });
  const moments = columns.map(({ z }) => dot(z, centred));
  const alongAxes = realEigenvalues.map((value, k) => (value > 1e-6 ? dot(axes.getColumn(k), moments) / value : 0));
  return columns.map(({ unit }, k) => unit * dot(axes.getRow(k), alongAxes));
}
