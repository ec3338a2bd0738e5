import { orNull } from "../errors.js";
import { log } from "../kernel/math.js";
import { lazyFields } from "../lazy.js";
import { marginalModel } from "../model/hyperparameters.js";
import type { Model } from "../model/model.js";
import { namedTheta, type Theta } from "../model/values.js";
import { readOptions, wholeNumber } from "../options.js";
import { TRUTH_CHECKS, type TruthOptions } from "../truth/truth.js";
import { type Expandable, readExpandable } from "./expandable.js";

export interface ExpansionOptions extends TruthOptions {
  /** The number of observations, from 1 to 2⁵³. */
  readonly n: number;
}

/** The terms of Clarke and Barron's (2.4) and (2.9), which add up to the expansion. */
export interface ExpansionTerms {
  /** n·D(P ‖ P_θ₀) */
  readonly divergence: number;
  /** (d/2) log(n/2π) */
  readonly dimension: number;
  /** ½ log det J */
  readonly information: number;
  /** −log w(θ₀), with any hyperparameters integrated out. */
  readonly prior: number;
  /** −½ tr(I·J⁻¹), which is −d/2 unless the model is misspecified. */
  readonly trace: number;
  /** What other θ with the same law take off: −log k for k mirror images. */
  readonly equivalents: number;
}

export interface Expansion {
  /** The theorem's prediction of D_n, in nats. */
  readonly value: number;
  /** Its estimated numerical error. It is far above rounding only under many covariates, or a stationary law that is simulated. */
  readonly error: number;
  /** The terms that make up `value`. */
  readonly terms: ExpansionTerms;
  /**
   * The term c/n in D_n = `value` + c/n + o(1/n), computed when it is read. Null for a misspecified model, with lags,
   * past 16 parameters, and where the model or the prior is not smooth enough.
   */
  readonly nextTerm: number | null;
  /** θ₀. In a misspecified model it is the θ closest to the truth. */
  readonly theta: Theta;
  /** D(P ‖ P_θ₀) */
  readonly divergence: number;
  /** The mean square of the score, in the parameters as written. */
  readonly I: number[][];
  /** The second derivative of the divergence. */
  readonly J: number[][];
  /** The other θ that give the same law. Where there are any, Condition 3 fails and `value` sums over them. */
  readonly equivalents: Theta[];
  /** Theorem 2.3's limits on D_n from above, which need no consistency of the posterior. */
  readonly upperBounds: {
    /** (2.10), under Condition 2 alone. */
    readonly smooth: number;
    /** (2.12), under Conditions 2 and 4. */
    readonly differentiable: number;
  };
}

export function termsOf(truth: Expandable, n: number): ExpansionTerms {
  const { dimension, logDeterminant, logPrior, trace, logMultiplicity } = truth.constants();
  return {
    divergence: n * truth.divergence,
    dimension: 0.5 * dimension * log(n / (2 * Math.PI)),
    information: 0.5 * logDeterminant,
    prior: 0 - logPrior,
    trace: -0.5 * trace,
    equivalents: 0 - logMultiplicity,
  };
}

const withNextTerm = lazyFields<Pick<Expansion, "nextTerm">>("nextTerm");

const sumOf = (terms: ExpansionTerms): number => Object.values(terms).reduceRight((a, b) => a + b);

/** The expansion's value, or null where the theorem does not apply. */
export function expansionOrNull(truth: Expandable, n: number): number | null {
  return n > 0 ? orNull(() => sumOf(termsOf(truth, n)), "CONDITION") : null;
}

/**
 * What Clarke and Barron's Theorem 2.1 predicts for the redundancy D_n. It throws `CONDITION`, with the reason,
 * where the theorem does not apply.
 *
 * @example expansion(m, { truth: { mu: 0, sigma: 1 }, n: 1e9 }).value
 */
export function expansion(whole: Model, options: ExpansionOptions): Expansion {
  const model = marginalModel(whole);
  const checked = readOptions(options, { ...TRUTH_CHECKS, n: wholeNumber(1) });
  const truth = readExpandable(model, checked.truth, checked);
  const terms = termsOf(truth, checked.n);
  const value = sumOf(terms);
  const rounding = 1e-10 + 8 * Number.EPSILON * Math.abs(value);
  const { equivalents, priorError } = truth.constants();
  const result = truth.withMatrices({
    value,
    error: rounding + priorError + truth.ruleError() + checked.n * truth.divergenceError,
    terms,
    theta: namedTheta(model, truth.theta),
    divergence: truth.divergence,
    equivalents: equivalents.map((theta) => namedTheta(model, theta)),
    upperBounds: { smooth: value - terms.equivalents - terms.trace, differentiable: value - terms.equivalents },
  });
  return withNextTerm(result, () => {
    const coefficient = truth.nextCoefficient();
    return { nextTerm: coefficient === null ? null : coefficient / checked.n };
  });
}
