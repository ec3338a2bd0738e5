import type { Bounded } from "../bounded.js";
import { AsymbayesError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { marginalModel } from "../model/hyperparameters.js";
import { definitionOf, type Model } from "../model/model.js";
import { readTheta } from "../model/values.js";
import { type Checked, callback, isRecord, listOf, oneOf, optional, readOptions, wholeNumber } from "../options.js";
import { categoricalPlan } from "../simulation/categorical.js";
import type { Order } from "../simulation/controls.js";
import { bySize, type FailedSize } from "../simulation/curve.js";
import { meanOfLogIntegrals } from "../simulation/log-integrals.js";
import { meanOf } from "../simulation/mean.js";
import {
  DEFAULT_TOLERANCE,
  isOnTarget,
  methodCheck,
  type PointOptions,
  SIMULATION_CHECKS,
  type SimulationOptions,
} from "../simulation/options.js";
import { hasMovingBreaks, panelPlanOf } from "../simulation/panels/plan.js";
import { planOf } from "../simulation/plan.js";
import { watchOver } from "../simulation/progress.js";
import type { Sampling } from "../simulation/sampling.js";
import { truthByValues } from "../truth/by-values.js";
import { readSymbols, type Symbols } from "../truth/symbols.js";
import { readAbstractTruth, TRUTH_CHECKS, type Truth, type TruthOptions } from "../truth/truth.js";
import { exactExcessOnRows, exactRedundancy } from "./exact/redundancy.js";
import { expandable } from "./expandable.js";
import { expansionOrNull } from "./expansion.js";
import { sharedRedundancy } from "./learning/redundancy.js";

export interface CommonOptions extends SimulationOptions, TruthOptions {
  /** Default "auto": exact where that is possible, unless `sampling` is forced. */
  readonly method?: "auto" | "exact" | "simulation";
  /**
   * Default "auto": counts on a rule for the truth, or on panels where the log-density has a kink or a jump that moves with
   * θ, wherever those are right and quicker. Their cost does not grow with n.
   */
  readonly sampling?: Sampling | "panels" | "auto";
  /** The highest order of control variates to use: 0, 1 or 2. Default 2. They change the cost, never the mean. */
  readonly controlVariates?: Order;
}

export interface RedundancyOptions extends CommonOptions {
  /** The number of observations, up to 2⁵³. */
  readonly n: number;
}

export interface RedundancyCurveOptions extends CommonOptions, PointOptions<Redundancy | FailedSize> {
  /** The numbers of observations. */
  readonly sizes: ArrayLike<number>;
}

export interface Redundancy {
  /** The number of observations. */
  readonly n: number;
  /** D_n = E log p(Xⁿ)/m(Xⁿ), in nats. */
  readonly value: number;
  /** D_n less n times the divergence of the closest θ. */
  readonly excess: number;
  /** 0 where exact. */
  readonly standardError: number;
  /** The estimated error apart from sampling error. */
  readonly error: number;
  /** The theorem's prediction, or null where it does not apply. */
  readonly expansion: number | null;
  /** Whether it was computed exactly or simulated. */
  readonly method: "exact" | "simulation";
  /** What a replicate drew. Null where exact. */
  readonly sampling: Sampling | "panels" | null;
  /** How many samples were simulated. */
  readonly replicates: number;
  /** Whether `standardError` is within the tolerance. A call that sets none stops after a fixed amount of work. */
  readonly onTarget: boolean;
}

export const CHECKS = {
  ...SIMULATION_CHECKS,
  ...TRUTH_CHECKS,
  method: methodCheck,
  sampling: optional(oneOf("auto", "observations", "counts", "panels"), "auto"),
  controlVariates: optional(oneOf(0, 1, 2), 2),
};

type Excess = Pick<Redundancy, "standardError" | "error" | "method" | "sampling" | "replicates" | "excess">;

async function planFor(truth: Truth, n: number, settings: Checked<typeof CHECKS>) {
  const { tolerance: standardError = DEFAULT_TOLERANCE, replicates, sampling, controlVariates: order } = settings;
  const options = {
    n,
    order,
    standardError,
    isForMean: true,
    tolerance: (replicates ? 0.1 : 0.5) * Math.min(standardError, 0.003),
  };
  const keepsDraws = settings.executor?.isOfVersion1 && n <= LIMITS.drawnObservations;
  if (sampling === "observations" || sampling === "counts" || (sampling === "auto" && keepsDraws))
    return planOf(truth, { ...options, sampling }, settings);
  const onPanels = panelPlanOf(truth, options, settings);
  if (typeof onPanels !== "string") return { ...onPanels, sampling: "panels" as const };
  if (sampling === "auto" && !(hasMovingBreaks(truth) && n > LIMITS.drawnObservations))
    return planOf(truth, { ...options, sampling }, settings);
  const cause = `Panels cannot stand in for the sample: ${onPanels}`;
  if (sampling === "panels") throw new AsymbayesError("CONDITION", `${cause}. Use the sampling "auto".`);
  throw new AsymbayesError(
    "LIMIT",
    `${cause}. Observations are drawn one by one only up to n = ${LIMITS.drawnObservations}.`,
  );
}

async function simulated(model: Model, truth: Truth, n: number, settings: Checked<typeof CHECKS>): Promise<Excess> {
  const { replicates, sampling } = settings;
  // A checkpoint or a cluster deals in replicates that are independent.
  const isFree = sampling === "auto" && replicates === undefined && settings.executor === undefined;
  const inFamily = isFree && truthByValues(model, truth, settings);
  const shared = inFamily && (await sharedRedundancy(inFamily, n, settings));
  if (shared) return { ...shared, method: "simulation", sampling: "counts" };
  const plan = await planFor(truth, n, settings);
  const shift = n * truth.divergence;
  const quantity = {
    subject: "D_n",
    value: (row: Float64Array) => plan.logRatio(row) + plan.misfit(row),
    error: plan.errorOf,
    controls: plan.controls,
    extremity: plan.extremity,
    rareEvents: plan.rareEvents,
    shift,
  };
  const { unshifted, standardError, error, replicates: count } = await meanOfLogIntegrals(plan, quantity, settings);
  return {
    excess: unshifted,
    standardError,
    error: error + plan.bias,
    method: "simulation",
    sampling: plan.sampling,
    replicates: count,
  };
}

async function simulatedSymbols(truth: Symbols, n: number, settings: Checked<typeof CHECKS>): Promise<Excess> {
  const { tolerance = DEFAULT_TOLERANCE, sampling, controlVariates } = settings;
  if (sampling === "observations") {
    throw new AsymbayesError("CONDITION", 'So many symbols are only drawn as counts. Use the sampling "auto".');
  }
  const { experiment, ...quantity } = categoricalPlan(truth, n, controlVariates);
  const mean = await meanOf(experiment, { ...quantity, subject: "D_n", tolerance: () => tolerance }, settings);
  const { value: excess, standardError, error, replicates } = mean;
  return { excess, standardError, error, method: "simulation", sampling: "counts", replicates };
}

/** D_n with no sampling error, where it is wanted and can be had. */
function exactly(
  whole: Model,
  truth: Truth | Symbols,
  n: number,
  settings: Checked<typeof CHECKS>,
): Excess | undefined {
  const { method, sampling } = settings;
  if (n > 0 && method !== "exact" && (method === "simulation" || sampling !== "auto")) return undefined;
  const model = marginalModel(whole);
  const onRows = "source" in truth && truth.source.rows ? truth : undefined;
  const theta = "source" in truth ? !truth.minima && readTheta(model, settings.truth, "truth") : truth.probabilities;
  const find = (): Bounded | undefined | false =>
    onRows ? exactExcessOnRows(onRows, n, method === "exact") : theta && exactRedundancy(model, theta, n);
  const exact = n === 0 ? { value: 0, error: 0 } : find();
  if (exact) {
    return {
      excess: exact.value,
      standardError: 0,
      error: exact.error,
      method: "exact",
      sampling: null,
      replicates: 0,
    };
  }
  if (method !== "exact") return undefined;
  const what = theta || onRows ? "this model at this n" : "a truth that is given as a distribution";
  throw new AsymbayesError("CONDITION", `D_n has no exact form for ${what}. Use the method "auto".`);
}

function truthOf(model: Model, { truth, covariates, sampling }: Checked<typeof CHECKS>): Truth | Symbols {
  const isDrawnSingly = sampling === "observations" && definitionOf(model).structure;
  return (!isDrawnSingly && readSymbols(model, truth)) || readAbstractTruth(model, truth, { covariates });
}

/** The truth to simulate. Beside a checkpoint of version 1 it keeps the hyperparameters in θ, as those rows do. */
function asSimulated(
  model: Model,
  truth: Truth,
  { truth: option, covariates, executor }: Checked<typeof CHECKS>,
): Truth {
  if (!executor?.isOfVersion1 || marginalModel(model) === model || truth.source.rows) return truth;
  const isComplete = !isRecord(option) || model.parameters.every((name) => Object.hasOwn(option, name));
  return isComplete ? readAbstractTruth(model, option, { covariates, keepsHyperparameters: true }) : truth;
}

async function redundancyAt(
  model: Model,
  truth: Truth | Symbols,
  n: number,
  settings: Checked<typeof CHECKS>,
): Promise<Redundancy> {
  settings.signal?.throwIfAborted();
  const { excess, error, ...rest } =
    exactly(model, truth, n, settings) ??
    (await ("source" in truth
      ? simulated(model, asSimulated(model, truth, settings), n, settings)
      : simulatedSymbols(truth, n, settings)));
  const { divergence, divergenceError } = expandable(truth);
  const value = n * divergence + excess;
  return {
    n,
    value,
    excess,
    error: error + n * divergenceError,
    expansion: expansionOrNull(expandable(truth), n),
    ...rest,
    onTarget: isOnTarget(rest.standardError, settings),
  };
}

/**
 * The redundancy D_n of the model's Bayes mixture, beside the Clarke–Barron expansion.
 *
 * @example await redundancy(m, { truth: { mu: 0, sigma: 1 }, n: 1e9 })
 */
export async function redundancy(model: Model, options: RedundancyOptions): Promise<Redundancy> {
  const { n, ...settings } = readOptions(options, { ...CHECKS, n: wholeNumber(0) });
  const watched = watchOver(settings);
  return redundancyAt(model, truthOf(model, settings), n, watched(n));
}

/** `redundancy` at each of several sizes. A size that fails gives its error, and does not discard the others. */
export async function redundancyCurve(
  model: Model,
  options: RedundancyCurveOptions,
): Promise<(Redundancy | FailedSize)[]> {
  const { sizes, onPoint, ...settings } = readOptions(options, {
    ...CHECKS,
    sizes: listOf(wholeNumber(0)),
    onPoint: optional(callback<(point: Redundancy | FailedSize) => void>()),
  });
  const watched = watchOver(settings);
  const truth = truthOf(model, settings);
  return bySize(sizes, (n) => redundancyAt(model, truth, n, watched(n)), onPoint);
}
