// The uniformly exponentially consistent test of Clarke and Barron's Propositions 6.1 and 6.2.

import { AsymbayesError } from "../errors.js";
import { type Data, type DataOptions, readData } from "../inference/data.js";
import { exp, log } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import { hasOneDensity } from "../model/distributions/mix.js";
import { type Model, structureOf } from "../model/model.js";
import { standaloneLaw } from "../model/standalone.js";
import type { Theta } from "../model/values.js";
import {
  badOption,
  isRecord,
  later,
  listOf,
  openProbability,
  optional,
  readOptions,
  satisfying,
  wholeNumber,
} from "../options.js";
import { experimentOf, type Sampler } from "../simulation/experiment.js";
import { meanOf, shareWhere } from "../simulation/mean.js";
import {
  DEFAULT_SHARE,
  DEFAULT_TOLERANCE,
  type Settings,
  SIMULATION_CHECKS,
  type SimulationOptions,
} from "../simulation/options.js";
import { checkOneScalar, readTruth, type Truth, type TruthOption } from "../truth/truth.js";
import { counterOf, type Distribution, type Metric, massesOf, metricOf } from "./distance.js";

interface CriticalOptions {
  /** The parameter values under the null hypothesis. */
  readonly null: Theta;
  /** The test rejects where the sample is further than this from the null. */
  readonly epsilon?: number;
  /** In the place of `epsilon`, the bound on the type I error that it should give. Default 0.05, unless `alternatives` set ε. */
  readonly alpha?: number;
}

export interface UniformTestOptions extends CriticalOptions, DataOptions {}

export interface UniformTestErrorsOptions extends CriticalOptions, SimulationOptions {
  /** The number of observations. */
  readonly n: number;
  /** Parameter values, or any distributions. Default: none, which gives only the type I error. */
  readonly alternatives?: readonly TruthOption[];
}

interface Design {
  /** The number of observations. */
  readonly n: number;
  /** The test rejects where the sample is further than this from the null. */
  readonly epsilon: number;
  /** 2k·e^(−nε²/2), at most 1. It bounds the type I error, and the type II error of every law 2ε or more away. */
  readonly bound: number;
  /** The ends of the half-lines on which distance is measured. */
  readonly cuts: readonly number[];
}

export interface UniformTest extends Design {
  /** The distance of the empirical law from the null. */
  readonly distance: number;
  /** Whether `distance` exceeds `epsilon`. */
  readonly reject: boolean;
  /** The same bound at the observed distance: a p-value that is valid at every n, and conservative. */
  readonly pValue: number;
}

export interface SimulatedError {
  /** The share of the samples in which the test erred. */
  readonly value: number;
  /** It stays above 0 where no sample erred. */
  readonly standardError: number;
  /** What the theory bounds that probability by. */
  readonly bound: number;
  /** How many samples were simulated. */
  readonly replicates: number;
  /** False where the run ended before a small error was known to 1% of itself. Set `maxReplicates` to go on. */
  readonly onTarget: boolean;
}

export interface UniformTestErrors extends Design {
  /** How often the test rejects a true null. */
  readonly typeI: SimulatedError;
  /** For each alternative. Its bound is taken at its distance from the null less ε. */
  readonly typeII: readonly (SimulatedError & {
    /** The alternative's distance from the null. */
    readonly distance: number;
  })[];
}

const CRITICAL_CHECKS = {
  null: satisfying<Theta>("an object of parameter values", isRecord),
  epsilon: optional(openProbability),
  alpha: optional(openProbability),
};
const DEFAULT_ALPHA = 0.05;

/** The k of Proposition 6.2, whose logarithm is to base 2. */
const setsFor = (epsilon: number): number => Math.ceil(1 + log(2 / epsilon) / Math.LN2);

/** Bounds the probability that a sample is ε or more from its own law. */
const boundAt = (n: number, epsilon: number): number =>
  epsilon > 0 ? Math.min(1, 2 * setsFor(epsilon) * exp((-n * epsilon * epsilon) / 2)) : 1;

/** An ε whose bound is α or less, with the least k that allows one. */
function epsilonFor(n: number, alpha: number): number {
  for (let k = 2; ; k++) {
    const epsilon = Math.sqrt((2 * (log(2 * k) - log(alpha))) / n);
    if (setsFor(epsilon) > k) continue;
    if (epsilon < 1) return epsilon;
    const cause = `With ${n} observations, a test whose bound is ${alpha} could never reject`;
    throw new AsymbayesError("CONDITION", `${cause}. Raise alpha, or give epsilon.`);
  }
}

function designOf(n: number, { cuts }: Metric, given: Omit<CriticalOptions, "null">): Design {
  if (given.epsilon !== undefined && given.alpha !== undefined) {
    throw new AsymbayesError("OPTION", "Give epsilon or alpha, and not both: each sets the other.");
  }
  const epsilon = given.epsilon ?? epsilonFor(n, given.alpha ?? DEFAULT_ALPHA);
  return { n, epsilon, bound: boundAt(n, epsilon), cuts };
}

/** The test compares laws on half-lines, so a row must be one number. */
function readScalarLaw(model: Model, option: unknown, name: string): Truth {
  checkOneScalar(structureOf(model), `There can be no ${name} here`);
  const truth = readTruth(model, option, { name });
  if (truth.source.rows) throw badOption(name, "parameter values, or a distribution with no lag", option);
  return truth;
}

/**
 * Tests a null by the distance of the data's empirical law from it. The priors play no part. Default `alpha` 0.05.
 *
 * @example uniformTest(m, data, { null: { mu: 0, sigma: 1 } }).reject
 */
export function uniformTest(model: Model, data: Data, options: UniformTestOptions): UniformTest {
  const checked = readOptions(options, { ...CRITICAL_CHECKS, counts: later });
  const metric = metricOf(readScalarLaw(model, checked.null, "null"));
  const { n, points } = readData(model, data, checked.counts);
  if (n === 0) throw new AsymbayesError("DATA", "The data is empty, and the test needs an observation.");
  const design = designOf(n, metric, checked);
  const { program, inputs } = counterOf(metric);
  const distance = metric.distance(evaluate(program, { inputs, points }), n);
  return { distance, reject: distance > design.epsilon, pValue: boundAt(n, distance), ...design };
}

/** Unlike a truth, it may give values that the model cannot. */
function readAlternative(model: Model, option: unknown, name: string): Distribution {
  if (typeof option !== "string") {
    const { source, values } = readScalarLaw(model, option, name);
    return { law: source.law, values };
  }
  const law = standaloneLaw(option);
  if (hasOneDensity(law)) return { law, values: [] };
  throw badOption(name, "a distribution that is discrete or continuous, and not a mix of both", option);
}

/** The test sees only how many observations fall between the cuts, so multinomial counts are exact at any n. */
function cellsOf(cuts: readonly number[], masses: readonly number[]): Sampler {
  const order = [...cuts.keys()].sort((a, b) => cuts[a] - cuts[b]);
  const x = Float64Array.from([...order.map((i) => cuts[i]), Number.MAX_VALUE]);
  const below = [0, ...order.map((i) => masses[i]), 1];
  const weights = x.map((_, j) => below[j + 1] - below[j]);
  return { columns: [x.filter((_, j) => weights[j] > 0)], weights: weights.filter((weight) => weight > 0) };
}

/** How often the test's decision is `wrong`, for a law with these masses on the half-lines. */
async function errorOf(
  metric: Metric,
  { n, epsilon }: Design,
  masses: readonly number[],
  wrong: "reject" | "accept",
  settings: Settings,
): Promise<Omit<SimulatedError, "bound">> {
  const { tolerance = DEFAULT_TOLERANCE } = settings;
  const aim = (estimate: number): number => settings.tolerance ?? Math.min(tolerance, DEFAULT_SHARE * estimate);
  const { value, standardError, replicates } = await meanOf(
    experimentOf(n, cellsOf(metric.cuts, masses), counterOf(metric), []),
    {
      ...shareWhere((row) => (metric.distance(row, n) > epsilon ? "reject" : "accept") === wrong),
      subject: `the type ${wrong === "reject" ? "I" : "II"} error`,
      tolerance: () => tolerance,
      aim,
    },
    settings,
  );
  return { value, standardError, replicates, onTarget: standardError <= aim(value) };
}

/**
 * The simulated errors of `uniformTest`, beside their bounds. With neither `epsilon` nor `alpha`, ε is half the
 * distance to the nearest alternative, as in Proposition 6.1.
 *
 * @example await uniformTestErrors(m, { null: { mu: 0 }, alternatives: [{ mu: 0.5 }, "cauchy(0, 1)"], n: 1000 })
 */
export async function uniformTestErrors(model: Model, options: UniformTestErrorsOptions): Promise<UniformTestErrors> {
  const checks = {
    ...SIMULATION_CHECKS,
    ...CRITICAL_CHECKS,
    n: wholeNumber(1),
    alternatives: optional(
      listOf((option, name) => readAlternative(model, option, name)),
      [],
    ),
  };
  const { n, alternatives, ...settings } = readOptions(options, checks);
  const metric = metricOf(readScalarLaw(model, settings.null, "null"));
  const others = alternatives.map((alternative) => {
    const masses = massesOf(alternative, metric.cuts);
    return { masses, distance: metric.distance(masses, 1) };
  });
  const nearest = others.reduce((least, { distance }) => Math.min(least, distance), Infinity);
  const isHalfway = others.length > 0 && settings.epsilon === undefined && settings.alpha === undefined;
  if (isHalfway && nearest < 1e-9) {
    throw new AsymbayesError("CONDITION", "An alternative is at no distance from the null. Drop it, or give epsilon.");
  }
  const design = designOf(n, metric, isHalfway ? { epsilon: nearest / 2 } : settings);
  const typeI = await errorOf(metric, design, metric.expected, "reject", settings);
  const typeII = [];
  for (const { masses, distance } of others) {
    const error = await errorOf(metric, design, masses, "accept", settings);
    typeII.push({ distance, ...error, bound: boundAt(n, distance - design.epsilon) });
  }
  return { typeI: { ...typeI, bound: design.bound }, typeII, ...design };
}
