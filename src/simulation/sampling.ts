// How the samples of a simulation are drawn. The plain way draws n observations, at a cost that grows with n. The other
// way replaces the true law by a quadrature rule for it, with nodes xⱼ and weights wⱼ, and draws only how often each
// node occurs:
//
//   (N₁, …, N_k) ~ multinomial(n; w₁, …, w_k),   log-likelihood = Σⱼ Nⱼ log p(xⱼ|θ).
//
// The cumulants of this sum are n times moments of log p(X|θ), which the rule gives correctly as long as that is smooth
// in x. The counts are drawn as conditional binomials (Devroye 1986, chapter XI), at a cost that does not grow with n.
import { Matrix } from "ml-matrix";
import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { compile } from "../model/program/compile.js";
import { whiten } from "../truth/information.js";
import type { Source } from "../truth/source.js";
import { atRoundedNodes, meanOf, meanOver, plainTable, type Table, tableAt } from "../truth/table.js";
import { informationOf, type Truth, whiteningAt } from "../truth/truth.js";
import { inverseOf, times } from "../truth/vectors.js";
import { type Order, traceOf } from "./controls.js";
import type { Sampler } from "./experiment.js";

export type Sampling = "observations" | "counts";

/** The truth as quadrature rules. */
export interface Rules {
  /** For means under the truth. */
  readonly fine: Table;
  /** To draw counts on. It has few nodes, and the very mean score that the truth has. */
  readonly coarse: Table;
  /** Whitens J, in the directions in which that is positive, if I is finite. */
  readonly whitening?: Matrix;
  /** The highest order of control variates that have a variance. */
  readonly order: Order;
}

/**
 * Reweights a rule so that its mean score moves to `wanted`, up to the square of the step. An entry of the score that
 * is not `isLive` is zero but for rounding, and is left alone.
 */
function tilt(table: Table, wanted: readonly number[], isLive: readonly boolean[]): Table {
  const means = table.score.map((entries) => meanOf(table, entries));
  const centred = table.score.map((entries, k) => entries.map((entry) => (isLive[k] ? entry - means[k] : 0)));
  const variances = centred.map((entries) => meanOver(table, (j) => entries[j] * entries[j]) || 1);
  // The far tail is left alone, where a linear tilt would be huge.
  const damping = table.x.map(
    (_, j) => 1 / centred.reduce((sum, s, k) => sum + (s[j] * s[j]) / (25 * variances[k]), 1),
  );
  const covariance = centred.map((a) => centred.map((b) => meanOver(table, (j) => damping[j] * a[j] * b[j])));
  const { matrix } = whiten(new Matrix(covariance));
  if (!matrix) return table;
  const difference = means.map((mean, k) => wanted[k] - mean);
  const slope = times(inverseOf(matrix), difference);
  const change = (j: number): number => damping[j] * slope.reduce((sum, b, k) => sum + b * centred[k][j], 0);
  const weights = table.weights.map((weight, j) => weight * Math.max(0.5, 1 + change(j)));
  const mass = weights.reduce((a, b) => a + b);
  return { ...table, weights: weights.map((weight) => weight / mass) };
}

export const rulesOf = cached((truth: Truth): Rules => {
  const { source, values, theta, minima } = truth;
  const information = source.jumps || theta.length === 0 ? undefined : informationOf(truth);
  if (!information?.I) return { fine: plainTable(source, values), coarse: plainTable(source, values, true), order: 0 };

  const { scales, table } = information;
  const whitening = whiteningAt(truth, theta, information);
  const steep = whitening.matrix;
  const guided =
    source.kinked || table.third.length === 0 ? undefined : tableAt(source, values, theta, { power: 3, scales });
  // Where the sixth moments are huge, the rule that is fitted to them neglects the bulk.
  const isOff = guided && steep && Math.abs(traceOf(guided, steep) / traceOf(table, steep) - 1) > 1e-7;
  const deep = isOff ? undefined : guided;
  const fine = deep ?? table;
  const light = source.law.support.discrete
    ? fine
    : tableAt(source, values, theta, { power: deep ? 1.5 : 1, scales, coarse: true });
  const meanScore =
    minima || source.law.support.discrete ? fine.score.map((entries) => meanOf(fine, entries)) : theta.map(() => 0);
  // Any error in the mean score would grow with n.
  const isLive = theta.map((_, k) => steep?.getColumn(k).some(Boolean) ?? false);
  const coarse = tilt(tilt(atRoundedNodes(source, theta, light ?? fine), meanScore, isLive), meanScore, isLive);
  return { fine, coarse, whitening: steep, order: !steep ? 0 : deep && !("flat" in whitening) ? 2 : 1 };
});

const drawProgram = cached(({ law }: Source) => compile([], { emits: [law.draw()] }));

export function samplerOf(truth: Truth, sampling: Sampling, n: number): Sampler {
  if (sampling === "counts") return rulesOf(truth).coarse;
  if (n > LIMITS.drawnObservations) {
    const limit = `Observations are drawn one by one only up to n = ${LIMITS.drawnObservations}`;
    throw new AsymbayesError(
      "LIMIT",
      `${limit}. Beyond it, the likelihood must be smooth in x and be sampled by counts.`,
    );
  }
  return { program: drawProgram(truth.source), inputs: truth.values };
}

/** Why counts on a rule cannot stand in for a sample from this truth, if they cannot. */
export function obstacleToCounts({ source }: Truth): string | undefined {
  if (source.law.support.discrete) return undefined;
  if (source.jumps) return "the support of the likelihood moves with θ";
  return source.kinked ? "the log-density has a kink that moves with θ" : undefined;
}
