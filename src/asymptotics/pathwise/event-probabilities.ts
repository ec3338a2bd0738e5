import { AsymbayesError } from "../../errors.js";
import { column, input } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { total } from "../../model/graph/total.js";
import type { Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { readOptions, wholeNumber } from "../../options.js";
import { type Bound, experimentOf } from "../../simulation/experiment.js";
import { DEFAULT_MOST } from "../../simulation/mean.js";
import { DEFAULT_TOLERANCE, SIMULATION_CHECKS, type SimulationOptions } from "../../simulation/options.js";
import { planOf } from "../../simulation/plan.js";
import { BLOCK, blocksOf } from "../../simulation/replicates.js";
import { samplerOf } from "../../simulation/sampling.js";
import { shareOf } from "../../simulation/tally.js";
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
  readonly n: number;
}

export interface FailureRate {
  /** The share of samples in which the event fails. */
  readonly value: number;
  /** It stays above 0 where no sample failed. */
  readonly standardError: number;
}

export interface EventProbabilities {
  readonly n: number;
  /** P(B_nᶜ) of (4.16). Only `probes` values of θ are tried in each sample, so it may be higher. */
  readonly B: FailureRate & {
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
  readonly replicates: number;
}

const FEWEST = 4096;

/** Sums the score at θ₀, then the Hessian at each of some θ. */
function observablesAt({ source, theta }: Truth, probes: readonly number[][], n: number): Bound {
  const { score, hessian } = derivativesOf(source);
  const [x, count] = [column(0), input(0)];
  const outputs = [theta, ...probes].flatMap((_, index) => {
    const at = source.at.map((leaf, k) => [leaf, input(1 + index * theta.length + k)] as const);
    const onRows = substitution(new Map([[source.x, x], ...at]));
    return (index === 0 ? score : hessian).map((entry) => total(onRows(entry), count));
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
  const truth = readAbstractTruth(model, settings.truth);
  const neighbourhood = neighbourhoodOf(truth, delta);
  if (truth.source.kinked) {
    const cause = "B_n needs second derivatives, and the log-density has a kink that moves with θ";
    throw new AsymbayesError("CONDITION", `${cause}. The Jensen bound of laplaceBounds needs none.`);
  }
  const d = truth.theta.length;
  const probes = probesOf(neighbourhood, 12).map(neighbourhood.thetaAt);
  const { sampling } = await planOf(truth, { n, tolerance: DEFAULT_TOLERANCE }, settings);
  const experiment = experimentOf(n, samplerOf(truth, sampling, n), observablesAt(truth, probes, n), []);

  const squareOf = squareOfScore(neighbourhood.whitening, n);
  const failsC = (row: Float64Array): boolean => squareOf(row) > n * delta * delta;
  const failsB = (row: Float64Array): boolean =>
    probes.some((_, i) => distortion(neighbourhood, row, d + (i * d * (d + 1)) / 2, n) > epsilon);

  const { tolerance = DEFAULT_TOLERANCE, maxReplicates = DEFAULT_MOST } = settings;
  let [replicates, failuresOfB, failuresOfC, squares] = [0, 0, 0, 0];
  const rates = (): FailureRate[] => [shareOf(failuresOfB, replicates), shareOf(failuresOfC, replicates)];
  const leastSure = (): FailureRate => rates().reduce((a, b) => (a.standardError > b.standardError ? a : b));
  const needed = (): number => Math.ceil(replicates * (leastSure().standardError / tolerance) ** 2);
  const isDone = (): boolean => replicates >= FEWEST && leastSure().standardError <= tolerance;
  const wanted = (): number =>
    settings.replicates ??
    (isDone() ? 0 : Math.min(maxReplicates, BLOCK * Math.ceil(Math.max(FEWEST, needed() || 0) / BLOCK)));
  for await (const rows of blocksOf(experiment, { first: 0, wanted }, settings)) {
    replicates += rows.length;
    failuresOfB += rows.filter(failsB).length;
    failuresOfC += rows.filter(failsC).length;
    squares = rows.filter(failsC).reduce((sum, row) => sum + squareOf(row), squares);
    settings.onProgress?.({ n, ...leastSure(), replicates, fraction: Math.min(1, replicates / wanted()) });
  }
  const { value, standardError } = leastSure();
  if (settings.replicates === undefined && standardError > tolerance) {
    const found = `After ${replicates} replicates a probability has a standard error of ${standardError.toPrecision(2)}`;
    const details = { estimate: value, error: standardError };
    throw new AsymbayesError("CONVERGENCE", `${found}. Raise tolerance or maxReplicates.`, details);
  }
  const [B, C] = rates();
  return {
    n,
    B: { ...B, probes: probes.length, constant: n * epsilon * epsilon * B.value },
    C: { ...C, constant: squares / replicates, bound: neighbourhood.trace / (n * delta * delta) },
    replicates,
  };
}
