// What the dependence between the rows of a series does to the mean log-ratio. Up to the order 1/n, that mean depends on
// the rows' joint law only through the long-run variance of the score. So at a large n, independent rows from the
// stationary law can stand for the series, once the trace in the expansion is put right.
import { cached } from "../cached.js";
import { packed } from "../truth/information.js";
import { incrementsOf } from "../truth/series/long-run.js";
import { lagsOf } from "../truth/source.js";
import { meanOver, type Table } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import { squaredScores, traceOf } from "./controls.js";
import { rulesOf } from "./sampling.js";

export interface Dependence {
  /** The fine rule, with scores whose variance is the long-run one. */
  readonly table: Table;
  /** The mean log-ratio of the series less that of independent rows, in the limit. */
  readonly shift: number;
  /** Over n, a bound on the rest of that difference. */
  readonly rest: number;
  /** Over n, a bound on how far the two ends of a series move the mean of ½SᵀJ⁻¹S from its limit. */
  readonly ends: number;
}

/** It is `undefined` for independent rows, and where I is infinite or the support moves. */
export const dependenceOf = cached((truth: Truth): Dependence | undefined => {
  const lags = lagsOf(truth.source);
  const { fine, whitening } = rulesOf(truth);
  if (lags.length === 0 || !whitening) return undefined;
  const ofScore = truth.minima && incrementsOf(fine, lags, fine.score);
  const table = ofScore ? { ...fine, score: ofScore.increments } : fine;
  const rows = whitening.to2DArray();
  const between = (a: readonly number[], b: readonly number[]): Float64Array =>
    fine.weights.map((_, j) =>
      a.reduce((sum, x, k) => b.reduce((inner, y, l) => inner + x * y * fine.hessian[packed(k, l)][j], sum), 0),
    );
  // The term in 1/n is made of second moments of the whitened Hessian and of the squared score.
  const curvatures =
    rows.length <= 6 ? rows.flatMap((a) => rows.map((b) => between(a, b))) : rows.map((a) => between(a, a));
  const functions = [...curvatures, Float64Array.from(squaredScores(table, whitening))];
  const { increments } = incrementsOf(fine, lags, functions);
  const second = [...increments, ...functions].reduce((sum, f) => sum + meanOver(fine, (j) => f[j] * f[j]), 0);
  const ends = ofScore ? 2 * traceOf({ ...fine, score: ofScore.potentials }, whitening) : 0;
  return {
    table,
    shift: 0.5 * (traceOf(fine, whitening) - traceOf(table, whitening)),
    rest: ((rows.length * rows.length) / curvatures.length) * second + ends,
    ends,
  };
});
