// Quadrature rules for the truth, with the model's derivatives at their nodes: E f(X) ≈ Σⱼ wⱼ f(xⱼ). They are adaptive
// Gauss–Kronrod rules (Piessens and others 1983, QUADPACK). The panels are fitted to the true density times a guide,
// which is a function that grows as the score and the Hessian do. So the rule is also right for their moments, and it
// shows where those are infinite.

import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { emit, ruleOf } from "../kernel/programs.js";
import { predictorsOf, withGaps } from "../model/distributions/law.js";
import {
  add,
  expm1,
  log1p,
  log1pSquare,
  min,
  mul,
  neg,
  select,
  sqrt,
  square,
  sub,
  sum,
} from "../model/graph/algebra.js";
import { outerProduct } from "../model/graph/derivative.js";
import { input, type Node, nodesOf, Op } from "../model/graph/node.js";
import { compile } from "../model/program/compile.js";
import { hullOf } from "../model/support.js";
import { Rule } from "../model/target/expectation.js";
import { onLeaves } from "./rows/own-columns.js";
import { type Accuracy, type Demand, ProductRule, type RowRule } from "./rows/product.js";
import type { RowLaw } from "./rows/row-law.js";
import { derivativesOf, inputsAt, type Source } from "./source.js";
import { dot } from "./vectors.js";

/** A rule for the truth, column by column. */
export interface Table {
  readonly weights: Float64Array;
  /** The nodes: one column, or those of the source's rows. */
  readonly columns: readonly Float64Array[];
  /** That of a rule for rows. An adaptive rule for one number is right to rounding. */
  readonly accuracy?: Accuracy;
  readonly half?: RowRule["half"];
  /** How a rule for rows was made. */
  readonly choices?: RowRule["choices"];
  /** The log of the true density. */
  readonly logTruth: Float64Array;
  /** The model's log-density and its derivatives, in the order of `Derivatives`. A plain table has only zeros and none. */
  readonly logDensity: Float64Array;
  readonly score: readonly Float64Array[];
  readonly hessian: readonly Float64Array[];
  readonly third: readonly Float64Array[];
}

export interface Reach {
  /** The rule holds for the score and the Hessian to twice this power. */
  readonly power: number;
  /** One over the mean square of each entry of the score and the Hessian, roughly. */
  readonly scales?: readonly number[];
  /** A rule with few nodes, right to about 1e-7. */
  readonly coarse?: boolean;
  /** A table of the same reach at a θ next to this one, which saves choosing a rule for rows anew. */
  readonly like?: Table;
}

/** A rule with the log of the true density, and then some functions, at its nodes. */
interface Tabulated extends Pick<Table, "weights" | "columns" | "accuracy" | "half" | "choices"> {
  readonly entries: Float64Array[];
}

/** It gives `undefined` where the guided integral is not finite or hides the law. */
type Tabulator = (inputs: readonly number[], reach?: Partial<Reach>) => Tabulated | undefined;

function tabulatorOnLine(source: Source, { guides }: Demand, functions: readonly Node[]): Tabulator {
  const { law, x } = source;
  const logTruth = withGaps(law, x);
  const leaves = nodesOf(functions).filter((each) => each.op === Op.Input);
  const rule = new Rule(x, law.support, logTruth, [...guides, ...leaves]);
  const laws = [rule.compileLaw([0]), rule.compileLaw([0], { tolerance: 2e-6, coarse: true })];
  const program = rule.tabulator([x, logTruth, ...functions]);
  return (values, { coarse = false } = {}) => {
    const inputs = rule.leaves.map(({ value }) => values[value] ?? 0);
    const { rule: points, result } = ruleOf(laws[Number(coarse)], inputs);
    // The result is the log of the law's mass. A guide that is huge in a rare part of it can make the rule miss the rest.
    if (points.count === 0 || !(Math.abs(result) < (coarse ? 1e-3 : 1e-6))) return undefined;
    const [guide, ...all] = emit(program, 3 + functions.length, { inputs, points });
    const least = coarse ? 1e-13 : 1e-22;
    const plain = points.weights.map((weight, j) => weight / guide[j]);
    const mass = plain.reduce((a, b) => a + b);
    const kept = plain.map((weight, j) => (points.weights[j] > least || weight > least * mass ? weight / mass : 0));
    const [weights, nodes, ...entries] = [kept, ...all].map(whereWeighted(kept));
    return { weights, columns: [inside(source, nodes)], entries };
  };
}

function tabulatorOnRows(
  { law, fitted, x, kinked, jumps }: Source,
  rows: RowLaw,
  demand: Demand,
  functions: readonly Node[],
): Tabulator {
  const rule = new ProductRule(rows, demand, [law, fitted].flatMap(predictorsOf));
  const program = compile([], { emits: [sum(demand.guides), withGaps(law, x), ...functions] });
  return (given, { coarse = false, power = 1, like } = {}) => {
    // Inputs that are not given are 0, as the scales are at first.
    const inputs = [...given, ...new Array<number>(functions.length + 2).fill(0)];
    // A rule that happens to suit a kink at one θ does not at the next.
    const choices = like?.choices?.map((own, k, all) => (kinked && k === all.length - 1 ? own.slice(-1) : own));
    const nodes = rule.at({
      inputs,
      coarse: coarse || power === 0,
      withHigher: coarse || power > 2,
      keepsEnds: jumps,
      like: choices,
    });
    if (!nodes) return undefined;
    const { columns, accuracy, half } = nodes;
    const mass = nodes.weights.reduce((a, b) => a + b);
    const [guide, ...entries] = emit(program, 2 + functions.length, { inputs, points: nodes });
    // Far out, rounding leaves nothing of a residual, and so cuts off an integral that would have been infinite.
    if (meanOver(nodes, (j) => (nodes.weights[j] < 1e-13 ? guide[j] : 0)) > 0.05 * (1 + meanOf(nodes, guide)))
      return undefined;
    return {
      weights: nodes.weights.map((weight) => weight / mass),
      columns,
      accuracy,
      half,
      choices: nodes.choices,
      entries,
    };
  };
}

const tabulatorOf = (source: Source, demand: Demand, functions: readonly Node[]): Tabulator =>
  source.rows ? tabulatorOnRows(source, source.rows, demand, functions) : tabulatorOnLine(source, demand, functions);

const plainTabulator = cached((source: Source) => {
  // No function is given, so a rule for rows is judged on the truth's own log-density and on the size of each column.
  const probes = source.rows ? [withGaps(source.law, source.x), ...source.rows.leaves.map(log1pSquare)] : [];
  return tabulatorOf(source, { guides: [], probes }, []);
});

/** The entries of I, J and the mean score, each at about size 1, and the divergence. */
function probesOf(source: Source, scales: readonly Node[]): Node[] {
  const { score, hessian } = derivativesOf(source);
  const units = score.map((_, k) => select(neg(scales[k]), 1, sqrt(scales[k])));
  const pairs = outerProduct(units);
  const scaled = score.map((entry, k) => mul(units[k], entry));
  return [
    sub(withGaps(source.law, source.x), source.logDensity),
    ...scaled,
    ...hessian.map((entry, k) => mul(pairs[k], entry)),
    ...[...scaled, sum(scaled.map((entry, k) => mul(k % 2 ? -0.7 : 1, entry)))].map(square),
  ];
}

/** After the source's inputs come the guide's power and scales. */
const fullTabulator = cached((source: Source) => {
  const { score, hessian, third } = derivativesOf(source);
  const [power, ...scales] = [0, ...score, ...hessian].map((_, k) => input(2 * score.length + k, [0, Infinity]));
  // An entry that has no scale may overflow at a cusp, and must not spoil the guide there.
  const size = sum([...score, ...hessian].map((entry, k) => select(neg(scales[k]), 0, mul(scales[k], square(entry)))));
  const logDensity = source.jumps ? source.logDensityAnywhere : source.logDensity;
  const guides = [expm1(mul(power, log1p(size)))];
  const demand = { guides, probes: source.rows ? probesOf(source, scales) : [], higher: square(size) };
  return tabulatorOf(source, demand, [logDensity, ...score, ...hessian, ...third]);
});

/** Gives a column at the nodes that have weight. A typed array's `filter` is far slower. */
function whereWeighted(weights: ArrayLike<number>): (entries: ArrayLike<number>) => Float64Array {
  const nodes: number[] = [];
  for (let j = 0; j < weights.length; j++) if (weights[j] > 0) nodes.push(j);
  return (entries) => {
    const kept = new Float64Array(nodes.length);
    for (let i = 0; i < nodes.length; i++) kept[i] = entries[nodes[i]];
    return kept;
  };
}

/** A table with other weights, and without the nodes that have none. */
export function reweighted(table: Table, weights: number[]): Table {
  const only = whereWeighted(weights);
  const [columns, score, hessian, third] = [table.columns, table.score, table.hessian, table.third].map((each) =>
    each.map(only),
  );
  const [logTruth, logDensity] = [table.logTruth, table.logDensity].map(only);
  return { ...table, half: undefined, weights: only(weights), columns, logTruth, logDensity, score, hessian, third };
}

function isFiniteColumn(entries: Float64Array): boolean {
  for (let j = 0; j < entries.length; j++) if (!Number.isFinite(entries[j])) return false;
  return true;
}

/** Moves nodes that have rounded onto an end that the support leaves out to the nearest double inside. */
function inside({ law: { support } }: Source, x: Float64Array): Float64Array {
  const [lower, upper] = hullOf(support);
  const gap = (end: number): number => Math.max(0.5 * Number.EPSILON * Math.abs(end), 1e-300);
  const least = support.open[0] && lower > -Infinity ? lower + 2 * gap(lower) : lower;
  const most = support.open[1] && upper < Infinity ? upper - gap(upper) : upper;
  return x.map((value) => Math.max(least, Math.min(value, most)));
}

const derivativesProgram = cached((source: Source) => {
  const { score, hessian } = derivativesOf(source);
  return compile([], { emits: [...score, ...hessian].map(source.onRows) });
});

/** A table with the derivatives that a sample on its nodes will really have, where x has lost digits to rounding. */
export function atRoundedNodes(source: Source, at: readonly number[], table: Table): Table {
  const points = { count: table.weights.length, columns: table.columns };
  const columns = emit(derivativesProgram(source), at.length + table.hessian.length, {
    inputs: [...at, ...at],
    points,
  });
  return { ...table, score: columns.slice(0, at.length), hessian: columns.slice(at.length) };
}

/** Whether doubles can hold the true law, so that it has a rule. */
export const hasRule = (source: Source, truth: readonly number[]): boolean =>
  plainTabulator(source)(truth, { coarse: source.rows !== undefined }) !== undefined;

function plain({ entries: [logTruth], ...rule }: Tabulated): Table {
  return { ...rule, logTruth, logDensity: new Float64Array(logTruth.length), score: [], hessian: [], third: [] };
}

/** A rule for the truth alone. `truth` holds the true parameters, if any. */
export function plainTable(source: Source, truth: readonly number[], coarse = false): Table {
  const found = plainTabulator(source)(truth, { coarse });
  if (!found) throw new AsymbayesError("CONVERGENCE", "No quadrature rule could be found for the true distribution.");
  return plain(found);
}

/** A rule with the model's derivatives at `at`; or `undefined` where their moments up to `reach` are not finite. */
export function tableAt(
  source: Source,
  truth: readonly number[],
  at: readonly number[],
  reach: Reach,
): Table | undefined {
  const d = at.length;
  const values = [...inputsAt(truth, at), reach.power, ...(reach.scales ?? [])];
  const found = fullTabulator(source)(values, reach);
  if (!found?.entries.every(isFiniteColumn)) return undefined;
  const [, logDensity, ...rest] = found.entries;
  const thirdStart = d + (d * (d + 1)) / 2;
  const [score, hessian, third] = [rest.slice(0, d), rest.slice(d, thirdStart), rest.slice(thirdStart)];
  return { ...plain(found), logDensity, score, hessian, third };
}

const ratioTabulator = cached((source: Source) => {
  const { law, x, fitted, logDensityAnywhere } = source;
  // A rule would pass over an infinite term, so it follows the indicator of such terms instead.
  const margin = [add(logDensityAnywhere, Number.MAX_VALUE), ...fitted.requirements].reduce(min);
  const [ratio, lost] = [select(margin, sub(withGaps(law, x), logDensityAnywhere), 0), select(margin, 0, 1)];
  const demand = { guides: [sqrt(add(1, square(ratio))), lost], probes: [ratio, lost] };
  return tabulatorOf(source, demand, [select(margin, logDensityAnywhere, -Infinity)]);
});

/** A rule for the divergence of the model at `at`, with its log-density; or `undefined` where that is infinite. */
export function divergenceTable(source: Source, truth: readonly number[], at: readonly number[]): Table | undefined {
  const found = ratioTabulator(source)(inputsAt(truth, at));
  return found?.entries.every(isFiniteColumn) ? { ...plain(found), logDensity: found.entries[1] } : undefined;
}

/** A rule for the truth that also holds for other functions of `source.x`, with their values at its nodes. */
export type Covering = Table & { readonly functions: readonly Float64Array[] };

/** The coarse and the fine covering; or `undefined` where a function has no finite variance. */
export function coveringsOf(source: Source, truth: readonly number[], given: readonly Node[]): Covering[] | undefined {
  const functions = source.rows ? given.map(onLeaves(source.structure.leaves, source.rows.leaves)) : given;
  const squares = functions.map(square);
  const tabulator = tabulatorOf(source, { guides: squares, probes: [...functions, ...squares] }, functions);
  const coverings = [true, false].flatMap((coarse) => {
    const found = tabulator(truth, { coarse });
    const isFound = found && [found.weights, ...found.columns, ...found.entries].every(isFiniteColumn);
    return isFound ? [{ ...plain(found), functions: found.entries.slice(1) }] : [];
  });
  return coverings.length === 2 ? coverings : undefined;
}

/** The mean of a function of a node's index. */
export function meanOver({ weights }: Pick<Table, "weights">, f: (j: number) => number): number {
  let mean = 0;
  for (let j = 0; j < weights.length; j++) mean += weights[j] * f(j);
  return mean;
}

export const meanOf = ({ weights }: Pick<Table, "weights">, entries: ArrayLike<number>): number =>
  dot(weights, entries);
