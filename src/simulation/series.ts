// What the dependence between the rows of a series does to the mean log-ratio. Up to the order 1/n, that mean depends on
// the rows' joint law only through the long-run variance of the score. So at a large n, independent rows from the
// stationary law can stand for the series, once the trace in the expansion is put right.
import { cached } from "../cached.js";
import { packed } from "../truth/information.js";
import { incrementsOf } from "../truth/series/long-run.js";
import { lagsOf } from "../truth/source.js";
import { meanOf, meanOver, type Table } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import { type Order, secondOrder, squaredScores, traceOf } from "./controls.js";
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

/** Past so many parameters, the means of the cubic controls take longer to find than they save. */
const MOST_FOR_CUBICS = 3;

/** What the control variates of order 2 need on a series' paths. */
export interface Cubics {
  /** √n times the mean of each, as n grows. */
  readonly means: readonly number[];
  /** Over n and over n², bounds on how far the error of those moves the mean log-ratio. */
  readonly errors: readonly [number, number];
}

/**
 * The sums of the score and the Hessian are those of their martingale increments m, but for the two ends. A cubic form F in
 * such sums has the mean E F(m) + Σ E[mₖ·(the sum over the later rows of ∂ₖF(m))], over √n.
 */
export const cubicsOf = cached((truth: Truth): Cubics | undefined => {
  const { fine, whitening, order } = rulesOf(truth);
  const dependence = dependenceOf(truth);
  if (!dependence || !whitening || order < 2 || truth.theta.length > MOST_FOR_CUBICS) return undefined;
  const lags = lagsOf(truth.source);
  const sums = incrementsOf(fine, lags, [...fine.score, ...fine.hessian]);
  const meanSquare = (f: Float64Array): number => meanOver(fine, (j) => f[j] * f[j]);
  const units = sums.increments.map((m) => Math.sqrt(meanSquare(m)));
  const atNodes = Array.from(fine.weights, (_, j) => sums.increments.map((m) => m[j]));
  const { degrees, append } = secondOrder(fine, whitening);
  const found = degrees.map((degree, place) => {
    if (degree < 3) return { mean: 0, error: 0 };
    const form = (at: readonly number[]): number => {
      const values: number[] = [];
      append(at, values);
      return values[place];
    };
    // A central difference is off by a constant, which centring takes away.
    const slopes = units.map((unit, k) =>
      Float64Array.from(
        atNodes,
        (m) => (form(m.with(k, m[k] + unit)) - form(m.with(k, m[k] - unit))) / (2 * unit) || 0,
      ),
    );
    const { increments, error } = incrementsOf(fine, lags, slopes);
    const ofLater = sums.increments.map((m, k) => meanOver(fine, (j) => m[j] * (increments[k][j] - slopes[k][j])));
    return { mean: ofLater.reduce((a, b) => a + b, meanOf(fine, atNodes.map(form))), error };
  });
  // The rows over which the series remembers a function, about.
  const memory = 1 + 2 * Math.max(...sums.potentials.map((g, k) => meanSquare(g) / (units[k] * units[k]) || 0));
  const inexact = Math.max(sums.error, ...found.map(({ error }) => error));
  return { means: found.map(({ mean }) => mean), errors: [inexact * dependence.rest, memory * dependence.rest] };
});

/** How far the controls of an order may move the mean log-ratio on paths of n rows. */
export function biasOnPaths(truth: Truth, n: number, order: Order): number {
  const [first, second] = order < 2 ? [0, 0] : (cubicsOf(truth)?.errors ?? [Infinity, 0]);
  return ((dependenceOf(truth)?.ends ?? 0) + first + second / n) / n;
}
