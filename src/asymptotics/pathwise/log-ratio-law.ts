import type { Model } from "../../model/model.js";
import { listOf, optional, readOptions, satisfying, wholeNumber } from "../../options.js";
import { kurtosisOf } from "../../simulation/controls.js";
import { meanOf } from "../../simulation/mean.js";
import {
  DEFAULT_TOLERANCE,
  SIMULATION_CHECKS,
  type SimulationOptions,
  samplingCheck,
} from "../../simulation/options.js";
import { planOf } from "../../simulation/plan.js";
import { rulesOf, type Sampling } from "../../simulation/sampling.js";
import { lagsOf } from "../../truth/source.js";
import { readAbstractTruth, TRUTH_CHECKS, type TruthOptions } from "../../truth/truth.js";
import { dot } from "../../truth/vectors.js";
import { expandable } from "../expandable.js";
import { termsOf } from "../expansion.js";
import { limitOf } from "../limit.js";
import { type Redundancy, redundancy } from "../redundancy.js";
import { type GoodnessOfFit, goodnessOfFit } from "./goodness-of-fit.js";
import { averageOf, type Estimate, type Quantile, quantileOf } from "./sample-figures.js";
import { relativeEigenvalues, squareOfScore } from "./score.js";
import { weightedChiSquare } from "./weighted-chi-square.js";
import { wilksExperiment } from "./wilks.js";

export interface LogRatioLawOptions extends SimulationOptions, TruthOptions {
  /** The number of observations, from 1 to 2⁵³. */
  readonly n: number;
  /** Where to give quantiles. Default 0.05, 0.25, 0.5, 0.75, 0.95 and 0.99. */
  readonly probabilities?: ArrayLike<number>;
  /** As for `redundancy`. Default "auto". */
  readonly sampling?: Sampling | "auto";
}

export interface LogRatioLaw {
  /** The number of observations. */
  readonly n: number;
  /** (1.7) of each replicate: log m/p_θ₀, less its mean. */
  readonly values: Float64Array;
  /** R_n of each replicate: what (1.6) and (2.5) leave of log p_θ₀/m. */
  readonly remainders: Float64Array;
  /** E|R_n|, which tends to 0. `tolerance` is that of its standard error. */
  readonly remainderNorm: Estimate;
  /**
   * The eigenvalues λ of J⁻¹I. The limit law of `values` is ½Σλ(Z² − 1), or ½(χ²_d − d) unless the model is
   * misspecified.
   */
  readonly weights: number[];
  /** Of `values`, at each of the `probabilities`. */
  readonly quantiles: Quantile[];
  /** Of `values` to the limit law. */
  readonly fit: GoodnessOfFit;
  /** The two terms of (1.5); null where the likelihood of some sample has no greatest value. */
  readonly split: {
    /** E log p(Xⁿ|θ̂)/m(Xⁿ) */
    readonly regret: Estimate;
    /** E log p(Xⁿ|θ₀)/p(Xⁿ|θ̂), whose limit is −½ tr(I·J⁻¹). */
    readonly wilks: Estimate;
  } | null;
  /** The moments of the score, which equal their limits at every n. */
  readonly score: {
    /** E S, in the order of the priors. */
    readonly mean: Estimate[];
    /** E SᵀJ⁻¹S. */
    readonly meanSquare: Estimate;
  };
  /** The D_n that centres `values`. */
  readonly redundancy: Redundancy;
  /** The estimated error apart from sampling error, in the means over replicates and in the centre. */
  readonly error: number;
  /** Whether samples were drawn observation by observation, or as counts on a rule for the truth. */
  readonly sampling: Sampling;
  /** How many samples were simulated. */
  readonly replicates: number;
}

/** Enough for a 99% point. */
const FEWEST = 4096;
/** Later replicates serve `remainderNorm` alone. */
const MOST_KEPT = 1_000_000;

const probability = satisfying<number>(
  "a number from 1e-6 to 1 − 1e-6",
  (p) => typeof p === "number" && p >= 1e-6 && p <= 1 - 1e-6,
);

const CHECKS = {
  ...SIMULATION_CHECKS,
  ...TRUTH_CHECKS,
  n: wholeNumber(1),
  probabilities: optional(listOf(probability), [0.05, 0.25, 0.5, 0.75, 0.95, 0.99]),
  sampling: samplingCheck,
};

/** A small share of a remainder, which is of order 1/√n. Past three parameters, digits cost too much. */
const accuracyFor = (n: number, d: number): number =>
  d > 3 ? 1e-3 : Math.min(1e-3, Math.max(1e-5, 0.02 / Math.sqrt(n)));

/**
 * Clarke and Barron's results on log p_θ₀/m sample by sample, (1.5) to (1.7) and (2.5), each simulated beside its
 * limit. It throws `CONDITION` where `expansion` does.
 *
 * @example (await logRatioLaw(m, { truth: { mu: 0, sigma: 1 }, n: 1e4 })).remainderNorm
 */
export async function logRatioLaw(model: Model, options: LogRatioLawOptions): Promise<LogRatioLaw> {
  const { n, probabilities, ...settings } = readOptions(options, CHECKS);
  const { tolerance = DEFAULT_TOLERANCE, sampling } = settings;
  const truth = readAbstractTruth(model, settings.truth, settings);
  const { I, J, whitening, trace } = limitOf(truth);
  const terms = termsOf(expandable(truth), n);
  const constant = terms.dimension + terms.information + terms.prior + terms.equivalents;
  const accuracy = Math.min(accuracyFor(n, I.rows), 0.5 * Math.max(tolerance, 1e-5));
  const plan = await planOf(truth, { n, sampling, order: 1, withScore: true, tolerance: accuracy }, settings);
  const { experiment, gainOf } = wilksExperiment(truth, plan);
  const squareOf = squareOfScore(whitening, n);
  const remainderOf = (row: Float64Array): number => plan.logRatio(row) + 0.5 * squareOf(row) - constant;

  const kurtosis = kurtosisOf(rulesOf(truth).fine, whitening.matrix);
  const rows: Float64Array[] = [];
  const quantity = {
    subject: "the norm of the remainder",
    value: (row: Float64Array) => Math.abs(remainderOf(row)),
    error: plan.errorOf,
    // Outcomes that few samples have can hold the whole mean of ½SᵀJ⁻¹S.
    rareEvents: [...plan.rareEvents, { probability: Math.min(1, n / kurtosis), effect: kurtosis > 4 * n ? trace : 0 }],
    tolerance: () => tolerance,
    fewest: FEWEST,
    observe: (block: readonly Float64Array[]) => rows.push(...block.slice(0, MOST_KEPT - rows.length)),
  };
  const norm = await meanOf(experiment, quantity, settings);
  const ofCentre = { ...settings, n, replicates: rows.length, onProgress: undefined } as LogRatioLawOptions;
  const centre = await redundancy(model, ofCentre);
  const error = norm.error + plan.bias + (centre.error - n * truth.divergenceError);

  const logRatios = rows.map(plan.logRatio);
  const values = Float64Array.from(logRatios, (logRatio) => centre.excess - logRatio);
  const sorted = values.toSorted();
  const weights = I === J ? I.diag().fill(1) : relativeEigenvalues(I, whitening).map((each) => Math.max(0, each));
  const law = weightedChiSquare(weights);
  const slack = 3 * centre.standardError + error;
  const gains = rows.map(gainOf);
  const regrets = gains.map((gain, i) => gain + logRatios[i]);
  const losses = gains.map((gain) => -gain);
  // Var SᵀJ⁻¹S, from the fourth moment of one observation's score.
  const variance = 2 * dot(weights, weights) * (1 - 1 / n) + ((kurtosis - 1) * trace * trace) / n;
  const isSeries = lagsOf(truth.source).length > 0;
  return {
    n,
    values,
    remainders: Float64Array.from(rows, remainderOf),
    remainderNorm: { value: norm.value, standardError: norm.standardError, limit: 0 },
    weights,
    quantiles: probabilities.map((p) => quantileOf(sorted, p, 0.5 * (law.quantile(p) - trace), centre.standardError)),
    fit: goodnessOfFit(sorted, (value) => law.below(2 * value + trace), slack),
    split: gains.every(Number.isFinite)
      ? { regret: averageOf(regrets, constant), wilks: averageOf(losses, terms.trace) }
      : null,
    score: {
      mean: I.diag().map((own, k) =>
        averageOf(
          rows.map((row) => row[k] / Math.sqrt(n)),
          0,
          own,
        ),
      ),
      meanSquare: averageOf(rows.map(squareOf), trace, isSeries ? undefined : Math.max(0, variance)),
    },
    redundancy: centre,
    error,
    sampling: plan.sampling,
    replicates: norm.replicates,
  };
}
