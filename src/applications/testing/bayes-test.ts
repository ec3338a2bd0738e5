import { orNull } from "../../errors.js";
import { chiSquareTail } from "../../inference/chi-square.js";
import { type Column, type Data, type DataOptions, readData } from "../../inference/data.js";
import { defaultTolerance } from "../../inference/evidence.js";
import { rowsIn } from "../../inference/rows.js";
import { exp, min, neg } from "../../model/graph/algebra.js";
import type { Model } from "../../model/model.js";
import { isOneScalar } from "../../model/model.js";
import { applyToEach } from "../../model/program/each.js";
import { later, optional, positiveNumber, readOptions } from "../../options.js";
import { type PathOption, readLooks, type Sequence, sizesAt } from "../looks.js";
import { factorsOf } from "./factor.js";
import {
  checkOnRows,
  HYPOTHESIS_CHECKS,
  type Hypothesis,
  type HypothesisOptions,
  readHypothesis,
} from "./hypothesis.js";
import { chiSquareLimits } from "./limits.js";

export interface BayesTestOptions extends HypothesisOptions, DataOptions {
  /** The error in `logBayesFactor` to reach. Default 1e-6 up to three parameters, and 1e-3 above. */
  readonly tolerance?: number;
  /** Also tests the first rows of the data, which must be in their order of arrival. Default false. */
  readonly path?: PathOption;
}

/** The test as observations arrive, with an entry for each look. */
export interface TestPath {
  /** The number of observations at each look. */
  readonly n: Float64Array;
  /** log m/p₀ at each look. */
  readonly logBayesFactor: Float64Array;
  /** A bound on the error of every `logBayesFactor`. */
  readonly error: number;
  /** min(1, p₀/m) at each look. */
  readonly anytimePValue: Float64Array;
  /** The least `anytimePValue` so far, which is as valid. */
  readonly leastPValue: Float64Array;
  /** The first n at which `anytimePValue` is at most alpha, or null. */
  readonly stoppedAt: number | null;
}

export interface BayesTest {
  /** The number of observations. */
  readonly n: number;
  /** log m(xⁿ)/p₀(xⁿ), the evidence against the null. */
  readonly logBayesFactor: number;
  /** A bound on the error of `logBayesFactor`. */
  readonly error: number;
  /** Proposition 3.C's t, for an n that was fixed beforehand. Null, like the next two, where the expansion does not apply. */
  readonly criticalValue: number | null;
  /** Whether log p₀/m ≤ `criticalValue`. */
  readonly reject: boolean | null;
  /** By the chi-square limit of the log-ratio. */
  readonly pValue: number | null;
  /** min(1, p₀/m). Under the null it ever falls to α with probability at most α, however often it is read. */
  readonly anytimePValue: number;
  /** Only with the option `path`. */
  readonly path?: TestPath;
}

const CHECKS = { ...HYPOTHESIS_CHECKS, counts: later, tolerance: optional(positiveNumber), path: later };

/** By Ville's inequality for the martingale m/p₀. */
const anytimePValues = (logFactors: Float64Array): Float64Array => applyToEach((x) => min(exp(neg(x)), 1), logFactors);

function pathOf(
  hypothesis: Hypothesis,
  sequence: Sequence,
  option: unknown,
  alpha: number,
  tolerance: number,
): TestPath {
  const looks = readLooks(option, sequence);
  const { values, errors } = factorsOf(hypothesis, sequence, looks, tolerance);
  const [n, anytimePValue] = [sizesAt(sequence, looks), anytimePValues(values)];
  const leastPValue = anytimePValue.slice();
  for (let look = 1; look < n.length; look++) leastPValue[look] = Math.min(leastPValue[look], leastPValue[look - 1]);
  const stoppedAt = n[anytimePValue.findIndex((p) => p <= alpha)] ?? null;
  const error = errors.reduce((a, b) => Math.max(a, b), 0);
  return { n, logBayesFactor: values, error, anytimePValue, leastPValue, stoppedAt };
}

type Decision = Pick<BayesTest, "criticalValue" | "reject" | "pValue">;

function decisionOf(hypothesis: Hypothesis, n: number, alpha: number, logBayesFactor: number): Decision {
  const { dimension } = hypothesis.model;
  const limitsAt =
    n > 0 && isOneScalar(hypothesis.model) && orNull(() => chiSquareLimits(hypothesis, alpha), "CONDITION");
  if (!limitsAt) return { criticalValue: null, reject: null, pValue: null };
  const { criticalValue, divergence } = limitsAt(n);
  const pValue = chiSquareTail(dimension, 2 * (logBayesFactor + divergence) + dimension, "upper");
  return { criticalValue, reject: -logBayesFactor <= criticalValue, pValue };
}

/**
 * Tests a simple null against the model's prior, by Proposition 3.C of Clarke and Barron (1990) and by a p-value
 * that stays valid however often it is read.
 *
 * @example bayesTest(m, [0, 1], { counts: [450, 550], null: { p: 0.5 } }).anytimePValue
 */
export function bayesTest(model: Model, data: Data, options: BayesTestOptions): BayesTest {
  const { alpha, path, tolerance = defaultTolerance(model), ...given } = readOptions(options, CHECKS);
  const hypothesis = readHypothesis(model, given.null);
  const { n, points } = readData(model, data, given.counts);
  const inOrder = (): Sequence => ({ points: rowsIn(model, data), counts: given.counts as Column | undefined });
  if (!isOneScalar(model)) checkOnRows(hypothesis, points);

  const last = Float64Array.of(points.count);
  const { values, errors } =
    n > 0
      ? factorsOf(hypothesis, { points, counts: points.weights }, last, tolerance)
      : { values: Float64Array.of(0), errors: [0] };
  return {
    n,
    logBayesFactor: values[0],
    error: errors[0],
    ...decisionOf(hypothesis, n, alpha, values[0]),
    anytimePValue: anytimePValues(values)[0],
    ...(path === undefined || path === false ? {} : { path: pathOf(hypothesis, inOrder(), path, alpha, tolerance) }),
  };
}
