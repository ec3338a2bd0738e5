// Whether the data can single θ₀ out: soundness, Clarke and Barron's Condition 3, and Fu and Kass's Condition 6.
import { tiesOf } from "../../asymptotics/limit.js";
import { quantityNamed } from "../../inference/posterior/quantity.js";
import { isConcave } from "../../model/graph/curvature.js";
import type { Node } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import type { Model } from "../../model/model.js";
import { logRatioVariance } from "../../truth/closest.js";
import { informationAt, type Singular, type Whitening } from "../../truth/information.js";
import { priorAt } from "../../truth/prior.js";
import { whiteningAt } from "../../truth/truth.js";
import { infimumOf } from "../infimum.js";
import { isMonotoneIn } from "./proofs.js";
import { hasName, isRegular, isWithin, type Setting } from "./setting.js";
import { allHold, proved, refuted, unknown, type Verdict } from "./verdict.js";

/** Another θ that is as close to the truth as θ₀. */
interface Competitor {
  readonly theta: readonly number[];
  /** Of the log ratio of the two densities. It is 0 where they are one law. */
  readonly variance: number;
  /** Whether J has no higher rank there, so that the posterior has no cause to prefer θ₀. */
  readonly isAsWide: boolean;
}

export interface Identity {
  readonly soundness: Verdict;
  readonly competitor?: Competitor;
  /** The refutation by a prior that has no mass near the true law. */
  readonly exclusion?: Verdict;
}

const ONE_LAW = 1e-10;

const rankOf = ({ matrix }: Whitening | Singular): number => matrix?.rows ?? 0;

/** The closest θ well to each side of θ₀, in the parameter that J's flat direction moves most. */
function alongRidge(model: Model, { truth }: Setting, { flat }: Singular): (readonly number[])[] {
  const k = flat.map(Math.abs).indexOf(Math.max(...flat.map(Math.abs)));
  const [{ name, leaf }, value] = [truth.source.structure.parameters[k], truth.theta[k]];
  const quantity = quantityNamed(model, name, "parameter");
  return ([1, -1] as const).flatMap((side) => {
    const room = side * (rangeOf(leaf)[side > 0 ? 1 : 0] - value);
    if (!(room > 0)) return [];
    const step = 0.5 * side * Math.min(room, Math.max(1, Math.abs(value)));
    const { divergence, theta } = infimumOf(truth, { quantity, side, cut: value + step, inside: value + 1.1 * step });
    return theta && divergence < truth.divergence + 1e-11 ? [theta] : [];
  });
}

/** Of the competing θ that a search finds, the one with the highest prior density. */
function competitorOf(model: Model, setting: Setting): Competitor | undefined {
  const { truth, information, whitening } = setting;
  if (!information || !whitening) return undefined;
  const { source, values } = truth;
  const ties = tiesOf(truth, information).map(({ theta }) => theta);
  const onRidge = isRegular(whitening) || ties.length > 0 ? [] : alongRidge(model, setting, whitening);
  const logPrior = (theta: readonly number[]): number => priorAt(source.structure, theta).logDensity;
  const competitors = [...ties, ...onRidge].flatMap((theta) => {
    const there = informationAt(source, values, theta, false);
    const rank = there ? rankOf(whiteningAt(truth, theta, { ...there, J: there.I ?? there.J })) : theta.length;
    // A flat point of the divergence that is on no ridge can pass for a tie with its neighbours.
    if (onRidge.includes(theta) && rank === theta.length) return [];
    const variance = logRatioVariance(source, information.table, theta, truth.theta);
    return [{ theta, variance, isAsWide: rank <= rankOf(whitening) }];
  });
  return competitors.sort((a, b) => logPrior(b.theta) - logPrior(a.theta))[0];
}

function proofOfSoundness({ truth, natural, information }: Setting): string | undefined {
  const { parameters, likelihood } = truth.source.structure;
  const determine = (nodes: readonly Node[]): boolean =>
    parameters.every(({ leaf }) => nodes.some((each) => isMonotoneIn(leaf, each)));
  // A law on one point, such as that of no trials, does not tell its arguments.
  const hasSeveralValues = truth.source.jumps || (information?.table.weights.length ?? 0) > 1;
  if (hasName(truth) && hasSeveralValues && determine(likelihood.args)) {
    return `The ${likelihood.family} family is sound in its arguments, and each parameter is monotone in one of them.`;
  }
  return natural && determine(natural) ? "It is an exponential family, monotone in its natural parameters." : undefined;
}

function exclusionOf({ truth, prior, witness }: Setting): Verdict | undefined {
  if (truth.minima || !prior.standings.some((standing) => standing === "zero" || standing === "discrete"))
    return undefined;
  const { divergence, theta } = infimumOf(truth);
  if (divergence < 1e-9) return undefined;
  return refuted("The prior has no mass near the true law.", { divergence }, theta && witness(theta));
}

export function identityOf(model: Model, setting: Setting): Identity {
  const exclusion = exclusionOf(setting);
  const proof = proofOfSoundness(setting);
  const isProved = proof !== undefined && isWithin(setting.truth, setting.truth.theta);
  // In a misspecified model, two laws of a sound family may still be equally close to the truth.
  const competitor = isProved && !setting.truth.minima ? undefined : competitorOf(model, setting);
  if (isProved) return { soundness: proved(proof), competitor, exclusion };
  if (!competitor || competitor.variance > ONE_LAW) {
    return {
      soundness: unknown("A search found no second θ with the law of θ₀, which is no proof."),
      competitor,
      exclusion,
    };
  }
  const witness = setting.witness(setting.truth.theta, competitor.theta);
  return {
    soundness: refuted("Two θ give one law.", { logRatioVariance: competitor.variance }, witness),
    competitor,
    exclusion,
  };
}

/** Why the likelihood is far below its maximum outside any neighbourhood of θ₀, if its form says so. */
function proofOfUnimodality({ natural, logDensity, whitening }: Setting, { soundness }: Identity): string | undefined {
  if (natural && soundness.holds === true) return "The likelihood rests on means that converge to those of θ₀";
  return isRegular(whitening) && isConcave(logDensity) ? "The log-likelihood is concave" : undefined;
}

function byCompetitor({ truth, prior, witness }: Setting, { theta }: Competitor, reason: string): Verdict {
  const logPriorRatio = priorAt(truth.source.structure, theta).logDensity - prior.logDensity;
  return refuted(reason, { logPriorRatio }, witness(truth.theta, theta));
}

const isCharged = ({ truth }: Setting, theta: readonly number[]): boolean =>
  priorAt(truth.source.structure, theta).standings.every((standing) => standing === "positive");

/** Clarke and Barron's Condition 3. */
export function consistency(setting: Setting, identity: Identity, positive: Verdict, meanSquare: Verdict): Verdict {
  const { soundness, competitor, exclusion } = identity;
  if (exclusion) return exclusion;
  if (competitor?.isAsWide && isCharged(setting, setting.truth.theta) && isCharged(setting, competitor.theta)) {
    return byCompetitor(setting, competitor, "Another θ is as close to the truth, and keeps a share of the posterior.");
  }
  if (!setting.truth.minima && allHold(soundness, positive)) {
    return proved("It follows from soundness and Condition 2, by Theorem 2.2.", positive.figures);
  }
  const proof = proofOfUnimodality(setting, identity);
  return proof && allHold(positive, meanSquare)
    ? proved(`${proof}, and the score has a finite variance.`, meanSquare.figures)
    : unknown("Theorem 2.2 needs soundness, Condition 2 and a model that is not misspecified.");
}

/** Fu and Kass's Condition 6. It takes the verdicts on Condition 2 of Clarke and Barron, their own 3, and (1.5). */
export function modeConvergence(
  setting: Setting,
  identity: Identity,
  [positive, boundedPrior, uniform]: readonly Verdict[],
): Verdict {
  const { soundness, competitor, exclusion } = identity;
  if (exclusion) return exclusion;
  const lost =
    competitor && byCompetitor(setting, competitor, "Another θ fits as well, and its prior density is no lower.");
  if (lost && (lost.figures.logPriorRatio as number) > -1e-7) return lost;
  const isUniform = !setting.truth.minima && allHold(soundness, uniform);
  const proof = isUniform ? "The family is sound, λ_n converges uniformly" : proofOfUnimodality(setting, identity);
  return proof && allHold(positive, boundedPrior)
    ? proved(`${proof}, and the prior is bounded and is positive at θ₀.`, positive.figures)
    : unknown("Nothing in the model's form keeps the mode from straying.");
}
