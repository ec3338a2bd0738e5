// The theorem as a control variate. With S the standardised score of a sample and H its centred Hessian, the
// log-ratio is a constant, less ½|S|², plus terms of order 1/√n in S, tr H, SᵀHS and the third derivative at S.
// The mean of each under the truth is known exactly at every n.
import { cached } from "../cached.js";
import { column, input } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { total } from "../model/graph/total.js";
import { compile } from "../model/program/compile.js";
import { packed, type Whitening } from "../truth/information.js";
import { derivativesOf, type Source } from "../truth/source.js";
import { meanOf, meanOver, type Table } from "../truth/table.js";

/** 0 for none, 1 for |S|² alone, 2 for the terms of order 1/√n too. */
export type Order = 0 | 1 | 2;

export interface Controls {
  /** The standardised score J^−½·S of a row of `observablesProgram`. */
  score(row: ArrayLike<number>): number[];
  /** The control variates of a row, each with mean 0. */
  of(row: ArrayLike<number>): number[];
}

/** Sums the score, and at order 2 the Hessian, over a sample. Its inputs are a source's, then n. */
export const observablesProgram = cached((source: Source, order: Order) => {
  const { score, hessian } = derivativesOf(source);
  const onRows = substitution(new Map([[source.x, column(0)]]));
  const count = input(2 * score.length);
  const entries = [[], score, [...score, ...hessian]][order];
  return Float64Array.from(compile(entries.map((entry) => total(onRows(entry), count))));
});

/** Polynomials in centred sums, each with its degree. */
function formsOf(
  table: Table,
  { matrix }: Whitening,
  order: Order,
): { degrees: number[]; standardise(sums: readonly number[]): number[]; at(sums: readonly number[]): number[] } {
  const d = table.score.length;
  const w = matrix.to2DArray();
  const inverse = matrix.transpose().mmul(matrix).to2DArray();
  const times = (rows: number[][], sums: readonly number[]): number[] =>
    rows.map((row) => row.reduce((sum, entry, k) => sum + entry * sums[k], 0));
  const third = table.third.map((entries) => meanOf(table, entries));
  const standardise = (sums: readonly number[]): number[] => times(w, sums);

  const at = (sums: readonly number[]): number[] => {
    const s = standardise(sums);
    const square = s.reduce((sum, entry) => sum + entry * entry, 0);
    if (order < 2) return [square];
    const v = times(inverse, sums);
    let [trace, quadratic, cubic, next] = [0, 0, 0, 0];
    for (let i = 0; i < d; i++) {
      for (let j = 0; j <= i; j++) {
        const entry = (i === j ? 1 : 2) * sums[d + packed(i, j)];
        trace += entry * inverse[i][j];
        quadratic += entry * v[i] * v[j];
        for (let k = 0; k <= j; k++)
          cubic += (i === k ? 1 : i === j || j === k ? 3 : 6) * third[next++] * v[i] * v[j] * v[k];
      }
    }
    return [square, quadratic, cubic, trace, ...s];
  };
  return { degrees: order < 2 ? [2] : [2, 3, 3, 1, ...w.map(() => 1)], standardise, at };
}

/** The controls for samples of size n from the law that `table` describes. */
export function controlsOf(table: Table, whitening: Whitening, n: number, order: 1 | 2): Controls {
  const columns = order === 1 ? table.score : [...table.score, ...table.hessian];
  const means = columns.map((entries) => meanOf(table, entries));
  const { degrees, standardise, at } = formsOf(table, whitening, order);
  const root = Math.sqrt(n);

  // For a sum of n centred terms over √n, a form of degree 2 has the mean of one term's, and of degree 3 that over √n.
  const atNodes = Array.from(table.weights, (_, j) => at(columns.map((entries, k) => entries[j] - means[k])));
  const forms = degrees.flatMap((degree, k) => {
    const isRounding = meanOver(table, (j) => atNodes[j][k] * atNodes[j][k]) < 1e-16;
    const mean = degree === 1 ? 0 : meanOver(table, (j) => atNodes[j][k]) / (degree === 3 ? root : 1);
    return isRounding ? [] : [{ k, mean }];
  });
  const centred = (row: ArrayLike<number>): number[] => means.map((mean, k) => (row[k] - n * mean) / root);
  return {
    score: (row) => standardise(centred(row)),
    of(row) {
      const values = at(centred(row));
      return forms.map(({ k, mean }) => values[k] - mean);
    },
  };
}

function squaredScores(table: Table, whitening: Whitening): number[] {
  const { at } = formsOf(table, whitening, 1);
  return Array.from(table.weights, (_, j) => at(table.score.map((entries) => entries[j]))[0]);
}

/** tr(I·J⁻¹) under a rule. */
export function traceOf(table: Table, whitening: Whitening): number {
  const squares = squaredScores(table, whitening);
  return meanOver(table, (j) => squares[j]);
}

/** The kurtosis of one observation's score. A sum of fewer observations than this is ruled by rare outcomes. */
export function kurtosisOf(table: Table, whitening: Whitening): number {
  const squares = squaredScores(table, whitening);
  const mean = meanOver(table, (j) => squares[j]);
  return meanOver(table, (j) => squares[j] * squares[j]) / (mean * mean);
}
