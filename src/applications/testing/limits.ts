// What the limit law of log p₀/m says of the test that rejects where it is at most t. The law is the chi-square of
// Proposition 3.C, or for a prior with one point the normal law behind Stein's lemma.
import { AsymbayesError } from "../../errors.js";
import { chiSquareQuantile, chiSquareTail } from "../../inference/chi-square.js";
import { exp, log, log1p, logGamma, logNormalCdf } from "../../kernel/math.js";
import { definitionOf, type Model } from "../../model/model.js";
import { informationAt } from "../../truth/information.js";
import { meanOver } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";
import { expansionUnder, type Hypothesis } from "./hypothesis.js";

export interface Limits {
  /** D_n: its expansion, or n times the divergence of the prior's one point. */
  readonly divergence: number;
  readonly criticalValue: number;
  /** The log of the type II error's limit. */
  readonly logTypeII: number;
  /** The log of the bound (3.5), at its best α. The bound (3.6) is e^−t. */
  logLower(): number;
}

const GOLDEN = (Math.sqrt(5) - 1) / 2;

/**
 * The bound (3.5) over e^−t: the greatest (P(log p₀/m ≤ t + u) − α)·e^−u for u up to `reach`, by golden section.
 * It gives the log.
 */
function bestLower(levelAt: (u: number) => number, alpha: number, reach: number): number {
  const bound = (u: number): number => log(Math.max(0, levelAt(u) - alpha)) - u;
  let [left, right] = [0, reach];
  while (right - left > 1e-7 * right) {
    const step = GOLDEN * (right - left);
    if (bound(right - step) > bound(left + step)) right = left + step;
    else left = right - step;
  }
  return bound(right);
}

/** It throws `CONDITION` where the expansion does not apply. */
function chiSquareLimits(hypothesis: Hypothesis, alpha: number): (n: number) => Limits {
  const { at: expansionAt, dimension: d } = expansionUnder(hypothesis);
  const q = chiSquareQuantile(d, alpha, "upper");
  // The mean of e^((χ² − d)/2) over χ² < q.
  const logConstant = 0.5 * d * (log(0.5 * q) - 1) - logGamma(0.5 * d + 1);
  // For d ≤ 2 the hazard of χ² is at least ½, which puts the best bound at the end.
  const lower = (): number =>
    d <= 2 ? log1p(-alpha) - 0.5 * q : bestLower((u) => chiSquareTail(d, q - 2 * u, "upper"), alpha, 0.5 * q);
  return (n) => {
    const divergence = expansionAt(n);
    const criticalValue = divergence - 0.5 * (q - d);
    return { divergence, criticalValue, logTypeII: logConstant - divergence, logLower: () => lower() - criticalValue };
  };
}

/** The θ that has all the prior's mass, if one has. */
export function pointOf(model: Model): number[] | undefined {
  const lists = definitionOf(model).structure?.parameters.map(({ prior }) => prior.support.values);
  return lists?.every((values) => values?.length === 1) ? (lists.flat() as number[]) : undefined;
}

function steinLimits({ source, values }: Truth, point: readonly number[], alpha: number): (n: number) => Limits {
  const information = informationAt(source, values, point, false);
  if (!information || !(information.divergence < Infinity)) {
    const cause = "The null gives values that the prior's one point cannot, so the divergence is infinite";
    throw new AsymbayesError("CONDITION", `${cause}, and Stein's lemma sets no critical value.`);
  }
  const { table, divergence: mean } = information;
  const deviation = (j: number): number => table.logTruth[j] - table.logDensity[j] - mean;
  const variance = meanOver(table, (j) => deviation(j) * deviation(j));
  if (!(variance > 1e-24)) {
    const cause = "The likelihood ratio of the null to the prior's one point is the same for every observation";
    throw new AsymbayesError("CONDITION", `${cause}, so no critical value has the level alpha. Move one of them.`);
  }
  const z = Math.sign(0.5 - alpha) * Math.sqrt(chiSquareQuantile(1, 2 * Math.min(alpha, 1 - alpha), "upper"));
  return (n) => {
    const [divergence, sd] = [n * mean, Math.sqrt(n * variance)];
    const criticalValue = divergence - z * sd;
    return {
      divergence,
      criticalValue,
      logTypeII: 0.5 * sd * sd + logNormalCdf(z - sd) - divergence,
      logLower: () => bestLower((u) => exp(logNormalCdf(u / sd - z)), alpha, (Math.abs(z) + 9) * sd) - criticalValue,
    };
  };
}

/** The limits at each n. It throws `CONDITION` where neither law applies. */
export function limitsOf(hypothesis: Hypothesis, alpha: number): (n: number) => Limits {
  const { model, truth } = hypothesis;
  const point = pointOf(model);
  return point && truth ? steinLimits(truth, point, alpha) : chiSquareLimits(hypothesis, alpha);
}
