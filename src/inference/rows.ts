// The user's data as the columns that a model's expressions read: numbers, earlier values, levels and matches of text.
import { AsymbayesError } from "../errors.js";
import type { Points } from "../kernel/memory.js";
import { LIMITS } from "../limits.js";
import { definitionOf, type Model } from "../model/model.js";
import type { ColumnSource } from "../model/structure.js";
import { isRecord, show } from "../options.js";
import { nearSpelling } from "../spelling.js";

/** The distinct values of an index, in the order of their codes. */
export type Levels = readonly (number | string)[];

/** Rows in their order, with their values not yet checked against the model. */
export class Rows implements Points {
  constructor(
    readonly count: number,
    readonly columns: readonly Float64Array[],
    /** For each column that is an index. */
    readonly levels: readonly (Levels | undefined)[] = [],
    /** How many of the data's first rows serve only as earlier values. */
    readonly skipped = 0,
  ) {}

  withColumns(convert: (column: Float64Array) => Float64Array): Rows {
    const columns = this.columns.map(convert);
    return new Rows(columns[0].length, columns, this.levels, this.skipped);
  }
}

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

export const dataError = (message: string): AsymbayesError => new AsymbayesError("DATA", message);

export function cellError(row: number, column: string, value: unknown, reason: string): AsymbayesError {
  return dataError(`Row ${row + 1} of ${column} is ${show(value)}, ${reason}.`);
}

/** Refuses a column with a parameter's name. The model would ignore it, and whoever gave it meant it to count. */
export function checkColumnNames({ parameters }: Model, columns: readonly string[]): void {
  const name = parameters.find((parameter) => columns.includes(parameter));
  if (name === undefined) return;
  throw dataError(
    `The data has a column ${name}, but the model gives ${name} a prior, which makes it a parameter. ` +
      `To observe the column, write "observe ${name} ~ …"; to use it as a covariate, delete that statement. ` +
      `If ${name} is a parameter, rename it or leave the column out.`,
  );
}

/** Why a name may have been taken for a column. */
export function adviceOnMissing({ parameters, observed }: Model, name: string, columns: readonly string[]): string {
  const forgotten = name === observed ? "" : ` If ${name} is a parameter, give it a prior.`;
  const listed = columns.length > 0 ? ` The columns are: ${columns.slice(0, 20).join(", ")}.` : "";
  return nearSpelling(name, [...columns, ...parameters]) || forgotten + listed;
}

/** Data in any of its forms, as columns by name. */
export function columnsIn(model: Model, data: unknown): Readonly<Record<string, ArrayLike<unknown>>> {
  const names = model.columns;
  if (Array.isArray(data) && isRecord(data[0]) && !isList(data[0])) {
    const cellsOf = (name: string): unknown[] => Array.from(data, (row) => row?.[name]);
    const given = Object.keys(data[0]).map((name) => [name, names.includes(name) ? cellsOf(name) : []]);
    return columnsIn(model, Object.fromEntries(given));
  }
  if (isList(data) && names.length === 1) return { [names[0]]: data };
  if (isList(data)) {
    const advice =
      nearSpelling(names[1], model.parameters) ||
      ` Give the data as columns by name, or give ${names[1]} a prior if it is a parameter.`;
    throw dataError(`The model takes ${names[1]} for a covariate, and the data has no such column.${advice}`);
  }
  if (!isRecord(data))
    throw dataError(`The data must be an array of numbers or of rows, or an object of columns; got ${show(data)}.`);
  checkColumnNames(model, Object.keys(data));
  const columns = data as Record<string, ArrayLike<unknown>>;
  for (const name of names) {
    if (!Object.hasOwn(data, name))
      throw dataError(`The data has no column ${name}.${adviceOnMissing(model, name, Object.keys(data))}`);
    if (!isList(data[name]))
      throw dataError(`The column ${name} must be an array of numbers; got ${show(data[name])}.`);
    const [count, own] = [columns[names[0]].length, columns[name].length];
    if (own !== count) throw dataError(`The column ${names[0]} has ${count} rows, but ${name} has ${own}.`);
  }
  return columns;
}

export function toDoubles(column: ArrayLike<unknown>, name: string): Float64Array {
  if (column instanceof Float64Array) return column;
  const doubles = new Float64Array(column.length);
  for (let row = 0; row < column.length; row++) {
    const value = column[row];
    if (typeof value !== "number" && typeof value !== "boolean") {
      const isText = typeof value === "string" && Number.isNaN(Number(value));
      const advice = isText ? `. Text can be compared, as in ${name} == "…", or be an index, as in u[${name}]` : "";
      throw cellError(row, name, value, `which is not a number${advice}`);
    }
    doubles[row] = Number(value);
  }
  return doubles;
}

/** The cells of a column whose values are only told apart. */
export function labelsIn(column: ArrayLike<unknown>, name: string): string[] {
  return Array.from(column, (value, row) => {
    if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return String(value);
    throw cellError(row, name, value, "which is neither text nor a finite number");
  });
}

const sketchOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

export function matchesIn(labels: readonly string[], name: string, text: string): Float64Array {
  const similar = labels.includes(text)
    ? undefined
    : [...new Set(labels)].find((label) => sketchOf(label) === sketchOf(text));
  if (similar !== undefined)
    throw dataError(`No row of ${name} is ${show(text)}. Did you mean ${show(similar)}? Text is compared exactly.`);
  return Float64Array.from(labels, (label) => Number(label === text));
}

/** The codes of some labels and their levels. These are sorted, so that no result depends on the order of the rows. */
function codesOf(labels: readonly string[]): [Float64Array, Levels] {
  const distinct = [...new Set(labels)];
  const areNumbers = distinct.every((label) => Number.isFinite(Number(label)));
  const levels = areNumbers ? distinct.sort((a, b) => Number(a) - Number(b)) : distinct.sort();
  const codes = new Map(levels.map((level, code) => [level, code]));
  return [Float64Array.from(labels, (label) => codes.get(label) as number), levels];
}

/** The longest lag of a model. */
export const memoryOf = (model: Model): number => Math.max(...definitionOf(model).sources.map(({ lag }) => lag));

/** The first `skipped` rows are conditioned on. */
export function rowsIn(model: Model, data: unknown, skipped = memoryOf(model)): Rows {
  if (data instanceof Rows) return data;
  const { sources } = definitionOf(model);
  const given = columnsIn(model, data);
  const count = Math.max(given[model.observed].length - skipped, 0);
  if (count * sources.length > LIMITS.values) {
    const message = `The data can hold at most ${LIMITS.values} values. Pass repeated rows as counts.`;
    throw new AsymbayesError("LIMIT", message);
  }
  const read = ({ name, lag, isIndex, equals }: ColumnSource): [Float64Array, Levels?] => {
    const [first, end] = [skipped - lag, skipped - lag + count];
    if (name === undefined) {
      const numbers = Array.from({ length: count }, (_, row) => first + row);
      return [Float64Array.from(numbers.keys()), numbers];
    }
    if (isIndex) return codesOf(labelsIn(given[name], name).slice(first, end));
    const whole =
      equals === undefined ? toDoubles(given[name], name) : matchesIn(labelsIn(given[name], name), name, equals);
    return [skipped > 0 ? whole.subarray(first, end) : whole];
  };
  const made = sources.map(read);
  if (made.some(([, levels = []]) => levels.length > LIMITS.levels))
    throw new AsymbayesError("LIMIT", `An index can have at most ${LIMITS.levels} levels.`);
  return new Rows(
    count,
    made.map(([column]) => column),
    made.map(([, levels]) => levels),
    skipped,
  );
}
