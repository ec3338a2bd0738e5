// Clarke and Barron's Conditions 1, 2 and 4, which concern only a neighbourhood of θ₀.
import { BEYOND_DOUBLES, REFUSALS, singularity } from "../../asymptotics/limit.js";
import { add, mul, sum } from "../../model/graph/algebra.js";
import { derivativesOf } from "../../model/graph/derivative.js";
import { coordinate, type Node } from "../../model/graph/node.js";
import { packed } from "../../truth/information.js";
import { hasRule, meanOf } from "../../truth/table.js";
import { isPossible } from "../../truth/truth.js";
import { isAnalytic, isAnalyticOffKinks, majorantOf, naturalParametersOf } from "./proofs.js";
import { hasFiniteDivergence, hasMeanSquare, isRegular, neighboursOf, nudge, type Setting } from "./setting.js";
import { proved, refuted, unknown, type Verdict } from "./verdict.js";

/** The log-density on a small closed box about θ₀. */
interface Near {
  readonly leaves: readonly Node[];
  readonly logDensity: Node;
}

/** Near any θ, their second derivatives are bounded in x. */
const BOUNDED_CURVATURE = ["cauchy", "student_t"];

const INFINITE_SCORE = refuted("The score has no finite variance at θ₀.", { traceI: Infinity });

function nearOf({ truth: { source, theta } }: Setting): Near {
  const leaves = theta.map((_, k) => coordinate(k, [-1, 1]));
  const box = theta.map((value, k) => add(value, mul(nudge(value), leaves[k])));
  return { leaves, logDensity: source.structure.likelihoodAt(box).logDensity(source.structure.observed) };
}

function areDominated({ truth }: Setting, entries: readonly Node[]): boolean {
  const majorants = entries.map((entry) => majorantOf(entry, true));
  return !majorants.includes(null) && hasMeanSquare(truth, sum(majorants as Node[]));
}

function smoothness(setting: Setting, { leaves, logDensity }: Near): Verdict {
  const { truth, information, escape: moving, natural, isNamed } = setting;
  if (moving || truth.source.jumps) return moving ?? unknown("The log-density jumps at an x that moves with θ.");
  if (!isPossible(truth, truth.theta)) return unknown("θ₀ lies at an end of the family, so it has no neighbourhood.");
  if (!information && !hasRule(truth.source, truth.values)) return unknown(`${BEYOND_DOUBLES}.`);
  if (!information?.I) return INFINITE_SCORE;
  const { I, J, table } = information;
  const figures = { traceI: I.trace() };
  // Under Condition 1, J is minus the mean of the second derivative.
  const curvatures = leaves.map((_, k) => 0 - meanOf(table, table.hessian[packed(k, k)]));
  const k = curvatures.findIndex((curvature, i) => Math.abs(curvature - J.get(i, i)) > 1e-3 * J.get(i, i));
  if (truth.source.kinked && k >= 0) {
    const cause = `The log-density has a kink that moves with ${truth.source.structure.parameters[k].name}`;
    return refuted(`${cause}: its second derivative misses part of J.`, { J: J.get(k, k), curvature: curvatures[k] });
  }
  // Where it is finite all round θ₀, the normalising constant of an exponential family is analytic.
  const isInside = (theta: number[]): boolean => hasFiniteDivergence(truth, theta);
  const isExponential = natural && naturalParametersOf(logDensity)?.every(isAnalytic);
  if (isExponential && (isAnalytic(logDensity) || neighboursOf(truth.theta).every(isInside))) {
    return proved("It is an exponential family, whose statistics have a finite variance.", figures);
  }
  if (!isAnalytic(logDensity)) return unknown("The log-density's form does not prove it smooth at θ₀.", figures);
  const { family } = truth.source.structure.likelihood;
  if (isNamed && (!truth.minima || BOUNDED_CURVATURE.includes(family))) {
    return proved(`The ${family} family is regular, and its arguments are smooth at θ₀.`, figures);
  }
  return areDominated(setting, derivativesOf(logDensity, leaves).hessian)
    ? proved("The second derivatives have a bound near θ₀ whose mean square is finite.", figures)
    : unknown("The log-density is smooth, but no bound on its second derivatives was found.", figures);
}

function positivity(setting: Setting, near: Near, smooth: Verdict): Verdict {
  const { truth, prior, whitening, escape: moving, witness } = setting;
  const { theta, minima, source } = truth;
  for (const [k, standing] of prior.standings.entries()) {
    if (standing === "positive") continue;
    const cause = REFUSALS[standing](source.structure.parameters[k].name, theta[k]);
    return refuted(`At θ₀, ${cause}.`, { logPrior: prior.logDensity }, witness(theta));
  }
  if (moving) return moving;
  if (!whitening) return unknown("J could not be computed, as the score has no variance or the density jumps.");
  if (!isRegular(whitening)) {
    const { flat } = whitening;
    const largest = flat.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
    const direction = flat.map((entry) => entry / largest);
    return refuted(`${singularity(truth, direction)}.`, { logDeterminantJ: -Infinity }, { direction });
  }
  const figures = { logDeterminantJ: whitening.logDeterminant, logPrior: prior.logDensity };
  if (minima && !minima[0].stationary) {
    return refuted("The closest θ lies on the boundary of the prior's range.", figures, witness(theta));
  }
  // The mean of |x − μ| has the true density, doubled, as its second derivative.
  const isLaplace = setting.isNamed && !minima && isAnalyticOffKinks(near.logDensity);
  return smooth.holds === true || isLaplace
    ? proved("The divergence is smooth, J is positive definite, and the prior is continuous and positive.", figures)
    : unknown("J and the prior are positive, but the divergence is not proved twice differentiable.", figures);
}

function meanSquare(setting: Setting, { leaves, logDensity }: Near, smooth: Verdict): Verdict {
  const { truth, information, escape: moving } = setting;
  if (moving || !information?.I) return smooth;
  const figures = { traceI: information.I.trace() };
  if (smooth.holds === true) return proved("It follows from Condition 1.", figures);
  const missesKinks = !truth.source.law.support.discrete && isAnalyticOffKinks(logDensity);
  return missesKinks && areDominated(setting, derivativesOf(logDensity, leaves).gradient)
    ? proved("The score exists for almost every x, and has a bound near θ₀ whose mean square is finite.", figures)
    : unknown("I is finite, but no bound on the score near θ₀ was found.", figures);
}

export function localConditions(setting: Setting): Record<"condition1" | "condition2" | "condition4", Verdict> {
  const near = nearOf(setting);
  const condition1 = smoothness(setting, near);
  return {
    condition1,
    condition2: positivity(setting, near, condition1),
    condition4: meanSquare(setting, near, condition1),
  };
}
