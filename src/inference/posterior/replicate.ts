// A data set from the posterior predictive law: one draw of the parameters, and then the observed columns anew.
import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import { emit } from "../../kernel/programs.js";
import { LIMITS } from "../../limits.js";
import { column, input, type Node } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import { definitionOf, type Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import type { Structure } from "../../model/structure.js";
import { readOptions, seed as seedCheck } from "../../options.js";
import type { Column } from "../data.js";
import { columnsIn, type Rows } from "../rows.js";
import { type DrawOptions, scalarDraws } from "./draws.js";
import type { Fit } from "./fit.js";
import { levelDraws } from "./level-draws.js";

/** Columns by name. One that was given as text is text. */
export type DataSet = Record<string, Float64Array | string[]>;

/** The data as the user gave it, and as the model reads it. */
export interface Given {
  readonly columns: DataSet;
  readonly rows: Rows;
  readonly counts?: Column;
}

/** The model's columns of the data. Those that `rows` hold as they are need no further copy. */
export function copyOf(model: Model, data: unknown, rows: Rows): DataSet {
  const { sources } = definitionOf(model);
  const copy = (name: string): DataSet[string] => {
    const place = sources.findIndex((each) => each.name === name && !each.isIndex && each.equals === undefined);
    if (place >= 0 && rows.skipped === 0) return rows.columns[place];
    const cells = Array.from(columnsIn(model, data)[name]);
    return cells.some((cell) => typeof cell === "string") ? cells.map(String) : Float64Array.from(cells, Number);
  };
  return Object.fromEntries(model.columns.map((name) => [name, copy(name)]));
}

/** The streams of the rows follow those that the parameters may use. */
const ROW_STREAMS = 2 ** 31;

/** Preparing to draw costs as much as hundreds of draws, so neighbouring seeds take theirs from one block. */
const BLOCK = 256;
const blockOfDraws = cached((fit: Fit, block: number) => scalarDraws(fit, BLOCK, block));

/** Emits the observed columns. Its inputs are the scalar parameters, and the indexed ones follow the columns. */
const programFor = cached(({ parameters, indexed, sources, observedAt }: Structure) => {
  const observed = observedAt([
    ...parameters.map(({ leaf }, k) => input(k, rangeOf(leaf))),
    ...indexed.map(({ leaf }, k) => column(sources.length + k, rangeOf(leaf))),
  ]);
  const drawn = new Map<Node, Node>();
  for (const { leaf, law } of observed) drawn.set(leaf, substitution(drawn)(law.draw()));
  const byPlace = [...drawn].sort(([a], [b]) => a.value - b.value);
  return compile([], { emits: byPlace.map(([, value]) => value) });
});

/** Each row as often as it was counted. */
function repeated({ columns, rows, counts }: Given, n: number): Given {
  if (!counts) return { columns, rows };
  if (n * rows.columns.length > LIMITS.values)
    throw new AsymbayesError("LIMIT", `A replicate can hold at most ${LIMITS.values} values.`);
  const order = Array.from(counts).flatMap((count, row) => new Array<number>(count).fill(row));
  const numbers = (cells: Float64Array): Float64Array => Float64Array.from(order, (row) => cells[row]);
  const picked = Object.entries(columns).map(([name, cells]) => [
    name,
    Array.isArray(cells) ? order.map((row) => cells[row]) : numbers(cells),
  ]);
  return { columns: Object.fromEntries(picked), rows: rows.withColumns(numbers) };
}

export function replicateOf(model: Model, fit: Fit, given: Given, options?: DrawOptions): DataSet {
  const { seed } = readOptions(options, { seed: seedCheck });
  const { structure } = fit;
  const { sources, likelihood, indexed } = structure;
  if (likelihood.lacksLaw) throw new AsymbayesError("CONDITION", `No data can be drawn: ${likelihood.lacksLaw}.`);
  const { columns, rows } = repeated(given, (fit.data.tempering?.whole ?? fit.data).n);
  const inputs = blockOfDraws(fit, Math.floor(seed / BLOCK)).map((draws) => draws[seed % BLOCK]);
  const ofLevels = levelDraws(fit, inputs, seed).map((values, k) =>
    rows.columns[indexed[k].index.value].map((code) => values[code]),
  );
  const names = model.columns.slice(0, model.columns.length - model.covariates.length);
  const result = Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells.slice()]));
  const drawn = names.map((name) => result[name] as Float64Array);
  const isRedrawn = sources.map(({ name = "", lag }) => lag > 0 && names.includes(name));
  // As many rows can be drawn at once as the shortest lag of a new value.
  const step = Math.min(rows.count, ...sources.flatMap(({ lag }, k) => (isRedrawn[k] ? lag : [])));
  for (let first = 0; first < rows.count; first += step) {
    const count = Math.min(step, rows.count - first);
    const cells = [...rows.columns, ...ofLevels].map((own, k) => {
      const all = isRedrawn[k]
        ? drawn[names.indexOf(sources[k].name as string)].subarray(rows.skipped - sources[k].lag)
        : own;
      return all.subarray(first, first + count);
    });
    const stream = [seed, ROW_STREAMS + first] as const;
    const values = emit(programFor(structure), names.length, { inputs, points: { count, columns: cells }, stream });
    for (const [k, own] of values.entries()) drawn[k].set(own, rows.skipped + first);
  }
  if (drawn.every((cells) => cells.every(Number.isFinite))) return result;
  const message =
    "Under this draw of the parameters, a new value overflows or leaves a law's range. Use another seed, or narrower priors.";
  throw new AsymbayesError("CONDITION", message);
}
