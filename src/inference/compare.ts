import { AsymbayesError } from "../errors.js";
import { exp, log, logSumExp } from "../kernel/math.js";
import { definitionOf, improperPriorsOf, type Model } from "../model/model.js";
import { badOption, isRecord, later, listOf, optional, positiveNumber, readOptions, show } from "../options.js";
import type { Data, DataOptions } from "./data.js";
import { type Evidence, type EvidenceOptions, integratedLikelihood } from "./evidence.js";
import { columnsIn, memoryOf, type Rows, rowsIn } from "./rows.js";

export interface CompareOptions extends DataOptions {
  /** The models' probabilities beforehand, or weights in proportion to them, in the models' order. Default: all equal. */
  readonly priors?: readonly number[];
  /** The error in each `logEvidence` to reach. Default 1e-6 up to three parameters, and 1e-3 above. */
  readonly tolerance?: number;
}

/** A model's evidence, and how it stands among the others. */
export interface Comparison extends Evidence {
  /** Against the model of greatest evidence, which has 0. */
  readonly logBayesFactor: number;
  /** The model's posterior probability. */
  readonly probability: number;
}

type Entry = readonly [label: string, model: Model];

function isDiscrete(model: Model): boolean {
  return definitionOf(model).structure?.likelihood.support.discrete ?? true;
}

const observedBy = ({ columns, covariates }: Model): string[] =>
  columns.filter((name) => !covariates.includes(name)).sort();

/** Evidences can be set against each other only if they are densities of the same data, in the same units. */
function checkComparable(entries: readonly Entry[], data: Data): void {
  const [[firstLabel, first]] = entries;
  for (const [label, model] of entries) {
    if (isDiscrete(model) !== isDiscrete(first)) {
      const message = `Of the models ${firstLabel} and ${label}, one gives probabilities and the other a density.`;
      throw new AsymbayesError("CONDITION", `${message} Compare models that are all discrete or all continuous.`);
    }
    const [own, others] = [model, first].map((each) => observedBy(each).join(", "));
    if ((isRecord(data) || observedBy(model).length > 1) && own !== others) {
      const message = `Model ${firstLabel} explains the column ${others}, but model ${label} the column ${own}.`;
      throw new AsymbayesError("CONDITION", `${message} Compare models of the same column.`);
    }
    const measures = [first, model].map((each) => definitionOf(each).structure?.likelihood.measure ?? "plain values");
    if (measures[0] !== measures[1] && !measures.includes("")) {
      const message = `Model ${firstLabel} takes the data for ${measures[0]}, but model ${label} for ${measures[1]}.`;
      throw new AsymbayesError("CONDITION", `${message} Compare models that censor it in the same way.`);
    }
    const priors = [first, model].map((each) => improperPriorsOf(definitionOf(each)).join(", ") || "none");
    if (priors[0] !== priors[1]) {
      const message = `The improper priors of model ${firstLabel} are ${priors[0]}, but those of model ${label} are ${priors[1]}.`;
      throw new AsymbayesError("CONDITION", `${message} Their constants cancel only where all models share them.`);
    }
  }
}

/** Models that read the same columns get the same rows, and so share the pass that summarises them. */
function rowReader(data: Data, skipped: number): (model: Model) => Rows {
  const known = new Map<string, Rows>();
  return (model) => {
    const key = JSON.stringify(
      definitionOf(model).sources.map(({ name, lag, isIndex, equals }) => [name, lag, isIndex, equals]),
    );
    // Each model checks the columns' names for itself.
    if (known.has(key)) columnsIn(model, data);
    else known.set(key, rowsIn(model, data, skipped));
    return known.get(key) as Rows;
  };
}

function evidenceOf([label, model]: Entry, rowsFor: (model: Model) => Rows, options: EvidenceOptions): Evidence {
  try {
    return integratedLikelihood(model, rowsFor(model), options);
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
  const { priors, ...shared } = readOptions(options, {
    counts: later,
    tolerance: optional(positiveNumber),
    priors: optional(listOf(positiveNumber)),
  });
  const isList = Array.isArray(models);
  const entries: Entry[] = isList
    ? Array.from(models, (model, index) => definitionOf(model) && [`${index + 1}`, model])
    : Object.entries(isRecord(models) ? (models as Record<string, Model>) : {});
  if (entries.length === 0) {
    throw new AsymbayesError("MODEL", `compare needs one or more models, in a list or by name; got ${show(models)}.`);
  }
  checkComparable(entries, data);

  if (priors && priors.length !== entries.length)
    throw badOption("priors", `a list of ${entries.length} numbers, one a model`, priors);

  // All models are conditioned on the same first rows.
  const skipped = Math.max(...entries.map(([, model]) => memoryOf(model)));
  if (skipped > 0 && shared.counts !== undefined)
    throw badOption("counts", "left out where a model has a lag", shared.counts);
  const rowsFor = rowReader(data, skipped);
  const evidences = entries.map((entry) => evidenceOf(entry, rowsFor, shared as EvidenceOptions));
  const best = evidences.reduce((top, { logEvidence }) => Math.max(top, logEvidence), -Infinity);
  if (best === -Infinity) {
    throw new AsymbayesError("CONDITION", "None of the models can have produced this data, so none is the best.");
  }
  const logWeights = evidences.map(({ logEvidence }, index) => logEvidence - best + log(priors?.[index] ?? 1));
  const logTotal = logSumExp(logWeights);
  const results = evidences.map((each, index) => {
    const logBayesFactor = each.logEvidence - best;
    return { ...each, logBayesFactor, probability: exp(logWeights[index] - logTotal) };
  });
  return isList ? results : Object.fromEntries(entries.map(([label], index) => [label, results[index]]));
}
