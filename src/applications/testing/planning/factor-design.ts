import { AsymbayesError, orNull } from "../../../errors.js";
import { log } from "../../../kernel/math.js";
import { LIMITS } from "../../../limits.js";
import type { Model } from "../../../model/model.js";
import { badOption, type Check, later, optional, readOptions, satisfying, wholeNumber } from "../../../options.js";
import {
  DEFAULT_TOLERANCE,
  type Settings,
  SIMULATION_CHECKS,
  type SimulationOptions,
} from "../../../simulation/options.js";
import type { CovariatesOptions } from "../../../truth/truth.js";
import { readComposite } from "../composite.js";
import type { HypothesisOptions } from "../hypothesis.js";
import { type Design, type DesignOption, readDesign } from "./design-law.js";
import { edgesOf } from "./edges.js";
import { chancesAtOneLook } from "./fixed.js";
import { processUnder } from "./samplers.js";
import { chancesOfWalk } from "./sequential.js";
import { pathsOf, simulatedChances, trialsByEdges, trialsByIntegrals } from "./simulated.js";
import { statisticOf } from "./statistic.js";
import { type Chances, type Figures, figuresOf, type Looks, type Study } from "./study.js";

export interface StudyOptions extends Pick<HypothesisOptions, "null">, CovariatesOptions, SimulationOptions {
  /** Where the data comes from: values or statements for some parameters. By default all keep the model's priors. */
  readonly design?: DesignOption;
}

export interface BayesFactorDesignOptions extends StudyOptions {
  /** The Bayes factor that decides for the model, above 1. Its inverse decides for the null. */
  readonly threshold: number;
  /** The number of observations, or with `from` the most that are taken. */
  readonly n: number;
  /** A look follows each row from this one on, and the first crossing decides. By default the one look is at n. */
  readonly from?: number;
  /** With `from`: how many simulated paths of the factor to give, for a picture. Default 0. */
  readonly paths?: number;
}

/** The law of the stopping time, with an entry for each look. */
export interface Stopping {
  /** The number of observations at each look. */
  readonly n: Float64Array;
  /** The probability of stopping there for the model. */
  readonly forModel: Float64Array;
  /** The probability of stopping there for the null. */
  readonly forNull: Float64Array;
  /** The log Bayes factors of some simulated studies, up to where each stops. A look that has none is NaN. */
  readonly paths: Float64Array[];
}

/** The chances of a study's outcomes. */
export interface BayesFactorDesign extends Figures {
  /** The number of observations, or the most that are taken. */
  readonly n: number;
  /** The Bayes factor that decides. */
  readonly threshold: number;
  /** The probability that the study ends with neither. */
  readonly undecided: number;
  /** 0 where exact. */
  readonly standardErrors: Figures;
  /** The estimated errors apart from sampling error. */
  readonly errors: Figures;
  /** Whether it was computed exactly or simulated. */
  readonly method: "exact" | "simulation";
  /** How many studies were simulated. */
  readonly replicates: number;
  /** False where a standard error is above the default tolerance; it is then at most 0.005. Set `tolerance` to go on. */
  readonly onTarget: boolean;
  /** Only with the option `from`. */
  readonly stopping?: Stopping;
}

export const STUDY_CHECKS = { ...SIMULATION_CHECKS, null: later, design: later, covariates: later };

export const thresholdCheck: Check<number> = satisfying(
  "a Bayes factor above 1, such as 10",
  (value) => typeof value === "number" && value > 1 && value < Infinity,
);

const lastOf = new WeakMap<Design, Study>();

/** A study is kept with what has been compiled for it, unless it has columns that the caller may change. */
export function readStudy(model: Model, given: { null: unknown; design: unknown; covariates: unknown }): Study {
  const composite = readComposite(model, given.null);
  const [design, { covariates }] = [readDesign(composite, given.design), given];
  const last = lastOf.get(design);
  if (last && last.covariates === covariates && typeof covariates !== "object") return last;
  const study = { composite, ...design, covariates };
  // This refuses covariates that have no law, also where no row need be drawn.
  processUnder(study);
  lastOf.set(design, study);
  return study;
}

/** By the first way that serves: exactly, by simulating one statistic, or by simulating the integrals. */
export async function chancesOf(study: Study, looks: Looks, settings: Settings, near?: number): Promise<Chances> {
  const { from, n } = looks;
  settings.signal?.throwIfAborted();
  const statistic = statisticOf(study.composite);
  const edges = statistic && orNull(() => edgesOf(statistic, looks), "CONVERGENCE", "CONDITION");
  if (!statistic || !edges) return simulatedChances(trialsByIntegrals(study, looks), looks, settings, near);
  const isWalk = from < n && statistic.kind !== "t" && study.design.dimension === 0;
  const exact =
    from === n && (n > 1 || statistic.kind !== "t")
      ? orNull(() => chancesAtOneLook(study, statistic, n, edges), "CONVERGENCE", "CONDITION")
      : isWalk && chancesOfWalk(study, looks, edges);
  if (exact && exact.errors.forModel <= Math.max(settings.tolerance ?? DEFAULT_TOLERANCE, 2e-4)) return exact;
  const trials = from < n ? trialsByEdges(study, statistic, looks, edges) : trialsByIntegrals(study, looks);
  return simulatedChances(trials, looks, settings, near);
}

export function designFrom(chances: Chances, looks: Looks, threshold: number): BayesFactorDesign {
  const { standardErrors, errors, replicates, onTarget } = chances;
  const figures = figuresOf(chances, looks);
  const undecided = Math.max(0, 1 - figures.forModel - figures.forNull);
  const method = replicates > 0 ? "simulation" : "exact";
  return { n: looks.n, threshold, ...figures, undecided, standardErrors, errors, method, replicates, onTarget };
}

export const looksAt = (threshold: number, n: number, from = n): Looks => ({
  from,
  n,
  upper: log(threshold),
  lower: -log(threshold),
});

const CHECKS = {
  ...STUDY_CHECKS,
  threshold: thresholdCheck,
  n: wholeNumber(1, LIMITS.plannedObservations),
  from: optional(wholeNumber(1)),
  paths: optional(wholeNumber(0, 1000), 0),
};

/**
 * The chances that a study ends with a Bayes factor for the model or for the null, at a fixed n or with a look after
 * each row (Schönbrodt and Wagenmakers 2018).
 *
 * @example await bayesFactorDesign(m, { null: { delta: 0 }, design: { delta: 0.5 }, threshold: 10, n: 100, from: 10 })
 */
export async function bayesFactorDesign(model: Model, options: BayesFactorDesignOptions): Promise<BayesFactorDesign> {
  const { threshold, n, from, paths, null: values, design, covariates, ...settings } = readOptions(options, CHECKS);
  if (from !== undefined && from > n) throw badOption("from", `at most n, which is ${n}`, from);
  if (from === undefined && paths > 0) throw badOption("paths", "left out where there is no from", paths);
  if (n - (from ?? n) >= LIMITS.looks)
    throw new AsymbayesError("LIMIT", `A design can have at most ${LIMITS.looks} looks. Lower n, or raise from.`);
  const study = readStudy(model, { null: values, design, covariates });
  const looks = looksAt(threshold, n, from);
  const chances = await chancesOf(study, looks, settings);
  const result = designFrom(chances, looks, threshold);
  if (from === undefined) return result;
  const { forModel, forNull } = chances;
  const drawn = paths > 0 ? await pathsOf(study, looks, paths, settings) : [];
  return { ...result, stopping: { n: forModel.map((_, look) => from + look), forModel, forNull, paths: drawn } };
}
