// Clarke and Barron's Theorem 2.4, and Fu and Kass's (1.1): the posterior of T = √n(θ − θ₀) against N(J⁻¹S, J⁻¹).

import { limitOf } from "../asymptotics/limit.js";
import { averageOf, type Estimate } from "../asymptotics/pathwise/sample-figures.js";
import { squareOfScore } from "../asymptotics/pathwise/score.js";
import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { exp, log, logNormalCdf } from "../kernel/math.js";
import { add, sub } from "../model/graph/algebra.js";
import { input, type Node } from "../model/graph/node.js";
import { total } from "../model/graph/total.js";
import type { Model } from "../model/model.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import {
  badOption,
  finiteNumber,
  isPlainRecord,
  later,
  listOf,
  optional,
  readOptions,
  satisfying,
  wholeNumber,
} from "../options.js";
import { meanOf } from "../simulation/mean.js";
import { DEFAULT_TOLERANCE, SIMULATION_CHECKS, type SimulationOptions, samplingCheck } from "../simulation/options.js";
import { planOf, readerOf } from "../simulation/plan.js";
import { taylorForm } from "../simulation/ratio.js";
import type { Sampling } from "../simulation/sampling.js";
import { priorAt } from "../truth/prior.js";
import { readAbstractTruth, TRUTH_CHECKS, type TruthOptions } from "../truth/truth.js";
import { dot, times } from "../truth/vectors.js";
import { scoreSums, withinInterval } from "./normality-interval.js";
import { readQuantity } from "./quantity.js";

export interface PosteriorNormalityOptions extends SimulationOptions, TruthOptions {
  /** The number of observations. */
  readonly n: number;
  /** Where the densities of √n(θ − θ₀) are compared: by name, in the order of the priors, or one number for all. Default 0. */
  readonly t?: number | ArrayLike<number> | Readonly<Record<string, number>>;
  /** The a and b of Fu and Kass's (1.1), in posterior standard deviations of `parameter`. With it, the result has `interval`. */
  readonly interval?: readonly [number, number];
  /** A parameter or a derived quantity. Default: the first parameter. */
  readonly parameter?: string;
  /** As for `redundancy`. Default "auto". */
  readonly sampling?: Sampling | "auto";
}

export interface PosteriorNormality {
  /** The number of observations. */
  readonly n: number;
  /** E|log w_T(t|Xⁿ) − log φ_n(t)|, the left side of (2.14). It tends to 0. */
  readonly value: number;
  /** The standard error of `value`. */
  readonly standardError: number;
  /** The estimated error apart from sampling error. */
  readonly error: number;
  /** The posterior probability from a to b about the centre θ₀ + J⁻¹S/√n, with the limit Φ(b) − Φ(a); and its mean distance from that. */
  readonly interval: {
    /** The mean of the posterior probability. */
    readonly probability: Estimate;
    /** Its mean distance from the limit. */
    readonly distance: Estimate;
  } | null;
  /** Whether samples were drawn observation by observation, or as counts on a rule for the truth. */
  readonly sampling: Sampling;
  /** How many samples were simulated. */
  readonly replicates: number;
}

const isInterval = (value: unknown): boolean =>
  Array.isArray(value) && value.length === 2 && value.every(Number.isFinite) && value[0] < value[1];

const CHECKS = {
  ...SIMULATION_CHECKS,
  ...TRUTH_CHECKS,
  n: wholeNumber(1),
  t: later,
  interval: optional(satisfying<[number, number]>("two finite numbers in rising order", isInterval)),
  parameter: later,
  sampling: samplingCheck,
};

function readPoint(names: readonly string[], t: unknown = 0): number[] {
  if (typeof t === "number") return names.map(() => finiteNumber(t, "t"));
  const fits = isPlainRecord(t)
    ? Object.keys(t).every((name) => names.includes(name))
    : (t as number[])?.length === names.length;
  if (!fits) throw badOption("t", `a number, or one for each of ${names.join(", ")}`, t);
  return listOf(finiteNumber)(isPlainRecord(t) ? names.map((name) => (Object.hasOwn(t, name) ? t[name] : 0)) : t, "t");
}

/** Sums the score, then log p(x|θ₀ + step)/p(x|θ₀). Its inputs are n, θ₀ and the step. */
const observablesFor = cached((structure: Structure, taylor: boolean) => {
  const { parameters, likelihoodAt, observed } = structure;
  const [theta, steps] = [1, 1 + parameters.length].map((first) => parameters.map((_, k) => input(first + k)));
  const at = (point: readonly Node[]): Node => likelihoodAt(point).logDensity(observed);
  const ratio = taylor
    ? taylorForm(structure, theta, steps)
    : sub(at(theta.map((value, k) => add(value, steps[k]))), at(theta));
  return compile([...scoreSums(structure, theta, input(0)), total(ratio, input(0))]);
});

/**
 * How far the posterior is from its normal limit, in the log of the density at one point. It throws `CONDITION`
 * where `expansion` does.
 *
 * @example await posteriorNormality(m, { truth: { mu: 0, sigma: 1 }, n: 1e4, t: [1, 0] })
 */
export async function posteriorNormality(
  model: Model,
  options: PosteriorNormalityOptions,
): Promise<PosteriorNormality> {
  const { n, interval, ...settings } = readOptions(options, CHECKS);
  const { tolerance = DEFAULT_TOLERANCE, sampling } = settings;
  const truth = readAbstractTruth(model, settings.truth, settings);
  const { theta, source } = truth;
  const { structure } = source;
  const names = structure.parameters.map(({ name }) => name);
  const root = Math.sqrt(n);
  const steps = readPoint(names, settings.t).map((t, k) => theta[k] + t / root - theta[k]);
  const { J, whitening } = limitOf(truth);
  const quantity = readQuantity(model, settings.parameter === undefined ? names[0] : settings.parameter);
  const { logDensity: logPrior } = priorAt(
    structure,
    theta.map((value, k) => value + steps[k]),
  );
  if (!Number.isFinite(logPrior)) {
    throw new AsymbayesError(
      "CONDITION",
      "At this n, θ₀ + t/√n lies outside the prior's range. Take a smaller t or a larger n.",
    );
  }

  const accuracy = 0.5 * Math.min(tolerance, Math.max(1e-5, 0.02 / root));
  const plan = await planOf(truth, { n, sampling, order: 0, tolerance: accuracy }, settings);
  const within = interval ? withinInterval(truth, quantity, plan, { n, interval, tolerance: accuracy }) : [];
  const observables = { program: observablesFor(structure, plan.taylor), inputs: [n, ...theta, ...steps] };
  const experiment = plan.measuring([...plan.measurements, ...within], observables);
  const split = plan.measurements.length;
  const [all, inside] = [experiment.offsets.slice(0, split), experiment.offsets.slice(split)].map(readerOf);

  const constant = logPrior - 0.5 * theta.length * log(n / (2 * Math.PI)) - 0.5 * whitening.logDeterminant;
  // (t − J⁻¹S)ᵀJ(t − J⁻¹S), multiplied out.
  const [ofScore, ofPoint] = [squareOfScore(whitening, n), n * dot(steps, times(J.to2DArray(), steps))];
  const distanceOf = (row: Float64Array): number =>
    Math.abs(constant + row[theta.length] + all.logRatio(row) + 0.5 * (ofScore(row) + ofPoint) - dot(steps, row));
  const probabilities: number[] = [];
  const { value, standardError, error, replicates } = await meanOf(
    experiment,
    {
      subject: "the distance from normality",
      value: distanceOf,
      error: (row) => all.errorOf(row) + (interval && inside.logRatio(row) < Infinity ? inside.errorOf(row) : 0),
      rareEvents: plan.rareEvents,
      tolerance: () => tolerance,
      observe(rows) {
        if (interval && probabilities.length < 1e6)
          probabilities.push(...rows.map((row) => exp(all.logRatio(row) - inside.logRatio(row))));
      },
    },
    settings,
  );
  const limit = interval ? exp(logNormalCdf(interval[1])) - exp(logNormalCdf(interval[0])) : 0;
  const distances = probabilities.map((probability) => Math.abs(probability - limit));
  return {
    n,
    value,
    standardError,
    error: error + 2 * plan.bias,
    interval: interval ? { probability: averageOf(probabilities, limit), distance: averageOf(distances, 0) } : null,
    sampling: plan.sampling,
    replicates,
  };
}
