import { AsymbayesError } from "../errors.js";
import { exp, logSumExp } from "../kernel/math.js";
import { definitionOf, type Model } from "../model/model.js";
import { isRecord, later, optional, positiveNumber, readOptions, show } from "../options.js";
import type { Data, DataOptions } from "./data.js";
import { type Evidence, evidence } from "./evidence.js";

export interface CompareOptions extends DataOptions {
  /** The error in each `logEvidence` to reach. Default 1e-6 up to three parameters, and 1e-3 above. */
  readonly tolerance?: number;
}

export interface Comparison extends Evidence {
  /** Against the model of greatest evidence, which has 0. */
  readonly logBayesFactor: number;
  /** The model's posterior probability, if all are equally probable beforehand. */
  readonly probability: number;
}

type Entry = readonly [label: string, model: Model];

function isDiscrete(model: Model): boolean {
  return definitionOf(model).structure?.likelihood.support.discrete ?? true;
}

/** Evidences can be set against each other only if they are densities of the same data, in the same units. */
function checkComparable(entries: readonly Entry[], data: Data): void {
  const [[firstLabel, first]] = entries;
  for (const [label, model] of entries) {
    if (isDiscrete(model) !== isDiscrete(first)) {
      const message = `Of the models ${firstLabel} and ${label}, one gives probabilities and the other a density.`;
      throw new AsymbayesError("CONDITION", `${message} Compare models that are all discrete or all continuous.`);
    }
    if (isRecord(data) && model.observed !== first.observed) {
      const message = `Model ${firstLabel} explains the column ${first.observed}, but model ${label} the column ${model.observed}.`;
      throw new AsymbayesError("CONDITION", `${message} Compare models of the same column.`);
    }
  }
}

function evidenceOf([label, model]: Entry, data: Data, options?: CompareOptions): Evidence {
  try {
    return evidence(model, data, options);
  } catch (error) {
    if (error instanceof AsymbayesError && error.code !== "OPTION") error.message = `Model ${label}: ${error.message}`;
    throw error;
  }
}

/**
 * Sets models of the same data against each other. The results come as the models did: in a list, or by name.
 *
 * @example compare({ normal, cauchy }, data).cauchy.probability
 */
export function compare(models: readonly Model[], data: Data, options?: CompareOptions): Comparison[];
export function compare<Name extends string>(
  models: Readonly<Record<Name, Model>>,
  data: Data,
  options?: CompareOptions,
): Record<Name, Comparison>;
export function compare(models: object, data: Data, options?: CompareOptions): object {
  readOptions(options, { counts: later, tolerance: optional(positiveNumber) });
  const isList = Array.isArray(models);
  const entries: Entry[] = isList
    ? Array.from(models, (model, index) => definitionOf(model) && [`${index + 1}`, model])
    : Object.entries(isRecord(models) ? (models as Record<string, Model>) : {});
  if (entries.length === 0) {
    throw new AsymbayesError("MODEL", `compare needs one or more models, in a list or by name; got ${show(models)}.`);
  }
  checkComparable(entries, data);

  const evidences = entries.map((entry) => evidenceOf(entry, data, options));
  const best = evidences.reduce((top, { logEvidence }) => Math.max(top, logEvidence), -Infinity);
  if (best === -Infinity) {
    throw new AsymbayesError("CONDITION", "None of the models can have produced this data, so none is the best.");
  }
  const logTotal = logSumExp(evidences.map(({ logEvidence }) => logEvidence - best));
  const results = evidences.map((each) => {
    const logBayesFactor = each.logEvidence - best;
    return { ...each, logBayesFactor, probability: exp(logBayesFactor - logTotal) };
  });
  return isList ? results : Object.fromEntries(entries.map(([label], index) => [label, results[index]]));
}
