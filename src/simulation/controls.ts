// Control variates from the Clarke–Barron expansion. The mean of a quantity Y is also that of Y − βᵀC for any C whose
// mean is 0, and the variance is far less if C is well correlated with Y (Glasserman 2004, Monte Carlo Methods in
// Financial Engineering, section 4.1). With S the standardised score of a sample and H its centred Hessian,
//
//   log p(Xⁿ|θ₀)/m(Xⁿ) = constant − ½|S|² + terms of order 1/√n,
//
// and those terms are linear in S, tr H, SᵀHS and the third derivative at S. The mean of each of these under the truth
// is known exactly at every n, so each serves as a C.

import type { Matrix } from "ml-matrix";
import { cached } from "../cached.js";
import type { ProgramRecord } from "../kernel/jobs.js";
import { sub } from "../model/graph/algebra.js";
import { input, type Node } from "../model/graph/node.js";
import { total } from "../model/graph/total.js";
import { compile } from "../model/program/compile.js";
import { packed } from "../truth/information.js";
import { derivativesOf, type Source } from "../truth/source.js";
import { meanOf, meanOver, type Table } from "../truth/table.js";
import { dot, inverseOf, squareUnder } from "../truth/vectors.js";

/** 0 for none, 1 for |S|² alone, 2 for the terms of order 1/√n too. */
export type Order = 0 | 1 | 2;

/** The control variates of a row, each with mean 0. */
export type Controls = (row: ArrayLike<number>) => number[];

/** Sums functions of `source.x` over a sample. Its inputs are a source's, then n. */
export function sumsProgram({ onRows, at }: Source, entries: readonly Node[]): ProgramRecord {
  return compile(entries.map((entry) => total(onRows(entry), input(2 * at.length))));
}

/** Sums the score, and at order 2 the Hessian; or the misfit log p(x)/p(x|θ₀). */
export const observablesProgram = cached((source: Source, order: Order | "misfit") => {
  const { score, hessian } = derivativesOf(source);
  if (order === "misfit") return sumsProgram(source, [sub(source.law.logDensity(source.x), source.logDensity)]);
  return sumsProgram(source, [[], score, [...score, ...hessian]][order]);
});

/** Polynomials in the centred sums of a sample. */
export interface Forms {
  readonly degrees: readonly number[];
  /** Appends their values. It runs for every replicate, so it makes no arrays of its own. */
  append(sums: readonly number[], values: number[]): void;
}

/** S and |S|²; with `apart`, each product of two entries of S. */
function firstOrder(whitening: Matrix, apart: boolean): Forms {
  const w = whitening.to2DArray();
  const d = w.length;
  return {
    degrees: [...new Array(d).fill(1), ...new Array(apart ? packed(d, 0) : 1).fill(2)],
    append(sums, s) {
      let square = 0;
      for (let i = 0; i < d; i++) {
        s.push(dot(w[i], sums));
        square += s[i] * s[i];
      }
      if (!apart) s.push(square);
      else for (let i = 0; i < d; i++) for (let j = 0; j <= i; j++) s.push(s[i] * s[j]);
    },
  };
}

/** tr H, SᵀHS and the mean third derivative at S. */
export function secondOrder(table: Table, whitening: Matrix): Forms {
  const d = table.score.length;
  const inverse = inverseOf(whitening);
  const third = table.third.map((entries) => meanOf(table, entries));
  const v = new Array<number>(d).fill(0);
  const append = (sums: readonly number[], values: number[]): void => {
    let trace = 0;
    let quadratic = 0;
    let cubic = 0;
    for (let i = 0, next = 0; i < d; i++) {
      v[i] = dot(inverse[i], sums);
      for (let j = 0; j <= i; j++) {
        const entry = (i === j ? 1 : 2) * sums[d + packed(i, j)];
        trace += entry * inverse[i][j];
        quadratic += entry * v[i] * v[j];
        for (let k = 0; k <= j; k++) {
          const arrangements = i === k ? 1 : i === j || j === k ? 3 : 6;
          cubic += arrangements * third[next++] * v[i] * v[j] * v[k];
        }
      }
    }
    values.push(trace, quadratic, cubic);
  };
  return { degrees: [1, 3, 3], append };
}

/** tr H alone, whose mean is known even where the rows are dependent. */
function traceAlone(whitening: Matrix): Forms {
  const inverse = inverseOf(whitening);
  const d = inverse.length;
  const weights = inverse.flatMap((row, i) => row.slice(0, i + 1).map((entry, j) => (i === j ? 1 : 2) * entry));
  return { degrees: [1], append: (sums, values) => void values.push(dot(weights, sums.slice(d))) };
}

/** For the paths of a series. */
export interface OnPaths {
  /** Whether order 1 has tr H too. */
  readonly hasTrace?: boolean;
  /** √n times the mean of each form of `secondOrder`. */
  readonly secondMeans?: readonly number[];
}

/** The controls for samples of size n from the law that `table` describes. */
export function controlsOf(
  table: Table,
  whitening: Matrix,
  n: number,
  order: 1 | 2,
  { hasTrace, secondMeans }: OnPaths = {},
): Controls {
  const columns = order === 1 && !hasTrace ? table.score : [...table.score, ...table.hessian];
  const means = columns.map((entries) => meanOf(table, entries));
  // While the prior still counts, it treats the directions differently.
  const first = firstOrder(whitening, whitening.rows <= 4 && (order === 1 || n < 100));
  const second = order === 2 ? secondOrder(table, whitening) : hasTrace ? traceAlone(whitening) : undefined;
  const degrees = [...first.degrees, ...(second?.degrees ?? [])];
  const at = (sums: readonly number[]): number[] => {
    const values: number[] = [];
    first.append(sums, values);
    second?.append(sums, values);
    return values;
  };
  const root = Math.sqrt(n);

  // For a sum of n centred terms over √n, a form of degree 2 has the mean of one term's, and of degree 3 that over √n.
  const atNodes = Array.from(table.weights, (_, j) => at(columns.map((entries, k) => entries[j] - means[k])));
  const forms = degrees.flatMap((degree, k) => {
    const isRounding = meanOver(table, (j) => atNodes[j][k] * atNodes[j][k]) < 1e-16;
    const ofOne = secondMeans?.[k - first.degrees.length] ?? meanOver(table, (j) => atNodes[j][k]);
    const mean = degree === 1 ? 0 : ofOne / (degree === 3 ? root : 1);
    return isRounding ? [] : [{ k, mean }];
  });
  const sums = [...means];
  return (row) => {
    for (let k = 0; k < sums.length; k++) sums[k] = (row[k] - n * means[k]) / root;
    const values = at(sums);
    return forms.map(({ k, mean }) => values[k] - mean);
  };
}

/** sᵀJ⁻¹s for the score s at each node. */
export function squaredScores({ score, weights }: Table, whitening: Matrix): number[] {
  const squares = new Array<number>(weights.length).fill(0);
  for (const row of whitening.to2DArray()) {
    for (let j = 0; j < squares.length; j++) {
      let entry = 0;
      for (let k = 0; k < row.length; k++) entry += row[k] * score[k][j];
      squares[j] += entry * entry;
    }
  }
  return squares;
}

/** tr(I·J⁻¹) under a rule. */
export function traceOf(table: Table, whitening: Matrix): number {
  return meanOf(table, squaredScores(table, whitening));
}

/**
 * How extreme a sample is: |S|⁸ over its mean under the normal limit. The square of the residual that the controls
 * leave grows like that.
 */
export function extremityOf(table: Table, whitening: Matrix, n: number): (row: ArrayLike<number>) => number {
  const d = whitening.rows;
  const [squareOf, unit] = [squareUnder(whitening), (n * traceOf(table, whitening)) / d];
  return (row) => {
    const square = squareOf(row) / unit;
    return (square * square * square * square) / (d * (d + 2) * (d + 4) * (d + 6));
  };
}

/** The kurtosis of one observation's score. A sum of fewer observations than this is dominated by rare outcomes. */
export function kurtosisOf(table: Table, whitening: Matrix): number {
  const squares = squaredScores(table, whitening);
  const mean = meanOf(table, squares);
  return meanOver(table, (j) => squares[j] * squares[j]) / (mean * mean);
}
