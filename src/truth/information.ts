import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { log } from "../kernel/math.js";
import { incrementsOf } from "./series/long-run.js";
import { lagsOf, type Source } from "./source.js";
import { meanOf, meanOver, type Table, tableAt } from "./table.js";
import { dot } from "./vectors.js";

/** How the model's log-density behaves at one θ, under the truth. */
export interface Information {
  readonly table: Table;
  /** The scales of the score and the Hessian, as `Reach` takes them. */
  readonly scales: readonly number[];
  /** D(P ‖ P_θ), and a bound on its error. */
  readonly divergence: number;
  readonly divergenceError: number;
  readonly meanScore: readonly number[];
  /** The mean square of the score, or along a series its long-run variance; or `undefined` where it is infinite. */
  readonly I?: Matrix;
  /** That of I and J, where it is above rounding. */
  readonly relativeError: number;
  /** The second derivative of the divergence. */
  readonly J: Matrix;
}

/** A positive definite matrix A, taken apart. */
export interface Whitening {
  /** W, with W·A·Wᵀ = 1. */
  readonly matrix: Matrix;
  readonly logDeterminant: number;
}

export interface Singular {
  /** A direction in which the matrix is flat or curves the wrong way. */
  readonly flat: number[];
  /** The rows of W for the directions in which it is positive. */
  readonly matrix?: Matrix;
}

/** Below this eigenvalue of its correlation form, a matrix from a rule is singular for all that we can tell. */
const SINGULAR = 1e-11;

/** The place of entry (i, j) in a lower triangle that is listed row by row. */
export const packed = (i: number, j: number): number => (i >= j ? (i * (i + 1)) / 2 + j : packed(j, i));

export function symmetric(size: number, entry: (i: number, j: number) => number): Matrix {
  const matrix = new Matrix(size, size);
  for (let i = 0; i < size; i++) for (let j = 0; j <= i; j++) matrix.set(i, j, entry(i, j)).set(j, i, matrix.get(i, j));
  return matrix;
}

export function whiten(matrix: Matrix): Whitening | Singular {
  // ml-matrix decomposes no empty matrix, which is what a model with no parameter has.
  if (matrix.rows === 0) return { matrix, logDeterminant: 0 };
  const diagonal = matrix.diag();
  const units = diagonal.map((entry) => (entry > 0 ? 1 / Math.sqrt(entry) : 0));
  const correlation = symmetric(units.length, (i, j) => matrix.get(i, j) * units[i] * units[j] || 0);
  const { realEigenvalues: values, eigenvectorMatrix: vectors } = new EigenvalueDecomposition(correlation, {
    assumeSymmetric: true,
  });
  const rows = values.flatMap((value, k) =>
    value > SINGULAR ? [vectors.getColumn(k).map((entry, i) => (entry * units[i]) / Math.sqrt(value))] : [],
  );
  if (rows.length === values.length) {
    return {
      matrix: new Matrix(rows),
      logDeterminant: [...values, ...diagonal].reduce((sum, factor) => sum + log(factor), 0),
    };
  }
  const flat = vectors.getColumn(values.indexOf(Math.min(...values))).map((entry, k) => entry * (units[k] || 1));
  return { flat, matrix: rows.length > 0 ? new Matrix(rows) : undefined };
}

/** J where the log-density has a kink, whose curvature no node sees: the slope of the mean score. */
function curvatureByDifferences(source: Source, truth: readonly number[], at: readonly number[], table: Table): Matrix {
  const slopeOver = (k: number, step: number): number[] => {
    const [above, below] = [step, -step].map((shift) => {
      const moved = tableAt(source, truth, at.with(k, at[k] + shift), {
        power: 1,
        scales: scalesOf(table, at),
        like: table,
      });
      return at.map((_, i) => (moved ? meanOf(moved, moved.score[i]) : NaN));
    });
    return at.map((_, i) => (below[i] - above[i]) / (at[k] + step - (at[k] - step)));
  };
  const slopes = at.map((_, k) => {
    const step = 1e-5 / Math.sqrt(meanOver(table, (j) => table.score[k][j] * table.score[k][j]));
    // Where the truth has a kink at the same place, the error is of first order in the step.
    const wide = slopeOver(k, 2 * step);
    return slopeOver(k, step).map((slope, i) => 2 * slope - wide[i]);
  });
  return symmetric(at.length, (i, j) => 0.5 * (slopes[i][j] + slopes[j][i]));
}

function scalesOf(table: Table, at: readonly number[]): number[] {
  // The mean of the size, unlike that of the square, is not swamped by a tail that the first rule barely saw.
  const sizeOf = (column: Float64Array): number => meanOver(table, (j) => Math.abs(column[j]));
  // An entry that is zero but for rounding must not be blown up into a guide.
  const scores = table.score.map((column, k) =>
    sizeOf(column) * Math.max(1, Math.abs(at[k])) > 1e-13 ? sizeOf(column) : 0,
  );
  const hessian = scores.flatMap((a, i) =>
    scores.slice(0, i + 1).map((b, j) => a * b && a * b + sizeOf(table.hessian[packed(i, j)])),
  );
  return [...scores, ...hessian].map((size) => (size > 1e-100 ? 1 / (size * size) : 0));
}

/**
 * The relative error of I and J. On a lattice the directions err about independently, which their sum in a determinant or
 * a trace averages out.
 */
function errorOfMeans({ accuracy, half, score, weights }: Table, I: Matrix | undefined): number {
  const rows = half && I && whiten(I).matrix?.to2DArray();
  if (!half || !rows) return accuracy?.means ?? 0;
  const changes = rows.map((row) => {
    const whitened = weights.map((_, j) => row.reduce((sum, entry, k) => sum + entry * score[k][j], 0));
    return meanOver({ weights }, (j) => (half.weights[j] / weights[j] - 1) * whitened[j] * whitened[j]);
  });
  return half.rest + (3 * Math.sqrt(dot(changes, changes))) / Math.max(1, rows.length - 1);
}

/**
 * The information at `at`, or `undefined` where the log-density or its derivatives have no mean there.
 * With `isTruth`, the model at `at` is the true law, and then J = I. `near` is the information at a θ next to it.
 */
export function informationAt(
  source: Source,
  truth: readonly number[],
  at: readonly number[],
  isTruth: boolean,
  near?: Information,
): Information | undefined {
  const like = source.rows && near?.I && near.table;
  const first = like || tableAt(source, truth, at, { power: 0 });
  if (!first) return undefined;
  const scales = scalesOf(first, at);
  const scoreOnly = scales.map((scale, k) => (k < at.length ? scale : 0));
  const squares = tableAt(source, truth, at, { power: 1, scales: scoreOnly, like });
  const table = squares ?? tableAt(source, truth, at, { power: 0.5, scales: scoreOnly });
  if (!table) return undefined;

  const { score, hessian, logDensity } = table;
  // At the truth, the score already has mean 0 given the past.
  const longRun =
    squares && !isTruth && lagsOf(source).length > 0 ? incrementsOf(table, lagsOf(source), score) : undefined;
  const terms = longRun?.increments ?? score;
  const I = squares && symmetric(at.length, (i, k) => meanOver(table, (j) => terms[i][j] * terms[k][j]));
  const curvature = (): Matrix =>
    source.kinked
      ? curvatureByDifferences(source, truth, at, table)
      : symmetric(at.length, (i, k) => -meanOf(table, hessian[packed(i, k)]));
  const divergenceOn = (rule: Table): number =>
    isTruth ? 0 : meanOver(rule, (j) => rule.logTruth[j] - rule.logDensity[j]);
  const divergence = divergenceOn(table);
  const check =
    isTruth || source.rows ? table : tableAt(source, truth, at, { power: squares ? 1.1 : 0.55, scales: scoreOnly });
  const rounding = isTruth ? 0 : 4 * Number.EPSILON * meanOver(table, (j) => Math.abs(logDensity[j]) + 1);
  return {
    table,
    scales,
    divergence: divergence > rounding ? divergence : 0,
    divergenceError:
      rounding +
      (check ? Math.abs(divergence - divergenceOn(check)) : 1e-10 * divergence) +
      1e-13 * Math.abs(divergence) +
      (isTruth || !table.accuracy
        ? 0
        : table.accuracy.means * meanOver(table, (j) => 1 + Math.abs(table.logTruth[j] - logDensity[j]))),
    meanScore: score.map((column) => meanOf(table, column)),
    I,
    relativeError: errorOfMeans(table, I) + (longRun?.error ?? 0),
    J: isTruth && I ? I : curvature(),
  };
}
