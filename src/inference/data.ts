import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import type { Points } from "../kernel/memory.js";
import { emit } from "../kernel/programs.js";
import { LIMITS } from "../limits.js";
import { hasRow, hasTheta } from "../model/graph/node.js";
import { definitionOf, type Model } from "../model/model.js";
import { compile } from "../model/program/compile.js";
import type { Definition, Structure } from "../model/structure.js";
import { hullOf, type Support, wholeNumbers } from "../model/support.js";
import { constraintsOf } from "../model/target/joint.js";
import { badOption, isRecord, show } from "../options.js";
import { suggestion } from "../spelling.js";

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

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

const dataError = (message: string): AsymbayesError => new AsymbayesError("DATA", message);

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

function checkColumn(values: Float64Array, name: string, support?: Support): void {
  const [lower, upper] = support ? hullOf(support) : [-Infinity, Infinity];
  const [openBelow, openAbove] = support?.open ?? [];
  let row = firstOutside(values, lower, upper);
  if (row < 0 && openBelow) row = values.indexOf(lower);
  if (row < 0 && openAbove) row = values.indexOf(upper);
  if (row >= 0 && !Number.isFinite(values[row])) throw cellError(row, name, values[row], "but data must be finite");
  if (row >= 0) {
    const range = `${openBelow || lower === -Infinity ? "(" : "["}${lower}, ${upper}${openAbove || upper === Infinity ? ")" : "]"}`;
    throw cellError(row, name, values[row], `but the model only gives values in ${range}`);
  }
  if (!support?.discrete || support.values) return;
  row = values.findIndex((value) => !Number.isInteger(value));
  if (row >= 0) throw cellError(row, name, values[row], "but the model only gives whole numbers");
}

/** A program for the constraints that hold or fail in a row whatever θ is. */
const rowConstraints = cached(({ likelihood, observed }: Structure) => {
  const emits = constraintsOf(likelihood, observed).filter((constraint) => hasRow(constraint) && !hasTheta(constraint));
  return emits.map((constraint) => Float64Array.from(compile([], { emits: [constraint] })));
});

function checkRows(structure: Structure, points: Points): void {
  for (const program of rowConstraints(structure)) {
    const row = emit(program, 1, { points })[0].findIndex((margin) => !(margin >= 0));
    if (row < 0) continue;
    const cells = structure.columns.map((name, k) => `${name} = ${points.columns[k][row]}`).join(", ");
    throw dataError(
      `Row ${row + 1} (${cells}) is impossible under ${structure.likelihood.family}, whatever the parameters.`,
    );
  }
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
  const kept = weights.filter(occurs);
  const all = kept.length === count;
  return {
    n,
    points: { count: kept.length, columns: all ? columns : columns.map((c) => c.filter(occurs)), weights: kept },
  };
}

const supportOf = ({ structure, simplex }: Definition): Support | undefined =>
  simplex ? wholeNumbers(simplex.size - 1) : structure?.likelihood.support;

/** Checks data against a model. A `Float64Array` is not copied. */
export function readData(model: Model, data: unknown, counts?: unknown): Observations {
  const definition = definitionOf(model);
  const names = definition.columns;
  const given = columnsIn(data, names);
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
  const columns = given.map((column, k) => toDoubles(column, names[k]));
  for (const [k, column] of columns.entries())
    checkColumn(column, names[k], k === 0 ? supportOf(definition) : undefined);
  const points = { count, columns };
  if (definition.structure && !definition.simplex) checkRows(definition.structure, points);
  return counts === undefined ? { n: count, points } : weighted(points, counts);
}
