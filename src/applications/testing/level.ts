// The level-α test of Proposition 3.C on data. Where the null leaves parameters free, the expansion holds for both
// evidences. Their ratio then has a χ² in the tested parameters alone, and the difference of the two expansions takes
// the place of D_n. It is taken at the null's estimate of the free parameters.
import { orNull } from "../../errors.js";
import { chiSquareQuantile, chiSquareTail } from "../../inference/chi-square.js";
import { readData } from "../../inference/data.js";
import { columnsIn } from "../../inference/rows.js";
import type { Model } from "../../model/model.js";
import { readSomeValues, type Theta } from "../../model/values.js";
import type { CovariatesOption } from "../../truth/rows/process.js";
import { type Composite, isSimple, properPair, readComposite } from "./composite.js";
import { modeUnderNull, type Sample } from "./composite-factor.js";
import { expansionUnder } from "./hypothesis.js";
import { type Limit, needsObservedInformation, observedLimit } from "./observed-information.js";

/** The test of level α for an n that was fixed beforehand. It is computed when it is read. */
export interface LevelTest {
  /** Proposition 3.C's t. Null, like the next two, where the expansion does not apply. */
  readonly criticalValue: number | null;
  /** Whether log m₀/m ≤ `criticalValue`. At a large n that may hold where the Bayes factor is for the null. */
  readonly reject: boolean | null;
  /** By the chi-square limit of the log-ratio. */
  readonly pValue: number | null;
}

interface Outcome {
  readonly n: number;
  readonly alpha: number;
  readonly logBayesFactor: number;
}

interface Setting {
  readonly n: number;
  readonly covariates?: CovariatesOption;
}

function expansionAt(model: Model, theta: Theta, { rows, counts }: Sample, { n, covariates }: Setting): Limit | null {
  if (model.dimension === 0) return { divergence: 0, degrees: 0 };
  const named = Object.fromEntries(Object.entries(theta).filter(([name]) => model.parameters.includes(name)));
  if (needsObservedInformation(model)) return observedLimit(model, named, readData(model, rows, counts));
  // Rows with counts are not equally likely, as those of `covariates` are.
  if (counts && covariates) return null;
  const { at, dimension } = expansionUnder({ model, named, covariates });
  return { divergence: at(n), degrees: dimension };
}

function compositeLimit(composite: Composite, sample: Sample, setting: Setting): Limit | null {
  const theta = { ...modeUnderNull(composite, sample), ...composite.values };
  const samples = [sample, { ...sample, rows: composite.rowsOfNull(sample.rows) }];
  const [whole, part] = properPair(composite).map((each, k) => expansionAt(each, theta, samples[k], setting));
  return whole && part && { divergence: whole.divergence - part.divergence, degrees: whole.degrees - part.degrees };
}

function decisionBy(limit: Limit | null, { alpha, logBayesFactor }: Outcome): LevelTest {
  if (!limit || limit.degrees < 1) return { criticalValue: null, reject: null, pValue: null };
  const { divergence, degrees } = limit;
  const criticalValue = divergence - 0.5 * (chiSquareQuantile(degrees, alpha, "upper") - degrees);
  const pValue = chiSquareTail(degrees, 2 * (logBayesFactor + divergence) + degrees, "upper");
  return { criticalValue, reject: -logBayesFactor <= criticalValue, pValue };
}

/** A copy of the data's covariates, whose rows stand for their law. */
function covariatesIn(model: Model, data: unknown): CovariatesOption | undefined {
  const columns = columnsIn(model, data);
  const copies = model.covariates.map((name) => [name, (columns[name] as unknown[]).slice()]);
  return copies.length > 0 ? Object.fromEntries(copies) : undefined;
}

/** Gives the test when it is called, from a copy of what it needs of the caller's arrays. */
export function levelTestOf(
  model: Model,
  option: unknown,
  data: unknown,
  sample: Sample,
  outcome: Outcome,
): () => LevelTest {
  const { rows, counts } = sample;
  const by = (limit: () => Limit | null) => () =>
    decisionBy(orNull(limit, "CONDITION", "DATA", "OPTION", "CONVERGENCE", "LIMIT"), outcome);
  if (outcome.n === 0 || model.indexed.length > 0) return () => decisionBy(null, outcome);
  const values = readSomeValues(model, option, "null");
  const setting = { n: outcome.n, covariates: covariatesIn(model, data) };
  const copy = (): Sample => ({
    rows: rows.withColumns((column) => column.slice()),
    counts: counts && Float64Array.from(counts),
  });
  const composite = isSimple(model, values) ? undefined : readComposite(model, values);
  const own = composite || needsObservedInformation(model) ? copy() : sample;
  return by(() => (composite ? compositeLimit(composite, own, setting) : expansionAt(model, values, own, setting)));
}
