import { AsymbayesError, withoutEstimate } from "../../errors.js";
import { type Data, type DataOptions, type Observations, readData } from "../../inference/data.js";
import { type Evidence, evidence } from "../../inference/evidence.js";
import { logLikelihood } from "../../inference/log-likelihood.js";
import { ROUNDING } from "../../inference/resolution.js";
import { exp, expm1, log, log1p } from "../../kernel/math.js";
import { evaluate } from "../../kernel/programs.js";
import { marginalModel } from "../../model/hyperparameters.js";
import type { Model } from "../../model/model.js";
import { namedTheta } from "../../model/values.js";
import { later, readOptions } from "../../options.js";
import { observablesProgram } from "../../simulation/controls.js";
import { priorAt } from "../../truth/prior.js";
import { isPossible, readTruth } from "../../truth/truth.js";
import { expandable } from "../expandable.js";
import { termsOf } from "../expansion.js";
import { type JensenBound, jensenBound } from "./jensen.js";
import { massWithin } from "./mass-within.js";
import {
  distortion,
  NEIGHBOURHOOD_CHECKS,
  type Neighbourhood,
  type NeighbourhoodOptions,
  neighbourhoodOf,
  probedSupremum,
} from "./neighbourhood.js";
import { squareOfScore } from "./score.js";

export interface LaplaceBoundsOptions extends NeighbourhoodOptions, DataOptions {}

export type Verdict = boolean | "unknown";

/** An event holds where its figure is at most its threshold. */
export interface SampleEvent {
  /** Whether the event holds in this sample. */
  readonly holds: Verdict;
  /** The sample's statistic. */
  readonly figure: number;
  /** The most that the event allows it to be. */
  readonly threshold: number;
  /** Whether the figure is a supremum that was only probed. Then `false` is certain, and `true` is not proved. */
  readonly probed: boolean;
}

export interface LemmaBound {
  /** The bound on log m/p_θ₀. */
  readonly value: number;
  /** The bound on R_n that follows, from the other side: (4.8) or (4.11). */
  readonly remainder: number;
  /** Whether its events hold. They, and `rho`, rest on probes. */
  readonly applies: Verdict;
}

export interface LaplaceBounds {
  /** The number of observations. */
  readonly n: number;
  /** log m(xⁿ)/p(xⁿ|θ₀). */
  readonly logRatio: number;
  /** The estimated error of `logRatio`. */
  readonly error: number;
  /** R_n of Section IV. */
  readonly remainder: number;
  /** (4.4), on A_n and B_n. */
  readonly upper: LemmaBound;
  /** (4.5), on B_n and C_n. It is −∞ until ε²nδ² exceeds 4d·log 2. */
  readonly lower: LemmaBound;
  /** The events A_n, B_n and C_n of Lemma 4.1. */
  readonly events: {
    /** (4.1): the posterior odds against N_δ, beside ε. 1 + odds is right to 2e-6 of itself, or 2e-3 from d = 3. */
    readonly A: SampleEvent;
    /** (4.2): the largest relative difference between the observed information within N_δ and J, beside ε. */
    readonly B: SampleEvent;
    /** (4.3): the length of the mean score, beside δ. */
    readonly C: SampleEvent;
  };
  /** The largest |log w(θ)/w(θ₀)| that probes of N_δ find. Infinite where N_δ reaches beyond the prior. */
  readonly rho: number;
  /** The lower bound (5.1), which needs none of them. */
  readonly jensen: JensenBound;
}

const both = (a: Verdict, b: Verdict): Verdict => (a === true || b === false ? b : a);

/** The sums of the score, then of the Hessian, at a θ. */
function sumsAt({ truth }: Neighbourhood, { n, points }: Observations, theta: readonly number[]): Float64Array {
  return evaluate(observablesProgram(truth.source, 2), { inputs: [...truth.theta, ...theta, n], points });
}

function informationEvent(neighbourhood: Neighbourhood, data: Observations, epsilon: number): SampleEvent {
  const figure = probedSupremum(neighbourhood, (theta) =>
    distortion(neighbourhood, sumsAt(neighbourhood, data, theta), theta.length, data.n),
  );
  // The curvature that lies in a kink escapes every probe.
  const holds = figure <= epsilon && (neighbourhood.truth.source.kinked ? "unknown" : true);
  return { holds, figure, threshold: epsilon, probed: true };
}

function massEvent(neighbourhood: Neighbourhood, data: Observations, whole: Evidence, epsilon: number): SampleEvent {
  const tolerance = neighbourhood.truth.theta.length < 3 ? 1e-6 : 1e-3;
  const within = massWithin(neighbourhood, data, tolerance);
  const logShare = within.logValue - whole.logEvidence;
  const margin = logShare + log1p(epsilon);
  const holds = Math.abs(margin) > within.error + whole.error ? margin > 0 : "unknown";
  return { holds, figure: Math.max(0, expm1(-logShare)), threshold: epsilon, probed: false };
}

/**
 * The bounds of Clarke and Barron's Lemma 4.1 and of (5.1) on log m/p_θ₀ for one sample, beside its value, with whether
 * the events that they need hold. It throws `CONDITION` where `expansion` does.
 *
 * @example laplaceBounds(m, data, { truth: { mu: 0, sigma: 1 }, delta: 0.05, epsilon: 0.3 })
 */
export function laplaceBounds(model: Model, data: Data, options: LaplaceBoundsOptions): LaplaceBounds {
  const { delta, epsilon, ...checked } = readOptions(options, { ...NEIGHBOURHOOD_CHECKS, counts: later });
  const { counts } = checked as DataOptions;
  const truth = readTruth(model, checked.truth, checked);
  const neighbourhood = neighbourhoodOf(truth, delta);
  const observations = readData(model, data, counts);
  const { n } = observations;
  if (n === 0) throw new AsymbayesError("DATA", "There are no observations. Lemma 4.1 needs at least one.");
  const marginal = marginalModel(model);
  const logLikelihoods = (thetas: readonly (readonly number[])[]): Float64Array =>
    logLikelihood(marginal, data, { at: thetas.map((theta) => namedTheta(marginal, theta)), counts });
  const [atTruth] = logLikelihoods([truth.theta]);
  if (atTruth === -Infinity) {
    throw new AsymbayesError("DATA", "The data cannot have come from θ₀, so m/p is infinite. Check the option truth.");
  }

  const whole = withoutEstimate(() => evidence(model, data, { counts }));
  const square = squareOfScore(neighbourhood.whitening, n)(sumsAt(neighbourhood, observations, truth.theta));
  const A = massEvent(neighbourhood, observations, whole, epsilon);
  const B = informationEvent(neighbourhood, observations, epsilon);
  const length = Math.sqrt(square / n);
  const C = { holds: length <= delta, figure: length, threshold: delta, probed: false };
  const rho = probedSupremum(neighbourhood, (theta) => {
    const change = Math.abs(priorAt(truth.source.structure, theta).logDensity - neighbourhood.logPrior);
    return isPossible(truth, theta) && change < Infinity ? change : Infinity;
  });

  const d = truth.theta.length;
  const terms = termsOf(expandable(truth), n);
  /** The log of the normal integral in which the information is J times a factor. */
  const laplace = (factor: number): number =>
    (0.5 * square) / factor - 0.5 * d * log(factor) - (terms.dimension + terms.information + terms.prior);
  const bound = (value: number, applies: Verdict): LemmaBound => ({ value, remainder: laplace(1) - value, applies });
  const escaping = exp(0.5 * d * Math.LN2 - (epsilon * epsilon * n * delta * delta) / 8);
  const logRatio = whole.logEvidence - atTruth;
  return {
    n,
    logRatio,
    error: whole.error + ROUNDING * Math.abs(atTruth),
    remainder: laplace(1) - logRatio,
    upper: bound(laplace(1 - epsilon) + log1p(epsilon) + rho, both(A.holds, B.holds)),
    lower: bound(laplace(1 + epsilon) + log1p(-Math.min(1, escaping)) - rho, both(B.holds, C.holds)),
    events: { A, B, C },
    rho,
    jensen: jensenBound(
      neighbourhood,
      n,
      rho < Infinity ? (thetas) => logLikelihoods(thetas).map((sum) => sum - atTruth) : undefined,
    ),
  };
}
