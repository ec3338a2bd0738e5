import { mixtureFamilyOf, mutualInformationOf } from "../../asymptotics/mutual-information.js";
import { type Redundancy, type RedundancyOptions, redundancy } from "../../asymptotics/redundancy.js";
import { AsymbayesError, orNullAsync } from "../../errors.js";
import { marginalModel } from "../../model/hyperparameters.js";
import { definitionOf, type Model } from "../../model/model.js";
import { readOptions, wholeNumber } from "../../options.js";
import {
  DEFAULT_TOLERANCE,
  type Settings,
  SIMULATION_CHECKS,
  type SimulationOptions,
} from "../../simulation/options.js";
import { type CovariatesOptions, readAbstractTruth, TRUTH_CHECKS, type TruthOption } from "../../truth/truth.js";
import { averagePlugInRisk } from "./average-plug-in.js";
import { neighbours, type Stencil, stencilAround } from "./increment.js";
import { type PlugIn, plugInRisk } from "./plug-in.js";

export interface PredictiveRiskOptions extends SimulationOptions, CovariatesOptions {
  /** The law of the data, as for `redundancy`; or "prior", for the risks averaged over a θ that is drawn from the prior. */
  readonly truth: TruthOption;
  /** The number of observations that the estimate has seen, from 0 to 2⁵³. */
  readonly n: number;
}

export interface PredictiveRisk {
  /** The number of observations that the estimate has seen. */
  readonly n: number;
  /** E D(P ‖ predictive density after n observations), which is D_{n+1} − D_n. */
  readonly value: number;
  /** 0 where exact. */
  readonly standardError: number;
  /** The estimated error apart from sampling error. */
  readonly error: number;
  /**
   * Čencov's d/2n, plus the least divergence from the truth if the model is misspecified. Null where the expansion does
   * not apply.
   */
  readonly asymptotic: number | null;
  /** The risks after 0 to n − 1 observations together, which is D_n by the chain rule (3.2). */
  readonly cumulative: number;
  /** The standard error of `cumulative`. */
  readonly cumulativeStandardError: number;
  /** Its estimated error apart from sampling error. */
  readonly cumulativeError: number;
  /** The expansion of D_n, or null. */
  readonly cumulativeAsymptotic: number | null;
  /** The risk of the density at the posterior's mode. Null at n = 0, and where J is singular or the support moves with θ. */
  readonly plugIn: PlugIn | null;
  /** Of `value` and `cumulative`. */
  readonly method: "exact" | "simulation";
  /** How many samples were simulated. */
  readonly replicates: number;
}

type Term = Omit<Redundancy, "sampling">;

/** The risk beyond the truth's least divergence, with the values of D that it comes from. */
interface Step extends PlugIn {
  readonly terms: readonly Term[];
}

type RedundancyAt = (n: number, index: number) => Promise<Term>;

/** D at one size, under the truth or averaged over the prior. */
type Cumulative = (n: number, method: "auto" | "exact", settings: Settings) => Promise<Term>;

async function stepOf({ sizes, weights, differences }: Stencil, at: RedundancyAt): Promise<Step> {
  const terms: Term[] = [];
  for (const [k, size] of sizes.entries()) terms.push(await at(size, k));
  const sumOf = (of: (term: Term, k: number) => number): number => terms.reduce((sum, term, k) => sum + of(term, k), 0);
  const errors = sumOf(({ error }, k) => Math.abs(weights[k]) * error);
  const variance = sumOf(({ standardError }, k) => weights[k] * standardError * weights[k] * standardError);
  return {
    value: sumOf(({ excess }, k) => weights[k] * excess),
    standardError: Math.sqrt(variance),
    error: errors + Math.abs(sumOf(({ excess }, k) => differences[k] * excess)),
    terms,
  };
}

/** It ends in `CONDITION` where some D has no exact form. */
async function exactStep(cumulative: Cumulative, n: number, settings: Settings): Promise<Step> {
  const at: RedundancyAt = (size) => cumulative(size, "exact", settings);
  const near = n < 2 ** 53 ? await stepOf(neighbours(n), at) : undefined;
  if (near && !(near.error > 1e-8 * near.value && n > 1e3)) return near;
  const wide = await stepOf(stencilAround(n, 1.01), at);
  return near && near.error < wide.error ? near : wide;
}

async function simulatedStep(cumulative: Cumulative, n: number, settings: Settings): Promise<Step> {
  const stencil = stencilAround(n, 1.4);
  const { tolerance, replicates } = settings;
  // Each size has a stream of its own, so that the errors are independent.
  const run = (size: number, index: number, effort: Partial<Settings>): Promise<Term> =>
    cumulative(size, "auto", { ...settings, ...effort, seed: (settings.seed % 2 ** 49) * 16 + index });
  if (replicates) return stepOf(stencil, (size, k) => run(size, k, {}));

  let wanted = tolerance;
  if (wanted === undefined) {
    const pilot = await stepOf(stencil, (size, k) => run(size, 8 + k, { replicates: 128, onProgress: undefined }));
    // A risk that falls faster than 1/n, as at an atom of the prior, cannot be had to a share of itself.
    wanted = Math.min(DEFAULT_TOLERANCE, 0.01 * Math.max(pilot.value - pilot.standardError, 0.125 / (n + 1)));
  }
  const spread = stencil.weights.reduce((sum, weight) => sum + Math.abs(weight), 0);
  const shares = stencil.weights.map((weight) => wanted / Math.sqrt(Math.abs(weight) * spread));
  const most = (size: number): number => (size === n ? (tolerance ?? DEFAULT_TOLERANCE) : 0.02);
  return stepOf(stencil, (size, k) => run(size, k, { tolerance: Math.min(shares[k], most(size)) }));
}

/**
 * The risk of the Bayes predictive density as an estimate of the true one (Clarke and Barron 1990, section III-A).
 *
 * @example await predictiveRisk(m, { truth: { rate: 3.5 }, n: 10 })
 * @example await predictiveRisk(m, { truth: "prior", n: 10 })
 */
export async function predictiveRisk(model: Model, options: PredictiveRiskOptions): Promise<PredictiveRisk> {
  const {
    n,
    truth: given,
    covariates,
    ...settings
  } = readOptions(options, { ...SIMULATION_CHECKS, ...TRUTH_CHECKS, n: wholeNumber(0) });
  const { structure, simplex } = definitionOf(model);
  const isAveraged = given === "prior";
  const family = isAveraged ? mixtureFamilyOf(model, covariates) : undefined;
  const truth = structure && !isAveraged ? readAbstractTruth(model, given, { covariates }) : undefined;
  const at: Cumulative = async (size, method, own) => {
    if (!isAveraged)
      return redundancy(model, { ...own, truth: given, covariates, n: size, method } as RedundancyOptions);
    // An exact mean over the prior is only as fine as it is asked to be, and the step is a small difference of two.
    const tolerance = method === "exact" ? Math.min(own.tolerance ?? 1, DEFAULT_TOLERANCE / (n + 1)) : own.tolerance;
    const information = await mutualInformationOf(model, family, { ...own, n: size, method, tolerance });
    return { ...information, excess: information.value };
  };
  const step = (await orNullAsync(exactStep(at, n, settings), "CONDITION")) ?? (await simulatedStep(at, n, settings));
  if (step.terms.some(({ value }) => value === Infinity)) {
    const cause = "the truth gives data that no value of the parameters within the priors can produce";
    throw new AsymbayesError("CONDITION", `The risk is infinite: ${cause}. Widen the priors.`);
  }
  const { divergence = 0, divergenceError = 0 } = truth ?? {};
  const risk = {
    value: Math.max(0, divergence + step.value),
    standardError: step.standardError,
    error: step.error + divergenceError,
  };
  // Under a Dirichlet prior the predictive probabilities are themselves the mode.
  const ofMode = (): Promise<PlugIn | null> | PlugIn =>
    family ? averagePlugInRisk(family, n, settings) : truth ? plugInRisk(truth, n, settings) : risk;
  const plugIn = simplex?.concentrations ? risk : await ofMode();
  const cumulative = step.terms.find((term) => term.n === n) as Term;
  return {
    n,
    ...risk,
    asymptotic: cumulative.expansion === null ? null : divergence + (0.5 * marginalModel(model).dimension) / n,
    cumulative: cumulative.value,
    cumulativeStandardError: cumulative.standardError,
    cumulativeError: cumulative.error,
    cumulativeAsymptotic: cumulative.expansion,
    plugIn: n > 0 ? plugIn : null,
    method: step.terms.every(({ method }) => method === "exact") ? "exact" : "simulation",
    replicates: step.terms.reduce((sum, term) => sum + term.replicates, 0),
  };
}
