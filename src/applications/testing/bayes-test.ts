import type { Bounded } from "../../bounded.js";
import { AsymbayesError } from "../../errors.js";
import { type Column, type Data, type DataOptions, readData } from "../../inference/data.js";
import { defaultTolerance } from "../../inference/evidence.js";
import { rowsIn } from "../../inference/rows.js";
import { exp as exponential } from "../../kernel/math.js";
import { lazyFields } from "../../lazy.js";
import { exp, min, neg } from "../../model/graph/algebra.js";
import type { Node } from "../../model/graph/node.js";
import type { Model } from "../../model/model.js";
import { isOneScalar } from "../../model/model.js";
import { applyToEach } from "../../model/program/each.js";
import { later, optional, positiveNumber, readOptions } from "../../options.js";
import { type PathOption, prefixesOf, readLooks, type Sequence, sizesAt } from "../looks.js";
import { isSimple, readComposite } from "./composite.js";
import { compositeFactor, type Sample } from "./composite-factor.js";
import type { Factors } from "./conjugate-factor.js";
import { factorsOf } from "./factor.js";
import { checkOnRows, HYPOTHESIS_CHECKS, type HypothesisOptions, readHypothesis } from "./hypothesis.js";
import { type LevelTest, levelTestOf } from "./level.js";

export interface BayesTestOptions extends HypothesisOptions, DataOptions {
  /** The error in `logBayesFactor` to reach. Default 1e-6 up to three parameters, and 1e-3 above. */
  readonly tolerance?: number;
  /** Also tests the first rows of the data, which must be in their order of arrival. Default false. */
  readonly path?: PathOption;
}

/** A figure at each look. It is a plain array only where some look has none. */
export type ByLook = Float64Array | (number | null)[];

/** The test as observations arrive, with an entry for each look. */
export interface TestPath {
  /** The number of observations at each look. */
  readonly n: Float64Array;
  /** log m/m₀ at each look: `Infinity` where only the model's integral diverges, and null where both do. */
  readonly logBayesFactor: ByLook;
  /** The estimated error of every `logBayesFactor`. */
  readonly error: number;
  /** min(1, m₀/m) at each look. Null, like the next two, where it is not valid. */
  readonly anytimePValue: ByLook | null;
  /** The least `anytimePValue` so far, which is as valid. */
  readonly leastPValue: ByLook | null;
  /** The n of the first look at which `anytimePValue` is at most alpha, or null. A row between looks may be earlier. */
  readonly stoppedAt: number | null;
}

/** The Bayes factor against a null, and the tests that rest on it. */
export interface BayesTest extends LevelTest {
  /** The number of observations. */
  readonly n: number;
  /** log m(xⁿ)/m₀(xⁿ), the evidence for the model against the null. */
  readonly logBayesFactor: number;
  /** The estimated error of `logBayesFactor`. */
  readonly error: number;
  /**
   * min(1, m₀/m). Under the null it ever falls to α with probability at most α, however often it is read. It is null
   * unless that holds at every value of the parameters that the null leaves free.
   */
  readonly anytimePValue: number | null;
  /** Only with the option `path`. */
  readonly path?: TestPath;
}

const CHECKS = { ...HYPOTHESIS_CHECKS, counts: later, tolerance: optional(positiveNumber), path: later };

/** A null with the data: the Bayes factor of all rows, and of the first ones. */
interface Tested {
  readonly n: number;
  readonly factor: Bounded;
  readonly isAnytimeValid: boolean;
  /** NaN stands for a look at which both integrals diverge. */
  factorsAt(sequence: Sequence, looks: Float64Array): Factors;
}

function againstSimple(model: Model, option: unknown, { rows, counts }: Sample, tolerance: number): Tested {
  const hypothesis = readHypothesis(model, option);
  const { n, points } = readData(model, rows, counts);
  if (!isOneScalar(model)) checkOnRows(hypothesis, points);
  const factorsAt: Tested["factorsAt"] = (sequence, looks) => factorsOf(hypothesis, sequence, looks, tolerance);
  const whole = n > 0 ? factorsAt({ points, counts: points.weights }, Float64Array.of(points.count)) : undefined;
  if (whole?.diverges) throw whole.diverges;
  return { n, factor: { value: whole?.values[0] ?? 0, error: whole?.errors[0] ?? 0 }, isAnytimeValid: true, factorsAt };
}

function againstComposite(model: Model, option: unknown, sample: Sample, tolerance: number): Tested {
  const composite = readComposite(model, option);
  const { n } = readData(model, sample.rows, sample.counts);
  const { diverges, ...factor } = compositeFactor(composite, sample, tolerance);
  if (diverges) {
    const cause = "There are too few distinct observations for its priors, as where all values are tied";
    throw new AsymbayesError(
      "CONDITION",
      `The evidence of ${diverges} is infinite, so there is no Bayes factor. ${cause}.`,
    );
  }
  function factorsAt(sequence: Sequence, looks: Float64Array): Factors {
    const factors = Array.from(prefixesOf(model, sequence, looks), ({ data, counts }) =>
      compositeFactor(composite, { rows: rowsIn(model, data), counts }, tolerance),
    );
    return {
      values: Float64Array.from(factors, (at) => at.value),
      errors: Float64Array.from(factors, (at) => at.error),
    };
  }
  return { n, factor, isAnytimeValid: composite.isAnytimeValid, factorsAt };
}

const pValueOf = (logFactor: Node): Node => min(exp(neg(logFactor)), 1);

const withNulls = (values: Float64Array): ByLook =>
  values.some(Number.isNaN) ? Array.from(values, (value) => (Number.isNaN(value) ? null : value)) : values;

function pathOf(tested: Tested, sequence: Sequence, option: unknown, alpha: number): TestPath {
  const looks = readLooks(option, sequence);
  const { values, errors } = tested.factorsAt(sequence, looks);
  const n = sizesAt(sequence, looks);
  const factors = { n, logBayesFactor: withNulls(values), error: errors.reduce((a, b) => Math.max(a, b), 0) };
  if (!tested.isAnytimeValid) return { ...factors, anytimePValue: null, leastPValue: null, stoppedAt: null };
  // By Ville's inequality for the martingale m/m₀.
  const pValues = applyToEach(pValueOf, values).map((p, look) => (Number.isNaN(values[look]) ? NaN : p));
  const least = pValues.slice();
  for (let look = 1; look < n.length; look++)
    if (least[look - 1] < least[look] || Number.isNaN(least[look])) least[look] = least[look - 1];
  const stoppedAt = n[pValues.findIndex((p) => p <= alpha)] ?? null;
  return { ...factors, anytimePValue: withNulls(pValues), leastPValue: withNulls(least), stoppedAt };
}

const withLevelTest = lazyFields<LevelTest>("criticalValue", "reject", "pValue");

/**
 * Tests a null against the model's prior: by the Bayes factor, by Proposition 3.C of Clarke and Barron (1990), and by
 * a p-value that stays valid however often it is read.
 *
 * @example bayesTest(m, [0, 1], { counts: [450, 550], null: { p: 0.5 } }).anytimePValue
 */
export function bayesTest(model: Model, data: Data, options: BayesTestOptions): BayesTest {
  const { alpha, path, tolerance = defaultTolerance(model), ...given } = readOptions(options, CHECKS);
  const against = isSimple(model, given.null) ? againstSimple : againstComposite;
  const sample = { rows: rowsIn(model, data), counts: given.counts as Column | undefined };
  const tested = against(model, given.null, sample, tolerance);
  const { value, error } = tested.factor;
  const sequence = { points: sample.rows, counts: sample.counts };
  const result = {
    n: tested.n,
    logBayesFactor: value,
    error,
    anytimePValue: tested.isAnytimeValid ? Math.min(1, exponential(-value)) : null,
    ...(path === undefined || path === false ? {} : { path: pathOf(tested, sequence, path, alpha) }),
  };
  return withLevelTest(
    result,
    levelTestOf(model, given.null, data, sample, { n: tested.n, alpha, logBayesFactor: value }),
  );
}
