// Both errors of the test, from samples of the null alone. The type II error is M(log p₀/m > t), which is the mean
// of m/p₀ over that event under the null: so the samples that count are the common ones, however small it is.
import { AsymbayesError } from "../../errors.js";
import { exp } from "../../kernel/math.js";
import { definitionOf } from "../../model/model.js";
import { categoricalPlan } from "../../simulation/categorical.js";
import type { Experiment } from "../../simulation/experiment.js";
import { type Estimand, type Mean, meanOf, type RareEvent } from "../../simulation/mean.js";
import { DEFAULT_SHARE, DEFAULT_TOLERANCE, type Settings } from "../../simulation/options.js";
import { planOf } from "../../simulation/plan.js";
import type { Truth } from "../../truth/truth.js";
import type { Hypothesis } from "./hypothesis.js";
import type { Limits } from "./limits.js";

/** A probability, in units of e^`logUnit` so that it cannot underflow. */
export interface Probability extends Pick<Mean, "value" | "standardError" | "error" | "replicates"> {
  readonly logUnit: number;
  readonly onTarget: boolean;
}

export interface Errors {
  readonly method: "exact" | "simulation";
  typeI(): Promise<Probability>;
  typeII(): Promise<Probability>;
}

/** Samples of the null, with log p₀/m of each and its error. */
interface Samples {
  readonly experiment: Experiment;
  logRatio(row: Float64Array): number;
  errorOf(row: Float64Array): number;
  controls?(row: Float64Array): number[];
  readonly rareEvents: readonly RareEvent[];
}

/** A probability whose standard error cannot be brought below this share of it is refused. */
const ROUGHEST = 0.2;

/** With fewer samples than this near t or beyond it, the run says nothing of what lies there. */
const FEW = 10;

async function samplesOf({ model, theta, truth }: Hypothesis, n: number, settings: Settings): Promise<Samples> {
  const concentrations = definitionOf(model).simplex?.concentrations;
  const symbols = concentrations && categoricalPlan({ concentrations, probabilities: theta }, n, 1);
  if (symbols)
    return { ...symbols, logRatio: symbols.value, errorOf: symbols.error, rareEvents: symbols.rareEvents ?? [] };
  const { tolerance = DEFAULT_TOLERANCE } = settings;
  const plan = await planOf(truth as Truth, { n, order: 1, tolerance: Math.min(tolerance, 0.005) }, settings);
  return { ...plan, errorOf: (row) => plan.errorOf(row) + plan.bias };
}

/** The mean of a quantity from 0 to 1, which is a probability in units of e^`logUnit`. */
async function probabilityOf(
  experiment: Experiment,
  quantity: Estimand,
  logUnit: number,
  settings: Settings,
): Promise<Probability> {
  const unit = exp(logUnit);
  const report = settings.onProgress;
  const onProgress: Settings["onProgress"] =
    report && ((now) => report({ ...now, value: unit * now.value, standardError: unit * now.standardError }));
  try {
    const { value, standardError, error, replicates } = await meanOf(experiment, quantity, { ...settings, onProgress });
    // A run in which every replicate agreed can have missed an event of probability 3/replicates.
    const unseen = standardError > 0 ? 0 : 3 / replicates;
    const bounded = Math.max(0, Math.min(value, 1, 1 / unit));
    const onTarget = standardError <= Math.min(quantity.tolerance(value), quantity.aim?.(value) ?? Infinity);
    return { value: bounded, standardError, error: error + unseen, replicates, logUnit, onTarget };
  } catch (failure) {
    if (!(failure instanceof AsymbayesError) || failure.estimate === undefined) throw failure;
    const { code, message, estimate, error = 0 } = failure;
    throw new AsymbayesError(code, message, { estimate: unit * estimate, error: unit * error });
  }
}

export async function simulatedErrors(
  hypothesis: Hypothesis,
  { n, alpha }: { n: number; alpha: number },
  { criticalValue: t, logTypeII }: Limits,
  settings: Settings,
): Promise<Errors> {
  const { experiment, logRatio, errorOf, controls, ...samples } = await samplesOf(hypothesis, n, settings);
  const rareEvents = samples.rareEvents.map(({ probability }) => ({ probability, effect: probability }));
  const { tolerance = DEFAULT_TOLERANCE } = settings;
  // An error in the log-ratio moves a probability by that times the density at t, which this window estimates.
  const nearness = (row: Float64Array): number => Number(Math.abs(logRatio(row) - t) < 0.5);
  const weight = (row: Float64Array): number => (logRatio(row) <= t ? 0 : exp(t - logRatio(row)));
  const meanWeight = Math.min(1, exp(logTypeII + t));

  let reached = 0;

  const typeI: Estimand = {
    subject: "the type I error",
    value: (row) => Number(logRatio(row) <= t),
    error: (row) => errorOf(row) * nearness(row),
    controls,
    tolerance: (estimate) => settings.tolerance ?? Math.min(tolerance, ROUGHEST * Math.max(estimate, alpha)),
    aim: (estimate) => settings.tolerance ?? DEFAULT_SHARE * estimate,
    rareEvents: [...rareEvents, { probability: alpha, effect: alpha }],
  };
  const typeII: Estimand = {
    subject: "the type II error over its bound e^−t",
    value: weight,
    error: (row) => errorOf(row) * (weight(row) + nearness(row)),
    controls,
    tolerance: (estimate) => Math.min(tolerance * exp(t), ROUGHEST * (estimate > 0 ? estimate : meanWeight)),
    aim: (estimate) => (tolerance / DEFAULT_TOLERANCE) * DEFAULT_SHARE * (estimate > 0 ? estimate : meanWeight),
    rareEvents: [...rareEvents, { probability: meanWeight, effect: meanWeight }],
    fewest: (2 * FEW) / Math.max(alpha, 0.01),
    observe(rows) {
      reached += rows.filter((row) => logRatio(row) < t + 1).length;
    },
  };
  return {
    method: "simulation",
    typeI: () => probabilityOf(experiment, typeI, 0, settings),
    async typeII() {
      reached = 0;
      const found = await probabilityOf(experiment, typeII, -t, settings);
      // With few, the heaviest weights lie where the run did not get to.
      const error = found.error + (reached < FEW ? (reached + 3) / found.replicates : 0);
      if (settings.replicates || error < 0.25 * found.value) return { ...found, error };
      const cause = `At n = ${n} too few samples of the null fall near the critical value to simulate the type II error`;
      const habit = reached < FEW ? "hardly ever" : reached > found.replicates - FEW && "nearly always";
      const advice = habit ? `The test ${habit} rejects there: raise n` : "Lower n, or raise alpha";
      const message = `${cause}. ${advice}.`;
      throw new AsymbayesError("CONVERGENCE", message, { estimate: found.value * exp(-t), error: error * exp(-t) });
    },
  };
}
