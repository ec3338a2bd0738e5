// λ and its multiplicity depend only on the order of the squared Hellinger distance H from the truth (Watanabe 2009).
// So H may be replaced by the sum of the squares of a few residuals, each of which is formed with little cancellation:
// the change of an argument or of the log-density at one row, or the mass that a jump or a cusp sweeps as it moves.
import { emit } from "../../kernel/programs.js";
import type { SimpleFamily } from "../../model/distributions/family.js";
import { type Law, logDensityAnywhere } from "../../model/distributions/law.js";
import { FAMILIES } from "../../model/distributions/registry.js";
import { add, exp, expm1, mul, sub, sum } from "../../model/graph/algebra.js";
import {
  dependenceOnAny,
  hasRow,
  input,
  is,
  isConstant,
  type Node,
  node,
  nodesOf,
  Op,
  same,
} from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import type { Observed } from "../../model/structure.js";
import { type RowLaw, withoutRepeats } from "../../truth/rows/row-law.js";
import { plainTable } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";
import { type Motion, steppedColumns, sweptInCovariates, sweptInOwnColumn } from "./breaks.js";
import { changeOf } from "./change.js";
import { regrouped } from "./rounding.js";

/** Rows at which a residual may be taken. */
export interface Candidates {
  readonly count: number;
  readonly columns: readonly Float64Array[];
  readonly weights: Float64Array;
}

/** An expression in a row's columns and in the inputs `at`, which stand for θ. It is 0 where θ gives the true law. */
export interface Residual {
  readonly value: Node;
  readonly rows: Candidates;
  /** For a jump or a cusp: how far it has moved. */
  readonly shift?: Node;
}

export interface Residuals {
  readonly at: readonly Node[];
  readonly list: readonly Residual[];
  /** The observed columns that are compared by their log-densities, with their laws at θ. */
  readonly byDensity: readonly Observed[];
  /** Typical rows, in which the `requirements` must not be negative. */
  readonly rows: Candidates;
  readonly requirements: readonly Node[];
}

const MOST_CANDIDATES = 2000;
/** So many rows stand for the bulk of the truth. */
const BULK = 48;

function only({ columns, weights }: Omit<Candidates, "count">, places: readonly number[]): Candidates {
  const kept = (values: Float64Array): Float64Array => Float64Array.from(places, (place) => values[place]);
  return { count: places.length, columns: columns.map(kept), weights: kept(weights) };
}

/** A systematic sample of `size` rows by weight. One that is drawn again gets more weight. */
export function sampleOf(rows: Omit<Candidates, "count">, size: number): Candidates {
  let reached = 0;
  const weights = rows.weights.map((weight) => {
    const before = Math.round(size * reached);
    reached += weight;
    return (Math.round(size * reached) - before) / size;
  });
  return only(
    { ...rows, weights },
    [...weights.keys()].filter((place) => weights[place] > 0),
  );
}

function candidatesOf({ source, values }: Truth): { all: Candidates; bulk: Candidates } {
  const table = plainTable(source, values, true);
  const places = [...table.weights.keys()].filter((place) => table.weights[place] > 1e-12);
  const share = Math.min(1, MOST_CANDIDATES / places.length);
  // The golden ratio keeps the choice from falling in step with a product rule.
  const spread = places.filter((_, k) => (k * 0.6180339887498949) % 1 < share);
  return { all: only(table, spread), bulk: sampleOf(table, BULK) };
}

/** The places of a column's least value, or of its greatest. */
function placesAtEnd(cells: Float64Array, outer: (a: number, b: number) => number): number[] {
  const end = cells.reduce((most, cell) => outer(most, cell));
  return [...cells.keys()].filter((place) => cells[place] === end).slice(0, MOST_CANDIDATES);
}

/** The rows at each end of a column. A rule only samples a long list, so the list is first cut down to that end. */
function outermostIn({ source, values }: Truth, column: number): Candidates[] {
  const rows = source.rows as RowLaw;
  return [Math.min, Math.max].map((outer) => {
    const listed = rows.listed.map((list) => {
      const cells = list.columns[list.leaves.findIndex(({ value }) => value === column)];
      return cells ? withoutRepeats(list.leaves, only(list, placesAtEnd(cells, outer)).columns) : list;
    });
    const table = plainTable({ ...source, rows: { ...rows, listed } }, values, true);
    return only(table, placesAtEnd(table.columns[column], outer));
  });
}

/** Rows that the model gives at some of `thetas`, and the truth never does. */
function rowsOutside(
  { leaf, law }: Observed,
  logTruth: Node,
  rows: Candidates,
  thetas: readonly number[][],
): Candidates {
  const value = law.draw();
  const program = compile([], { emits: [value, substitution(new Map([[leaf, value]]))(logTruth)] });
  const repeated = only(
    rows,
    Array.from({ length: BULK }, (_, k) => k % rows.count),
  );
  const found = thetas.flatMap((inputs, k) => {
    const [values, logs] = emit(program, 2, { inputs, points: repeated, stream: [0, k] });
    return [...values.keys()]
      .filter((j) => Number.isFinite(values[j]) && !(logs[j] > -Infinity))
      .map((j) => [j, values[j]]);
  });
  const outside = only(
    repeated,
    found.map(([j]) => j),
  );
  return {
    ...outside,
    columns: outside.columns.with(
      leaf.value,
      Float64Array.from(found, ([, each]) => each),
    ),
  };
}

/** Whether a law is smooth in its arguments and identified by them, as long as its support stays. */
function isNamed({ family, args }: Law): boolean {
  return family === "discrete" || ("of" in (FAMILIES.get(family) ?? {}) && args.length > 0);
}

/** An argument without its link and its offset, which change nothing but the digits that are left. */
function predictorIn(argument: Node, moves: (x: Node) => boolean): Node {
  const [inner, ...more] = argument.args.filter(moves);
  const isLink = [Op.Exp, Op.Sigmoid, Op.LogNormalCdf, Op.Add, Op.Sub].includes(argument.op as Op);
  const isScaled = argument.op === Op.Mul && argument.args.some(isConstant);
  return (isLink || isScaled) && more.length === 0 ? predictorIn(inner, moves) : argument;
}

/** p/p₀ − 1 for a mixture whose truth is one named law. It is a sum over the components, in which no weight cancels. */
function againstOneLaw(
  { components }: Law,
  x: Node,
  atTruth: (x: Node) => Node,
  moves: (x: Node) => boolean,
): Node | undefined {
  const [first, ...others] = components?.filter(({ logWeight }) => !is(atTruth(logWeight), -Infinity)) ?? [];
  const family = first && FAMILIES.get(first.law.family);
  if (!family || !("of" in family)) return undefined;
  const before = first.law.args.map(atTruth);
  const isAlike = ({ family, support }: Law): boolean =>
    family === first.law.family && same(support.upper, first.law.support.upper);
  const isTrue = (law: Law): boolean => isAlike(law) && law.args.every((each, k) => same(atTruth(each), before[k]));
  if (!others.every(({ law }) => isTrue(law))) return undefined;
  const leaves = first.law.args.map((each, k) => input(k, rangeOf(each)));
  const named = Object.fromEntries(family.parameters.map((name, k) => [name, leaves[k]]));
  const logDensity = (family as SimpleFamily<string>).of(named).logDensity(x);
  const logRatioOf = (law: Law): Node => {
    if (!isAlike(law) || !law.args.some(moves))
      return sub(logDensityAnywhere(law, x), atTruth(first.law.logDensity(x)));
    const changes = law.args.map(
      (after, k) => [leaves[k], { before: before[k], after, change: sub(after, before[k]) }] as const,
    );
    return changeOf(logDensity, new Map(changes));
  };
  return sum((components ?? []).map(({ logWeight, law }) => mul(exp(logWeight), expm1(logRatioOf(law)))));
}

/**
 * A law whose normalising constant takes an integral at each θ, scaled to the truth's density at `anchor` instead. Its
 * ratio to the truth is 1 where the law's is, and leaves 1 at the same order.
 */
function withoutConstant(law: Law, x: Node, anchor: Node, { moves, atTruth }: Motion): Law {
  const hasIntegral = (f: Node): boolean => nodesOf([f]).some((each) => each.op === Op.Call && moves(each));
  if (!hasIntegral(law.logDensity(x))) return law;
  const there = law.logDensity(anchor);
  const logDensity = (y: Node): Node => regrouped(add(sub(law.logDensity(y), there), atTruth(there)));
  return hasIntegral(logDensity(x)) ? law : { ...law, logDensity };
}

/** `thetas` are draws from the prior. */
export function residualsOf(truth: Truth, thetas: readonly number[][]): Residuals {
  const { source } = truth;
  const { structure } = source;
  const at = structure.parameters.map(({ leaf }, k) => input(k, leaf.range));
  const moves = dependenceOnAny(at);
  const atTruth = substitution(new Map(at.map((each, k) => [each, node(truth.theta[k])])));
  const { all, bulk } = candidatesOf(truth);
  const observed = structure.observedAt(at);
  const motion = { moves, atTruth };
  const byDensity: Observed[] = [];

  const list = observed.flatMap(({ leaf, law: whole }): Residual[] => {
    const isAnchored = !isNamed(whole) && ![whole.support.lower, whole.support.upper].some(hasRow);
    const law = isAnchored
      ? withoutConstant(whole, leaf, node(bulk.columns[leaf.value][bulk.count >> 1]), motion)
      : whole;
    const logDensity = logDensityAnywhere(law, leaf);
    if (!moves(logDensity)) return [];
    const outside = rowsOutside({ leaf, law }, atTruth(logDensity), bulk, thetas);
    const isPlain = isNamed(law) && outside.count === 0 && ![law.support.lower, law.support.upper].some(moves);
    const swept = [
      ...(isPlain || law.support.discrete ? [] : sweptInOwnColumn(logDensity, { leaf, law }, motion)),
      ...sweptInCovariates(logDensity, { leaf, law }, source, bulk.columns, motion),
    ].map((each) => ({ ...each, rows: bulk }));
    // A row right beside a jump would hide how it moves.
    const typical = swept.length > 0 ? bulk : all;
    const edges = steppedColumns(logDensity, { leaf, law }, source, motion).flatMap((column) =>
      outermostIn(truth, column),
    );
    const inRows = (value: Node): Residual[] => [typical, ...edges].map((rows) => ({ value, rows }));
    if (isPlain) {
      const predictors = law.args.filter(moves).map((argument) => predictorIn(argument, moves));
      return [...predictors.flatMap((each) => inRows(sub(each, atTruth(each)))), ...swept];
    }
    byDensity.push({ leaf, law });
    const logRatio = sub(logDensity, atTruth(logDensity));
    const isSmooth = swept.length + outside.count === 0;
    return [
      ...inRows(isSmooth ? (againstOneLaw(law, leaf, atTruth, moves) ?? logRatio) : expm1(mul(0.5, logRatio))),
      { value: exp(mul(0.5, logDensity)), rows: outside },
      ...swept,
    ];
  });
  return {
    at,
    list: list.filter(({ rows }) => rows.count > 0),
    byDensity,
    rows: bulk,
    requirements: observed.flatMap(({ law }) => law.requirements),
  };
}
