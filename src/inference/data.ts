import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import type { Points } from "../kernel/memory.js";
import { emit } from "../kernel/programs.js";
import type { Allowance } from "../kernel/summary.js";
import { LIMITS } from "../limits.js";
import { hasRow, hasTheta } from "../model/graph/node.js";
import { definitionOf, type Model } from "../model/model.js";
import { compile } from "../model/program/compile.js";
import type { Definition, Structure } from "../model/structure.js";
import { hullOf, type Support, wholeNumbers } from "../model/support.js";
import { constraintsOf } from "../model/target/joint.js";
import { badOption, isRecord, show } from "../options.js";
import { suggestion } from "../spelling.js";
import { withoutTies } from "./summary/sketch.js";
import { errorOfEach, sketchOf } from "./summary/store.js";

export type Column = ArrayLike<number>;

/** Observations, or equally long columns by name. */
export type Data = Column | Readonly<Record<string, Column>>;

export interface DataOptions {
  /** How often each row occurred: whole numbers, up to 2⁵³ in all. By default once. */
  readonly counts?: Column;
}

/** Data that has been checked against a model. */
export interface Observations {
  /** The number of observations, which is the sum of the weights. */
  readonly n: number;
  readonly points: Points;
}

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

export const dataError = (message: string): AsymbayesError => new AsymbayesError("DATA", message);

function cellError(row: number, column: string, value: unknown, reason: string): AsymbayesError {
  return dataError(`Row ${row + 1} of ${column} is ${show(value)}, ${reason}.`);
}

function columnsIn(data: unknown, names: readonly string[]): ArrayLike<unknown>[] {
  if (isList(data) && names.length === 1) return [data];
  if (isList(data)) {
    const advice = `Give the data as columns by name, or give ${names[1]} a prior if it is a parameter.`;
    throw dataError(`The model takes ${names[1]} for a covariate, and the data has no such column. ${advice}`);
  }
  if (!isRecord(data))
    throw dataError(`The data must be an array of numbers or an object of columns; got ${show(data)}.`);
  return names.map((name) => {
    if (!Object.hasOwn(data, name))
      throw dataError(`The data has no column ${name}.${suggestion(name, Object.keys(data))}`);
    if (!isList(data[name]))
      throw dataError(`The column ${name} must be an array of numbers; got ${show(data[name])}.`);
    return data[name];
  });
}

function toDoubles(column: ArrayLike<unknown>, name: string): Float64Array {
  if (column instanceof Float64Array) return column;
  const doubles = new Float64Array(column.length);
  for (let row = 0; row < column.length; row++) {
    const value = column[row];
    if (typeof value !== "number" && typeof value !== "boolean")
      throw cellError(row, name, value, "which is not a number");
    doubles[row] = Number(value);
  }
  return doubles;
}

/** The first row that is not finite or not within two ends, or −1. */
function firstOutside(values: Float64Array, lower: number, upper: number): number {
  const [least, most] = [Math.max(lower, -Number.MAX_VALUE), Math.min(upper, Number.MAX_VALUE)];
  for (let row = 0; row < values.length; row++) if (!(values[row] >= least && values[row] <= most)) return row;
  return -1;
}

function faultInColumn(values: Float64Array, name: string, support?: Support): AsymbayesError | undefined {
  const [lower, upper] = support ? hullOf(support) : [-Infinity, Infinity];
  const [openBelow, openAbove] = support?.open ?? [];
  let row = firstOutside(values, lower, upper);
  if (row < 0 && openBelow) row = values.indexOf(lower);
  if (row < 0 && openAbove) row = values.indexOf(upper);
  if (row >= 0 && !Number.isFinite(values[row])) return cellError(row, name, values[row], "but data must be finite");
  if (row >= 0) {
    const range = `${openBelow || lower === -Infinity ? "(" : "["}${lower}, ${upper}${openAbove || upper === Infinity ? ")" : "]"}`;
    return cellError(row, name, values[row], `but the model only gives values in ${range}`);
  }
  if (!support?.discrete || support.values) return undefined;
  for (row = 0; row < values.length; row++) {
    if (!Number.isInteger(values[row]))
      return cellError(row, name, values[row], "but the model only gives whole numbers");
  }
  return undefined;
}

/** A program for the constraints that hold or fail in a row whatever θ is. */
const rowConstraints = cached(({ likelihood, observed }: Structure) => {
  const emits = constraintsOf(likelihood, observed).filter((constraint) => hasRow(constraint) && !hasTheta(constraint));
  return emits.map((constraint) => compile([], { emits: [constraint] }));
});

function faultInRows(structure: Structure, points: Points): AsymbayesError | undefined {
  for (const program of rowConstraints(structure)) {
    const row = emit(program, 1, { points })[0].findIndex((margin) => !(margin >= 0));
    if (row < 0) continue;
    const cells = structure.columns.map((name, k) => `${name} = ${points.columns[k][row]}`).join(", ");
    return dataError(
      `Row ${row + 1} (${cells}) is impossible under ${structure.likelihood.family}, whatever the parameters.`,
    );
  }
  return undefined;
}

/** Weights the rows, and drops those that never occurred. */
function weighted({ count, columns }: Points, counts: unknown): Observations {
  if (!isList(counts) || counts.length !== count)
    throw badOption("counts", `an array of ${count} counts, one a row`, counts);
  const weights = new Float64Array(count);
  let n = 0;
  for (let row = 0; row < count; row++) {
    const weight = counts[row] as number;
    if (!Number.isInteger(weight) || weight < 0) throw badOption(`counts[${row}]`, "a whole number, 0 or more", weight);
    if (weight > 2 ** 53 - n) throw new AsymbayesError("LIMIT", "The counts can add up to at most 2^53.");
    weights[row] = weight;
    n += weight;
  }
  const occurs = (_: number, row: number): boolean => weights[row] > 0;
  const all = !weights.includes(0);
  const kept = all ? weights : weights.filter(occurs);
  return {
    n,
    points: { count: kept.length, columns: all ? columns : columns.map((c) => c.filter(occurs)), weights: kept },
  };
}

const supportOf = ({ structure, simplex }: Definition): Support | undefined =>
  simplex ? wholeNumbers(simplex.size - 1) : structure?.likelihood.support;

function faultIn(definition: Definition, rows: Points): AsymbayesError | undefined {
  const { columns: names, structure, simplex } = definition;
  for (const [k, column] of rows.columns.entries()) {
    const fault = faultInColumn(column, names[k], k === 0 ? supportOf(definition) : undefined);
    if (fault) return fault;
  }
  return structure && !simplex ? faultInRows(structure, rows) : undefined;
}

/** Throws for the first fault of the rows. They have none if `sample` has none. */
function checkRows(definition: Definition, rows: Points, sample = rows): void {
  const fault = faultIn(definition, sample) && faultIn(definition, rows);
  if (fault) throw fault;
}

/** With fewer rows, looking for ties saves less than it costs. */
const ROWS_TO_MERGE = { discrete: 48, continuous: 256 };

function merged(definition: Definition, rows: Points): Points {
  const discrete = supportOf(definition)?.discrete === true;
  const merges = rows.columns.length === 1 && rows.count >= ROWS_TO_MERGE[discrete ? "discrete" : "continuous"];
  return merges ? withoutTies(rows, discrete) : rows;
}

/**
 * The rows that need checking: just the least and the greatest, if a sketch gives them and the support is an interval.
 * Otherwise all.
 */
function extremesOf({ structure }: Definition, rows: Points, allowance: Allowance): Points {
  if (!structure || structure.likelihood.support.discrete || rowConstraints(structure).length > 0) return rows;
  const extremes = sketchOf(structure, rows, errorOfEach(allowance, rows.count))?.extremes;
  return extremes ? { count: 2, columns: [extremes] } : rows;
}

/** Refuses a column with a parameter's name. The model would ignore it, and whoever gave it meant it to count. */
export function checkColumnNames({ parameters }: Model, columns: readonly string[]): void {
  const name = parameters.find((parameter) => columns.includes(parameter));
  if (name === undefined) return;
  throw dataError(
    `The data has a column ${name}, but the model gives ${name} a prior, which makes it a parameter. ` +
      `To use the column as a covariate, delete the statement "${name} ~ …"; a model can observe only its first variable. ` +
      `If ${name} is a parameter, rename it or leave the column out.`,
  );
}

/** The rows in their order, with their values not yet checked against the model. */
export function rowsIn(model: Model, data: unknown): Points {
  const names = definitionOf(model).columns;
  const given = columnsIn(data, names);
  if (isRecord(data) && !isList(data)) checkColumnNames(model, Object.keys(data));
  const count = given[0].length;
  const uneven = given.findIndex((column) => column.length !== count);
  if (uneven >= 0)
    throw dataError(`The column ${names[0]} has ${count} rows, but ${names[uneven]} has ${given[uneven].length}.`);
  if (count * names.length > LIMITS.values) {
    throw new AsymbayesError(
      "LIMIT",
      `The data can hold at most ${LIMITS.values} values. Pass repeated rows as counts.`,
    );
  }
  return { count, columns: given.map((column, k) => toDoubles(column, names[k])) };
}

/**
 * Checks data against a model, and merges its ties where there are many. A `Float64Array` is not copied. With an
 * `allowance`, the pass that checks it also prepares a summary of that accuracy.
 */
export function readData(model: Model, data: unknown, counts?: unknown, allowance?: Allowance): Observations {
  const definition = definitionOf(model);
  const rows = rowsIn(model, data);
  if (counts !== undefined) {
    checkRows(definition, rows);
    const { n, points } = weighted(rows, counts);
    return { n, points: merged(definition, points) };
  }
  const points = merged(definition, rows);
  checkRows(definition, rows, points === rows && allowance ? extremesOf(definition, rows, allowance) : points);
  return { n: rows.count, points };
}

/** `readData` on a copy, so that what is computed later does not depend on what the caller does with the arrays. */
export function readOwnData(model: Model, data: unknown, counts: unknown, allowance?: Allowance): Observations {
  const names = definitionOf(model).columns;
  const copies = rowsIn(model, data).columns.map((column, k) => [names[k], new Float64Array(column)]);
  return readData(model, Object.fromEntries(copies), counts, allowance);
}
