// The n at which a test has a wanted power under a design.
import { AsymbayesError } from "../../../errors.js";
import { exp } from "../../../kernel/math.js";
import { LIMITS } from "../../../limits.js";
import type { Model } from "../../../model/model.js";
import { badOption, later, openProbability, optional, readOptions } from "../../../options.js";
import { crossing } from "../crossing.js";
import { readPlanned } from "../hypothesis.js";
import { limitsOf } from "../limits.js";
import type { DesignOption } from "./design-law.js";
import {
  type BayesFactorDesign,
  chancesOf,
  designFrom,
  looksAt,
  readStudy,
  STUDY_CHECKS,
  type StudyOptions,
  thresholdCheck,
} from "./factor-design.js";
import type { Looks } from "./study.js";

export interface SizeOptions extends StudyOptions {
  /** The probability of deciding for the model that is wanted. */
  readonly power: number;
  /** The Bayes factor that decides. Without it, the test is that of level `alpha`, and the null must be simple. */
  readonly threshold?: number;
  /** In the place of `threshold`. Default 0.05. */
  readonly alpha?: number;
  /** Another name for `design`. */
  readonly truth?: DesignOption;
}

export interface SizeForDesign {
  /** The test has the power here, and lacks it just below. */
  readonly n: number;
  /** Of `n`. It is 0 where the powers are exact. */
  readonly standardError: number;
  /** The real power at `n`. */
  readonly power: number;
  /** The study at `n`. For a test of level α, its `threshold` is the factor that rejects there, and none is for the null. */
  readonly design: BayesFactorDesign;
}

const CHECKS = {
  ...STUDY_CHECKS,
  power: openProbability,
  threshold: optional(thresholdCheck),
  alpha: optional(openProbability),
  truth: later,
};

/** A simulated power is set against those at n over and times this, to see how fast it rises. */
const SPAN = 1.25;

export async function sizeForDesign(model: Model, options: SizeOptions): Promise<SizeForDesign> {
  const {
    power,
    threshold,
    alpha,
    truth,
    design,
    null: values,
    covariates,
    ...settings
  } = readOptions(options, CHECKS);
  if (threshold && alpha) throw badOption("alpha", "left out where a threshold decides", alpha);
  if (truth !== undefined && design !== undefined) throw badOption("truth", "left out where design is given", truth);
  const study = readStudy(model, { null: values, design: design === undefined ? truth : design, covariates });
  const limitsAt = threshold ? undefined : limitsOf(readPlanned(model, values, covariates), alpha ?? 0.05);
  const looksOf = (n: number): Looks =>
    limitsAt ? { from: n, n, upper: -limitsAt(n).criticalValue, lower: -Infinity } : looksAt(threshold as number, n);
  const designAt = async (n: number, near?: number): Promise<BayesFactorDesign> =>
    designFrom(await chancesOf(study, looksOf(n), settings, near), looksOf(n), threshold ?? exp(looksOf(n).upper));

  const tried = new Map<number, BayesFactorDesign>();
  let noise = 0;
  const isEnough = async (n: number): Promise<boolean> => {
    const found = await designAt(n, power);
    const { forModel, standardErrors } = found;
    tried.set(n, found);
    // Once a power cannot be told from the wanted one, the sizes about it can hardly be.
    if (Math.abs(forModel - power) < 5 * standardErrors.forModel) noise = standardErrors.forModel;
    return forModel >= power;
  };
  const most = LIMITS.plannedObservations;
  const n = await crossing(isEnough, { start: 20, most, longestStride: 8, blur: () => noise });
  if (n === null) {
    const advice = "Ask for less power or a lower threshold, or put less of the design near the null";
    throw new AsymbayesError(
      "LIMIT",
      `A power of ${power} needs more than ${most.toExponential()} observations. ${advice}.`,
    );
  }
  const last = tried.get(n) as BayesFactorDesign;
  if (last.method === "exact") return { n, standardError: 0, power: last.forModel, design: last };

  const found = Math.abs(last.forModel - power) < 4 * last.standardErrors.forModel ? last : await designAt(n);
  const [below, above] = [Math.max(1, Math.floor(n / SPAN)), Math.ceil(n * SPAN)];
  const rise = (await designAt(above)).forModel - (await designAt(below)).forModel;
  const error = found.standardErrors.forModel + found.errors.forModel;
  return { n, standardError: (error * (above - below)) / Math.max(rise, error), power: found.forModel, design: found };
}
