import { AsymbayesError } from "../../errors.js";
import type { ProgramWithInputs } from "../../kernel/jobs.js";
import { input } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { total } from "../../model/graph/total.js";
import type { Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { readOptions, wholeNumber } from "../../options.js";
import { type Estimand, meanOf, shareWhere } from "../../simulation/mean.js";
import { DEFAULT_TOLERANCE, SIMULATION_CHECKS, type SimulationOptions } from "../../simulation/options.js";
import { planOf } from "../../simulation/plan.js";
import { derivativesOf } from "../../truth/source.js";
import { readAbstractTruth, type Truth } from "../../truth/truth.js";
import {
  distortion,
  NEIGHBOURHOOD_CHECKS,
  type NeighbourhoodOptions,
  neighbourhoodOf,
  probesOf,
} from "./neighbourhood.js";
import { squareOfScore } from "./score.js";

export interface EventProbabilitiesOptions extends NeighbourhoodOptions, SimulationOptions {
  /** The number of observations. */
  readonly n: number;
}

export interface FailureRate {
  /** The share of samples in which the event fails. */
  readonly value: number;
  /** It stays above 0 where no sample failed. */
  readonly standardError: number;
}

export interface EventProbabilities {
  /** The number of observations. */
  readonly n: number;
  /** P(B_nᶜ) of (4.16). Only `probes` values of θ are tried in each sample, so it may be higher. */
  readonly B: FailureRate & {
    /** How many values of θ were tried in each sample. */
    readonly probes: number;
    /** The least c₁ for which (4.16) holds: nε² times `value`. */
    readonly constant: number;
  };
  /** P(C_nᶜ) of (4.17). */
  readonly C: FailureRate & {
    /** The paper's c₂, the mean of SᵀJ⁻¹S on C_nᶜ, in the same samples. */
    readonly constant: number;
    /** tr(I·J⁻¹)/(nδ²), which is (4.17) with c₂ at its largest and has no sampling error. */
    readonly bound: number;
  };
  /** Each event is simulated until its own standard error is reached. This is the longer run. */
  readonly replicates: number;
}

type Failure = (row: Float64Array) => boolean;

const FEWEST = 4096;

/** Sums the score at θ₀, then the Hessian at each of some θ. */
function observablesAt({ source, theta }: Truth, probes: readonly number[][], n: number): ProgramWithInputs {
  const { score, hessian } = derivativesOf(source);
  const count = input(0);
  const outputs = [theta, ...probes].flatMap((_, index) => {
    const at = source.at.map((leaf, k) => [leaf, input(1 + index * theta.length + k)] as const);
    const atProbe = substitution(new Map(at));
    return (index === 0 ? score : hessian).map((entry) => total(atProbe(source.onRows(entry)), count));
  });
  return { program: compile(outputs), inputs: [n, ...theta, ...probes.flat()] };
}

/**
 * How often the events B_n and C_n of Clarke and Barron's Lemma 4.1 fail: (4.16) and (4.17).
 *
 * @example await eventProbabilities(m, { truth: { mu: 0, sigma: 1 }, n: 1000, delta: 0.05, epsilon: 0.3 })
 */
export async function eventProbabilities(
  model: Model,
  options: EventProbabilitiesOptions,
): Promise<EventProbabilities> {
  const checks = { ...SIMULATION_CHECKS, ...NEIGHBOURHOOD_CHECKS, n: wholeNumber(1) };
  const { n, delta, epsilon, ...settings } = readOptions(options, checks);
  const truth = readAbstractTruth(model, settings.truth, settings);
  const neighbourhood = neighbourhoodOf(truth, delta);
  if (truth.source.kinked) {
    const cause = "B_n needs second derivatives, and the log-density has a kink that moves with θ";
    throw new AsymbayesError("CONDITION", `${cause}. The Jensen bound of laplaceBounds needs none.`);
  }
  const d = truth.theta.length;
  const probes = probesOf(neighbourhood, 12).map(neighbourhood.thetaAt);
  const { tolerance = DEFAULT_TOLERANCE } = settings;
  const plan = await planOf(truth, { n, tolerance: DEFAULT_TOLERANCE }, settings);
  const failures = (name: string, at: readonly number[][], fails: Failure, observe?: Estimand["observe"]) =>
    meanOf(
      plan.measuring([], observablesAt(truth, at, n)),
      {
        ...shareWhere(fails),
        subject: `the failure rate of ${name}`,
        tolerance: () => tolerance,
        fewest: FEWEST,
        observe,
      },
      settings,
    );

  const squareOf = squareOfScore(neighbourhood.whitening, n);
  const failsC: Failure = (row) => squareOf(row) > n * delta * delta;
  const failsB: Failure = (row) =>
    probes.some((_, i) => distortion(neighbourhood, row, d + (i * d * (d + 1)) / 2, n) > epsilon);
  let squares = 0;
  const B = await failures("B_n", probes, failsB);
  const C = await failures("C_n", [], failsC, (rows) => {
    for (const row of rows.filter(failsC)) squares += squareOf(row);
  });
  const rateOf = ({ value, standardError }: FailureRate): FailureRate => ({ value, standardError });
  return {
    n,
    B: { ...rateOf(B), probes: probes.length, constant: n * epsilon * epsilon * B.value },
    C: { ...rateOf(C), constant: squares / C.replicates, bound: neighbourhood.trace / (n * delta * delta) },
    replicates: Math.max(B.replicates, C.replicates),
  };
}
