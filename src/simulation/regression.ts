import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { gramOf } from "../kernel/gram.js";
import { dot } from "../truth/vectors.js";
import { tallyOf } from "./tally.js";

/** Centres a column and brings it to length 1, in place, and gives the factor. */
function standardise(column: Float64Array): number {
  const { mean, squares } = tallyOf(column);
  const unit = squares > 0 ? 1 / Math.sqrt(squares) : 0;
  // A column that has overflowed becomes 0, since ml-matrix cannot decompose a matrix with NaN.
  for (let i = 0; i < column.length; i++) column[i] = unit && (column[i] - mean) * unit;
  return unit;
}

/** Least-squares coefficients of `values` on the first `size` columns of `rows`, beside a constant. What is collinear gets none. */
export function regress(values: readonly number[], rows: readonly (readonly number[])[], size: number): number[] {
  if (size === 0) return [];
  const columns = Array.from({ length: size }, () => new Float64Array(rows.length));
  for (const [i, row] of rows.entries()) for (let k = 0; k < size; k++) columns[k][i] = row[k];
  const units = columns.map(standardise);
  const products = gramOf([...columns, Float64Array.from(values, (value) => value - values[0])]);
  const rowOf = (k: number): number[] => Array.from(products.subarray(k * (size + 1), k * (size + 1) + size));
  const { realEigenvalues, eigenvectorMatrix: axes } = new EigenvalueDecomposition(
    new Matrix(units.map((_, k) => rowOf(k))),
    { assumeSymmetric: true },
  );
  const moments = rowOf(size);
  const alongAxes = realEigenvalues.map((value, k) => (value > 1e-6 ? dot(axes.getColumn(k), moments) / value : 0));
  return units.map((unit, k) => unit * dot(axes.getRow(k), alongAxes));
}
