import type { Model } from "../model/model.js";
import {
  type Checked,
  finiteNumber,
  later,
  listOf,
  optional,
  positiveNumber,
  readOptions,
  wholeNumber,
} from "../options.js";
import { bySize, type FailedSize } from "../simulation/curve.js";
import { meanOf, shareWhere } from "../simulation/mean.js";
import { DEFAULT_TOLERANCE, SIMULATION_CHECKS, type SimulationOptions, samplingCheck } from "../simulation/options.js";
import type { Sampling } from "../simulation/sampling.js";
import { shareOf } from "../simulation/tally.js";
import { readAbstractTruth, TRUTH_CHECKS } from "../truth/truth.js";
import { readQuantity } from "./quantity.js";
import { planTails, type TailEvent, type TailPlan, tailEventOf } from "./tail-plan.js";
import type { TailRateOptions } from "./tail-rate.js";

export interface ConcentrationOptions extends TailRateOptions, SimulationOptions {
  /** The numbers of observations. */
  readonly sizes: ArrayLike<number>;
  /** The r of Clarke and Barron's (2.6). With it, each size also gives `probability`. */
  readonly r?: number;
  /** As for `redundancy`. Default "auto". */
  readonly sampling?: Sampling | "auto";
}

export interface Concentration {
  /** The number of observations. */
  readonly n: number;
  /** The mean of −(1/n) log P(|parameter − center| > ε | Xⁿ). `Infinity` where `rate` is. */
  readonly value: number;
  /** The standard error of `value`. */
  readonly standardError: number;
  /** The estimated error apart from sampling error. */
  readonly error: number;
  /** The limit of `value`, from `tailRate`. */
  readonly rate: number;
  /** The share of samples whose tail exceeds e^(−n·r), which (2.6) bounds by O(1/n). Null without `r`. */
  readonly probability: {
    /** The share itself. */
    readonly value: number;
    /** The standard error of `value`. */
    readonly standardError: number;
  } | null;
  /** Whether samples were drawn observation by observation, or as counts. Null where none was drawn. */
  readonly sampling: Sampling | null;
  /** How many samples were simulated. */
  readonly replicates: number;
}

export const TAIL_CHECKS = {
  ...SIMULATION_CHECKS,
  ...TRUTH_CHECKS,
  parameter: later,
  epsilon: positiveNumber,
  center: optional(finiteNumber),
  sampling: samplingCheck,
};

export function readTailEvent(model: Model, options: Checked<typeof TAIL_CHECKS>): TailEvent {
  const quantity = readQuantity(model, options.parameter);
  const truth = readAbstractTruth(model, options.truth, options);
  return tailEventOf(truth, quantity, options.center ?? quantity.at(truth.theta), options.epsilon);
}

/** Whether a sample's tail is below e^`logLevel`. A failed integral decides nothing. */
export const tailBelow = (plan: TailPlan, logLevel: number) => ({
  ...shareWhere((row) => plan.logTail(row) < logLevel),
  error: (row: Float64Array) => (plan.errorOf(row) < Infinity ? 0 : Infinity),
});

async function concentrationAt(
  tails: TailEvent,
  n: number,
  r: number | undefined,
  settings: Checked<typeof TAIL_CHECKS>,
): Promise<Concentration> {
  const { rate } = tails;
  const unbounded = { n, value: Infinity, standardError: 0, error: 0, rate };
  if (rate === Infinity && (r === undefined || tails.sides.length === 0)) {
    const probability = r === undefined ? null : { value: 0, standardError: 0 };
    return { ...unbounded, probability, sampling: null, replicates: 0 };
  }
  const { tolerance = DEFAULT_TOLERANCE, sampling } = settings;
  const plan = await planTails(tails, { n, sampling, accuracy: Math.min(0.1, 0.5 * tolerance * n) }, settings);
  const exponent = (row: Float64Array): number => -plan.logTail(row) / n;
  const isSlow = (row: Float64Array): boolean => exponent(row) < (r ?? 0);
  const ofExponent = {
    value: exponent,
    error: (row: Float64Array) => plan.errorOf(row) / n,
    controls: plan.controls,
    rareEvents: plan.rareEvents.map(({ probability, effect }) => ({ probability, effect: effect / n })),
    tolerance: () => tolerance,
  };
  let hits = 0;
  const { value, standardError, error, replicates } = await meanOf(
    plan.experiment,
    {
      // Where the mean is infinite, the run serves only the probability.
      ...(rate < Infinity ? ofExponent : { ...tailBelow(plan, 0), tolerance: () => Infinity }),
      subject: "the exponent of the tail",
      fewest: r === undefined ? 0 : 1024,
      observe(rows) {
        hits += rows.filter(isSlow).length;
      },
    },
    settings,
  );
  const mean = rate < Infinity ? { n, value, standardError, error: error + plan.bias / n, rate } : unbounded;
  const probability = r === undefined ? null : shareOf(hits, replicates);
  return { ...mean, probability, sampling: plan.sampling, replicates };
}

/**
 * How fast the posterior really closes in: the simulated exponent of the probability beyond center ± ε at each
 * size, beside its limit. A size that fails gives its error, and does not discard the others.
 *
 * @example await concentration(m, { truth: { mu: 0 }, parameter: "mu", epsilon: 0.5, sizes: [10, 1e3, 1e9] })
 */
export async function concentration(
  model: Model,
  options: ConcentrationOptions,
): Promise<(Concentration | FailedSize)[]> {
  const { sizes, r, ...settings } = readOptions(options, {
    ...TAIL_CHECKS,
    sizes: listOf(wholeNumber(1)),
    r: optional(positiveNumber),
  });
  const tails = readTailEvent(model, settings);
  return bySize(sizes, (n) => concentrationAt(tails, n, r, settings));
}
