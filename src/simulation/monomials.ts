// Control variates for a long run at a small n: every product of centred sums that the log-ratio has up to order 1/n.
import { meanOf, meanOver, type Table } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import { type Controls, squaredScores } from "./controls.js";
import { rulesOf } from "./sampling.js";

/** For one parameter and for two, the length of run that repays the pilot of so many controls. */
const LONG_RUNS = [1000, 4000];

/** Which products to take, by how many of their factors are scores and how many are not. At most four in all. */
type Choice = (scores: number, others: number) => boolean;

const UP_TO_ORDER_ONE_OVER_N: Choice = (scores, others) => scores + others <= 4 && scores + 2 * others <= 6;

/** Whether these controls would reach the standard error sooner than the usual ones, and as safely. */
export function wantsMonomials(truth: Truth, n: number, standardError: number): boolean {
  const d = truth.theta.length;
  const { fine, whitening } = rulesOf(truth);
  // The usual controls leave a variance of roughly d³/2n².
  const isLong = 0.5 * d * d * d > (LONG_RUNS[d - 1] ?? Infinity) * n * n * standardError * standardError;
  if (!isLong || !whitening || truth.minima || truth.source.isDiscrete) return false;
  // Under an unbounded score, such polynomials leave their variance in samples that even a long run misses.
  return squaredScores(fine, whitening).every((square) => square < 10 * d);
}

/**
 * Products of sums of the score and the Hessian, less their means. Rows start with those sums over n observations from
 * the law that `table` describes.
 */
export function monomialsOf(table: Table, n: number, isTaken: Choice = UP_TO_ORDER_ONE_OVER_N): Controls {
  const d = table.score.length;
  const columns = [...table.score, ...table.hessian];
  const means = columns.map((entries) => meanOf(table, entries));
  const centred = columns.map((entries, k) => entries.map((entry) => entry - means[k]));
  const covariance = centred.map((a) => centred.map((b) => meanOver(table, (j) => a[j] * b[j])));
  const root = Math.sqrt(n);

  // Each monomial is an earlier one, its parent, times one more sum. A parent of −1 stands for the number 1.
  const monomials: { parent: number; factor: number; mean: number }[] = [];
  const extend = (parent: number, factors: readonly number[], atNodes: Float64Array): void => {
    for (let k = factors.at(-1) ?? 0; k < columns.length; k++) {
      const scores = [...factors, k].filter((factor) => factor < d).length;
      const isRounding = covariance[k][k] < 1e-16 * means[k] * means[k];
      if (!isTaken(scores, factors.length + 1 - scores) || isRounding) continue;
      const product = atNodes.map((entry, j) => entry * centred[k][j]);
      const [a, b, c] = factors;
      const single = meanOf(table, product);
      // Of four factors, either all come from one observation or two pairs come from two.
      const pairs = (): number =>
        covariance[a][b] * covariance[c][k] + covariance[a][c] * covariance[b][k] + covariance[a][k] * covariance[b][c];
      const mean = factors.length < 3 ? [0, single, single / root][factors.length] : (single + (n - 1) * pairs()) / n;
      extend(monomials.push({ parent, factor: k, mean }) - 1, [...factors, k], product);
    }
  };
  extend(
    -1,
    [],
    table.weights.map(() => 1),
  );

  const [sums, products] = [new Float64Array(means.length), new Float64Array(monomials.length)];
  return (row) => {
    for (let k = 0; k < sums.length; k++) sums[k] = (row[k] - n * means[k]) / root;
    const values: number[] = [];
    for (let i = 0; i < monomials.length; i++) {
      const { parent, factor, mean } = monomials[i];
      products[i] = (parent < 0 ? 1 : products[parent]) * sums[factor];
      values.push(products[i] - mean);
    }
    return values;
  };
}
