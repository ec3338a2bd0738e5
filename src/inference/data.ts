import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import type { Points } from "../kernel/memory.js";
import { emit, evaluate } from "../kernel/programs.js";
import type { Allowance } from "../kernel/summary.js";
import { checkLimit, LIMITS } from "../limits.js";
import { constraintsOf } from "../model/distributions/law.js";
import { hasRow, hasTheta, make, node, Op } from "../model/graph/node.js";
import { definitionOf, type Model } from "../model/model.js";
import { compile } from "../model/program/compile.js";
import type { Definition, Structure } from "../model/structure.js";
import { hullOf, type Support } from "../model/support.js";
import { badOption } from "../options.js";
import { cellError, dataError, isList, type Levels, memoryOf, type Rows, rowsIn } from "./rows.js";
import { errorOfEach, sketchOf } from "./summary/store.js";
import { merged } from "./ties.js";

export type Column = ArrayLike<number>;

/** Observations, equally long columns by name, or a list of rows. A column may hold text where the model allows it. */
export type Data =
  | Column
  | Readonly<Record<string, Column | readonly string[]>>
  | readonly Readonly<Record<string, number | string | boolean>>[];

export interface DataOptions {
  /** How often each row occurred: whole numbers, up to 2⁵³ in all. By default once. */
  readonly counts?: Column;
}

/** Data that has been checked against a model. */
export interface Observations {
  /** The number of observations, which is the sum of the weights. */
  readonly n: number;
  readonly points: Points;
  /** For each column that is an index. */
  readonly levels?: readonly (Levels | undefined)[];
  /** Where the weights are not whole numbers: the learning rate, and any data whose weights they are that multiple of. */
  readonly tempering?: { readonly rate: number; readonly whole?: Observations };
}

/** The first row that is not finite or not within two ends, or −1. */
function firstOutside(values: Float64Array, lower: number, upper: number): number {
  const [least, most] = [Math.max(lower, -Number.MAX_VALUE), Math.min(upper, Number.MAX_VALUE)];
  for (let row = 0; row < values.length; row++) if (!(values[row] >= least && values[row] <= most)) return row;
  return -1;
}

function faultInColumn(
  values: Float64Array,
  name: string,
  skipped: number,
  support?: Support,
): AsymbayesError | undefined {
  const [lower, upper] = support ? hullOf(support) : [-Infinity, Infinity];
  const [openBelow, openAbove] = support?.open ?? [];
  let row = firstOutside(values, lower, upper);
  if (row < 0 && openBelow) row = values.indexOf(lower);
  if (row < 0 && openAbove) row = values.indexOf(upper);
  if (row >= 0 && !Number.isFinite(values[row]))
    return cellError(skipped + row, name, values[row], "but data must be finite");
  if (row >= 0) {
    const range = `${openBelow || lower === -Infinity ? "(" : "["}${lower}, ${upper}${openAbove || upper === Infinity ? ")" : "]"}`;
    return cellError(skipped + row, name, values[row], `but the model only gives values in ${range}`);
  }
  if (!support?.discrete || support.values) return undefined;
  for (row = 0; row < values.length; row++) {
    if (!Number.isInteger(values[row]))
      return cellError(skipped + row, name, values[row], "but the model only gives whole numbers");
  }
  return undefined;
}

/** The constraints that hold or fail in a row whatever θ is, with programs that count their violations and list them. */
const rowConstraints = cached(({ likelihood, observed }: Structure) => {
  const all = constraintsOf(likelihood, observed).filter((constraint) => hasRow(constraint) && !hasTheta(constraint));
  return all.map((constraint) => ({
    violations: compile([make(Op.Total, [make(Op.Select, [constraint, node(0), node(1)]), node(1)])]),
    margins: compile([], { emits: [constraint] }),
  }));
});

function faultInRows(structure: Structure, points: Points, skipped: number): AsymbayesError | undefined {
  for (const { violations, margins } of rowConstraints(structure)) {
    if (evaluate(violations, { points })[0] === 0) continue;
    const row = emit(margins, 1, { points })[0].findIndex((margin) => !(margin >= 0));
    const cells = structure.columns.map((name, k) => `${name} = ${points.columns[k][row]}`).join(", ");
    return dataError(
      `Row ${skipped + row + 1} (${cells}) is impossible under ${structure.likelihood.family}, whatever the parameters.`,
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

function faultIn({ sources, structure }: Definition, rows: Points, skipped = 0): AsymbayesError | undefined {
  for (const [k, column] of rows.columns.entries()) {
    const { name = "row", lag, support } = sources[k];
    const fault = faultInColumn(column, name, skipped - lag, support);
    if (fault) return fault;
  }
  return structure && faultInRows(structure, rows, skipped);
}

/** Throws for the first fault of the rows. They have none if `sample` has none. */
function checkRows(definition: Definition, rows: Rows, sample: Points = rows): void {
  const fault = faultIn(definition, sample) && faultIn(definition, rows, rows.skipped);
  if (fault) throw fault;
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

/** The levels of all indices but the largest are solved for together, in a time that grows as the cube of their number. */
function checkCrossing({ structure }: Definition, levels: Rows["levels"]): void {
  if (!structure || structure.indexed.length < 2) return;
  const counts = structure.indexed.map(({ index }) => levels[index.value]?.length ?? 0);
  const main = structure.indexed[counts.indexOf(Math.max(...counts))].index;
  const crossed = counts.reduce((sum, count, k) => sum + (structure.indexed[k].index === main ? 0 : count), 0);
  checkLimit(crossed, LIMITS.crossedLevels, "levels beside those of its largest index");
}

/**
 * Checks data against a model, and merges its ties where there are many. A `Float64Array` is not copied. With an
 * `allowance`, the pass that checks it also prepares a summary of that accuracy.
 */
export function readData(model: Model, data: unknown, counts?: unknown, allowance?: Allowance): Observations {
  const definition = definitionOf(model);
  const rows = rowsIn(model, data);
  const { levels } = rows;
  checkCrossing(definition, levels);
  if (counts !== undefined) {
    if (memoryOf(model) > 0 || definition.sources.some(({ name }) => name === undefined)) {
      const message =
        "counts cannot serve a model with lag or with the index row, since each of its rows has its own place.";
      throw new AsymbayesError("OPTION", `${message} Give the rows one by one.`);
    }
    checkRows(definition, rows);
    const { n, points } = weighted(rows, counts);
    return { n, points: merged(definition, points), levels };
  }
  const points = merged(definition, rows);
  checkRows(definition, rows, points === rows && allowance ? extremesOf(definition, rows, allowance) : points);
  return { n: rows.count, points, levels };
}

/** `readData` on a copy, so that what is computed later does not depend on what the caller does with the arrays. */
export function readOwnData(model: Model, data: unknown, counts: unknown, allowance?: Allowance): Observations {
  const copy = rowsIn(model, data).withColumns((column) => column.slice());
  return readData(model, copy, counts, allowance);
}
