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
import { drawsOf } from "../truth/rows/draws.js";
import { lagsOf, type Source } from "../truth/source.js";
import { atRoundedNodes, meanOf, meanOver, plainTable, type Table, tableAt } from "../truth/table.js";
import { informationOf, type Truth, whiteningAt } from "../truth/truth.js";
import { inverseOf, times } from "../truth/vectors.js";
import { type Order, squaredScores, traceOf } from "./controls.js";
import type { Sampler } from "./experiment.js";

export type Sampling = "observations" | "counts";

/** The truth as quadrature rules. */
export interface Rules {
  /** For means under the truth. */
  readonly fine: Table;
  /** To draw counts on. It has few nodes, and the very mean score that the truth has. */
  readonly coarse: Table;
  /** Whether `coarse` is the true law itself. */
  readonly isExact: boolean;
  /** Whitens J, in the directions in which that is positive, if I is finite. */
  readonly whitening?: Matrix;
  /** The highest order of control variates that have a variance. */
  readonly order: Order;
}

/** A discrete truth with more rows than this is drawn from a coarser rule, as a continuous one is. */
const MOST_EXACT_ROWS = 4096;

/**
 * Reweights a rule so that the means of some functions move to `wanted`, up to the square of the step. A function that
 * is not `isLive` is zero but for rounding, and is left alone.
 */
function tilt(
  table: Table,
  functions: readonly Float64Array[],
  wanted: readonly number[],
  isLive: readonly boolean[],
): Table {
  const means = functions.map((entries) => meanOf(table, entries));
  const centred = functions.map((entries, k) => entries.map((entry) => (isLive[k] ? entry - means[k] : 0)));
  const variances = centred.map((entries) => meanOver(table, (j) => entries[j] * entries[j]) || 1);
  // The far tail is left alone, where a linear tilt would be huge.
  const damping = table.weights.map(
    (_, j) => 1 / centred.reduce((sum, s, k) => sum + (s[j] * s[j]) / (25 * variances[k]), 1),
  );
  const covariance = centred.map((a) => {
    const damped = a.map((entry, j) => damping[j] * entry);
    return centred.map((b) => meanOver(table, (j) => damped[j] * b[j]));
  });
  const { matrix } = whiten(new Matrix(covariance));
  if (!matrix) return table;
  const difference = means.map((mean, k) => wanted[k] - mean);
  const slope = times(inverseOf(matrix), difference);
  const change = (j: number): number => damping[j] * slope.reduce((sum, b, k) => sum + b * centred[k][j], 0);
  const weights = table.weights.map((weight, j) => weight * Math.max(0.5, 1 + change(j)));
  const mass = weights.reduce((a, b) => a + b);
  return { ...table, weights: weights.map((weight) => weight / mass) };
}

/** A coarse rule for rows may be a small lattice. This gives it the J and the tr(I·J⁻¹) of the fine one. */
function withInformationOf(fine: Table, coarse: Table, whitening: Matrix): Table {
  const functionsOn = (table: Table): Float64Array[] => [
    ...table.score,
    ...table.hessian,
    Float64Array.from(squaredScores(table, whitening)),
  ];
  const [wanted, functions] = [functionsOn(fine).map((entries) => meanOf(fine, entries)), functionsOn(coarse)];
  const isLive = functions.map((entries, k) =>
    entries.some((entry) => Math.abs(entry - entries[0]) > 1e-9 * Math.abs(wanted[k])),
  );
  return tilt(tilt(coarse, functions, wanted, isLive), functions, wanted, isLive);
}

const isExactOn = ({ isDiscrete, rows }: Source, { accuracy, weights }: Table): boolean =>
  isDiscrete && (!rows || (!accuracy?.means && weights.length <= MOST_EXACT_ROWS));

export const rulesOf = cached((truth: Truth): Rules => {
  const { source, values, theta, minima } = truth;
  const information = source.jumps || theta.length === 0 ? undefined : informationOf(truth);
  if (!information?.I) {
    const [fine, coarse] = [false, true].map((isCoarse) => plainTable(source, values, isCoarse));
    return { fine, coarse, isExact: isExactOn(source, coarse), order: 0 };
  }

  const { scales, table } = information;
  const whitening = whiteningAt(truth, theta, information);
  const steep = whitening.matrix;
  const guided =
    source.kinked || table.third.length === 0 ? undefined : tableAt(source, values, theta, { power: 3, scales });
  // Where the sixth moments are huge, the rule that is fitted to them neglects the bulk.
  const isOff = guided && steep && Math.abs(traceOf(guided, steep) / traceOf(table, steep) - 1) > 1e-7;
  const deep = isOff ? undefined : guided;
  const fine = deep ?? table;
  const isExact = isExactOn(source, fine);
  const light = (!isExact && tableAt(source, values, theta, { power: deep ? 1.5 : 1, scales, coarse: true })) || fine;
  const meanScore = minima || isExact ? fine.score.map((entries) => meanOf(fine, entries)) : theta.map(() => 0);
  // Any error in the mean score would grow with n.
  const isLive = theta.map((_, k) => steep?.getColumn(k).some(Boolean) ?? false);
  const isRough = steep && light !== fine && (light.accuracy?.means ?? 0) > 1e-9;
  const rounded = atRoundedNodes(source, theta, isRough ? withInformationOf(fine, light, steep) : light);
  const coarse = tilt(tilt(rounded, rounded.score, meanScore, isLive), rounded.score, meanScore, isLive);
  return { fine, coarse, isExact, whitening: steep, order: !steep ? 0 : deep && !("flat" in whitening) ? 2 : 1 };
});

const drawsFrom = cached(({ law, rows, process }: Source) =>
  rows && process ? drawsOf(rows, process) : { program: compile([], { emits: [law.draw()] }) },
);

export function samplerOf(truth: Truth, sampling: Sampling, n: number): Sampler {
  if (sampling === "counts") return rulesOf(truth).coarse;
  const most = Math.min(LIMITS.drawnObservations, Math.floor(LIMITS.values / (truth.source.rows?.leaves.length ?? 1)));
  if (n > most) {
    const beyond =
      lagsOf(truth.source).length > 0
        ? "a series has only D_n, and only where its likelihood is smooth and it mixes fast enough"
        : "the likelihood must be smooth in x and be sampled by counts";
    throw new AsymbayesError(
      "LIMIT",
      `Observations are drawn one by one only up to n = ${most}. Beyond it, ${beyond}.`,
    );
  }
  return { ...drawsFrom(truth.source), inputs: truth.values };
}

/** Why counts on a rule cannot stand in for a sample from this truth, if they cannot. */
export function obstacleToCounts({ source }: Truth): string | undefined {
  if (source.isDiscrete) return undefined;
  if (source.jumps) return "the support of the likelihood moves with θ";
  return source.kinked ? "the log-density has a kink that moves with θ" : undefined;
}
