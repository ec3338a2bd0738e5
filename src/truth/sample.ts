import { AsymbayesError } from "../errors.js";
import { drawsFrom } from "../inference/draws.js";
import { drawSample } from "../kernel/programs.js";
import { LIMITS } from "../limits.js";
import { input } from "../model/graph/node.js";
import { marginalModel } from "../model/hyperparameters.js";
import { isModel, type Model, structureOf } from "../model/model.js";
import { badOption, readOptions, seed, wholeNumber } from "../options.js";
import { areInRange, drawsOf } from "./rows/draws.js";
import { withOwnColumns } from "./rows/own-columns.js";
import { designIn, type Process, processOf } from "./rows/process.js";
import { outOfRange } from "./rows/row-law.js";
import { rowLawOf } from "./series/stationary.js";
import { checkHasLaw, readValues, TRUTH_CHECKS, type TruthOptions } from "./truth.js";

export interface SampleOptions {
  /** The number of draws, at most 10⁸. */
  readonly n: number;
  /** The same seed gives the same draws everywhere. Default 1. */
  readonly seed?: number;
}

export interface ModelSampleOptions extends SampleOptions, TruthOptions {}

/** Columns by name. One that was given as text in `covariates` is text. */
export type Sample = Record<string, Float64Array | string[]>;

const CHECKS = { n: wholeNumber(0, LIMITS.draws), seed };

/** The columns of `count` rows of a process, in the order of its sources. */
function rowsOf(process: Process, values: readonly number[], count: number, seed: number): Float64Array[] {
  if (count * process.leaves.length > LIMITS.values)
    throw new AsymbayesError("LIMIT", `A sample can hold at most ${LIMITS.values} values, with those of its lags.`);
  const { program, rows } = drawsOf(rowLawOf(process, values), process);
  const columns = drawSample({ n: count, observations: { program, inputs: values }, rows }, seed);
  if (!areInRange(process.variables, values, columns) || columns.some((cells) => cells.includes(NaN)))
    throw outOfRange();
  return columns;
}

function sampleOfModel(whole: Model, options: unknown): Sample {
  const model = marginalModel(whole);
  const { truth, covariates, n, seed } = readOptions(options, { ...CHECKS, ...TRUTH_CHECKS });
  const structure = structureOf(model);
  checkHasLaw({ structure }, "There can be no truth here");
  if (truth === undefined) throw badOption("truth", "parameter values or a distribution", truth);
  const values = typeof truth === "string" ? [] : readValues(model, truth, "truth").theta;
  const written = typeof truth === "string" ? truth : values.map((_, k) => input(k));
  const process = processOf(withOwnColumns(structure), { truth: written, covariates, numbersRows: true });
  const memory = Math.max(...structure.sources.map(({ lag }) => lag));
  const drawn = rowsOf(process, values, n + memory, seed);

  const design = designIn(covariates);
  const picked = process.listed.length > 0 ? drawn[drawn.length - 1] : undefined;
  const columnOf = (name: string): Sample[string] => {
    const place = process.sources.findIndex(
      (each) => each.name === name && each.lag === 0 && each.equals === undefined,
    );
    if (place >= 0 || !design || !picked) return drawn[place];
    return Array.from(picked, (row) => String(design[name][row]));
  };
  const names = new Set(process.sources.flatMap(({ name }) => name ?? []));
  return Object.fromEntries([...names].map((name) => [name, columnOf(name)]));
}

/**
 * Draws from a distribution written in the model notation, or simulates a data set of a model. With lags the data set
 * starts from the stationary law, and has as many rows more than n as the model conditions on.
 *
 * @example sample("gamma(2.5, 1)", { n: 1e6 })
 * @example sample(m, { truth: { a: 1, b: 2 }, covariates: "x ~ normal(0, 1)", n: 100 })
 */
export function sample(distribution: string, options: SampleOptions): Float64Array;
export function sample(model: Model, options: ModelSampleOptions): Sample;
export function sample(what: string | Model, options: SampleOptions): Float64Array | Sample {
  if (isModel(what)) return sampleOfModel(what, options);
  const checked = readOptions(options, CHECKS);
  return drawsFrom(what, checked.n, checked.seed);
}
