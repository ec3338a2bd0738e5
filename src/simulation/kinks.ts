// Control variates for a log-density with a kink that moves with θ. There the log-ratio departs from its parabola by a
// term of order n^−¼, which comes from the few observations between θ₀ and the mode. The Hessian does not show that
// term. In its place stands the remainder of the linear approximation over a step h of about one posterior standard
// deviation: (log p(x|θ₀ + h) − log p(x|θ₀) − h·score)/h.
import { div, mul, sub } from "../model/graph/algebra.js";
import { type Node, node } from "../model/graph/node.js";
import { packed } from "../truth/information.js";
import { derivativesOf, inputsAt } from "../truth/source.js";
import { coveringsOf, meanOf } from "../truth/table.js";
import { informationOf, type Truth } from "../truth/truth.js";
import type { Controls } from "./controls.js";
import { monomialsOf } from "./monomials.js";

/** The steps h, in posterior standard deviations. */
export const STEPS = [-2.2, -1, 1, 2.2];
/** The number of replicates, per parameter, from which these controls repay their pilot run. */
const LONG_RUN = 700;

/** Whether a run with d parameters is that long. The score's controls leave a variance of roughly 1.5/√n. */
export const repaysControls = (d: number, n: number, standardError: number): boolean =>
  1.5 > LONG_RUN * d * Math.sqrt(n) * standardError * standardError;

/** Control variates for a long run on the observations, and the functions of x whose sums they take. */
export function controlsAtKinks(
  truth: Truth,
  n: number,
  standardError: number,
): { sums: Node[]; controls: Controls } | undefined {
  const { source, values, theta } = truth;
  const d = theta.length;
  const isLong = repaysControls(d, n, standardError);
  const information = source.kinked && isLong && d <= 2 && !source.law.support.discrete && informationOf(truth);
  if (!information) return undefined;
  const { J, table } = information;
  const { score } = derivativesOf(source);
  const moves = theta.flatMap((_, k) => {
    const curvature = J.get(k, k);
    // No node sees the curvature that a kink adds.
    const isKinked = curvature + meanOf(table, table.hessian[packed(k, k)]) > 0.01 * curvature;
    return isKinked ? STEPS.map((sds) => ({ k, step: sds / Math.sqrt(n * curvature), curvature })) : [];
  });
  const missed = moves.map(({ k, step }) => {
    const moved = source.structure.likelihoodAt(theta.with(k, theta[k] + step).map((value) => node(value)));
    return div(sub(sub(moved.logDensity(source.x), source.logDensity), mul(step, score[k])), step);
  });
  const sums = [...score, ...missed];
  const rule = coveringsOf(source, inputsAt(values, theta), sums)?.[1];
  if (!rule) return undefined;
  const columns = { ...rule, score: rule.functions.slice(0, d), hessian: rule.functions.slice(d) };
  // A rule that has no nodes between θ₀ and θ₀ + h would not give the mean that J predicts.
  const isResolved = moves.every(
    ({ step, curvature }, i) => Math.abs(meanOf(rule, columns.hessian[i]) / (0.5 * step * curvature) + 1) < 0.5,
  );
  return isResolved
    ? { sums, controls: monomialsOf(columns, n, (scores, others) => scores <= 2 && others <= 1) }
    : undefined;
}
