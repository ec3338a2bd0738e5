// Quadrature rules for the truth, with the model's derivatives at their nodes: E f(X) ≈ Σⱼ wⱼ f(xⱼ). They are adaptive
// Gauss–Kronrod rules (Piessens and others 1983, QUADPACK). The panels are fitted to the true density times a guide,
// which is a function that grows as the score and the Hessian do. So the rule is also right for their moments, and it
// shows where those are infinite.

import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import type { LawRecord, ProgramRecord } from "../kernel/jobs.js";
import { emit, ruleOf } from "../kernel/programs.js";
import { logDensityAnywhere, withGaps } from "../model/distributions/law.js";
import { expm1, log1p, mul, neg, select, square, sum } from "../model/graph/algebra.js";
import { input, type Node, nodesOf, Op } from "../model/graph/node.js";
import { compile } from "../model/program/compile.js";
import { hullOf } from "../model/support.js";
import { Rule } from "../model/target/expectation.js";
import { derivativesOf, inputsAt, type Source } from "./source.js";
import { dot } from "./vectors.js";

/** A rule for the truth, column by column. */
export interface Table {
  readonly weights: Float64Array;
  readonly x: Float64Array;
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
}

interface Tabulator {
  /** Which of the inputs the rule takes. */
  readonly inputs: readonly number[];
  readonly fine: LawRecord;
  readonly coarse: LawRecord;
  readonly columns: ProgramRecord;
  readonly width: number;
}

function tabulatorOf({ law, x }: Source, guides: readonly Node[], columns: readonly Node[]): Tabulator {
  const logTruth = withGaps(law, x);
  const all = [x, logTruth, ...columns];
  const rule = new Rule(x, law.support, logTruth, [
    ...guides,
    ...nodesOf(columns).filter((each) => each.op === Op.Input),
  ]);
  return {
    inputs: rule.leaves.map(({ value }) => value),
    fine: rule.compileLaw([0]),
    coarse: rule.compileLaw([0], { tolerance: 2e-6, coarse: true }),
    columns: rule.tabulator(all),
    width: 1 + all.length,
  };
}

const plainTabulator = cached((source: Source) => tabulatorOf(source, [], []));

/** After the source's inputs come the guide's power and scales. */
const fullTabulator = cached((source: Source) => {
  const { score, hessian, third } = derivativesOf(source);
  const [power, ...scales] = [0, ...score, ...hessian].map((_, k) => input(2 * score.length + k, [0, Infinity]));
  // An entry that has no scale may overflow at a cusp, and must not spoil the guide there.
  const size = sum([...score, ...hessian].map((entry, k) => select(neg(scales[k]), 0, mul(scales[k], square(entry)))));
  const logDensity = source.jumps ? logDensityAnywhere(source.fitted, source.x) : source.logDensity;
  return tabulatorOf(source, [expm1(mul(power, log1p(size)))], [logDensity, ...score, ...hessian, ...third]);
});

/** The nodes with some weight, and the columns there; or `undefined` where the guided integral is not finite or hides the law. */
function run(tabulator: Tabulator, values: readonly number[], coarse = false): Float64Array[] | undefined {
  const inputs = tabulator.inputs.map((index) => values[index] ?? 0);
  const { rule, result } = ruleOf(coarse ? tabulator.coarse : tabulator.fine, inputs);
  // The result is the log of the law's mass. A guide that is huge in a rare part of it can make the rule miss the rest.
  if (rule.count === 0 || !(Math.abs(result) < (coarse ? 1e-3 : 1e-6))) return undefined;
  const [guide, ...columns] = emit(tabulator.columns, tabulator.width, { inputs, points: rule });
  const least = coarse ? 1e-13 : 1e-22;
  const weights = rule.weights.map((weight, j) => weight / guide[j]);
  const mass = weights.reduce((a, b) => a + b);
  const kept = weights.map((weight, j) => (rule.weights[j] > least || weight > least * mass ? weight / mass : 0));
  return [kept, ...columns].map(whereWeighted(kept));
}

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
export function reweighted({ x, logTruth, logDensity, score, hessian, third }: Table, weights: number[]): Table {
  const only = whereWeighted(weights);
  const columns = { score: score.map(only), hessian: hessian.map(only), third: third.map(only) };
  return { weights: only(weights), x: only(x), logTruth: only(logTruth), logDensity: only(logDensity), ...columns };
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
  const points = { count: table.x.length, columns: [table.x] };
  const columns = emit(derivativesProgram(source), at.length + table.hessian.length, {
    inputs: [...at, ...at],
    points,
  });
  return { ...table, score: columns.slice(0, at.length), hessian: columns.slice(at.length) };
}

/** Whether doubles can hold the true law, so that it has a rule. */
export const hasRule = (source: Source, truth: readonly number[]): boolean =>
  run(plainTabulator(source), truth) !== undefined;

function plain(source: Source, [weights, x, logTruth]: readonly Float64Array[]): Table {
  const logDensity = new Float64Array(x.length);
  return { weights, x: inside(source, x), logTruth, logDensity, score: [], hessian: [], third: [] };
}

/** A rule for the truth alone. `truth` holds the true parameters, if any. */
export function plainTable(source: Source, truth: readonly number[], coarse = false): Table {
  const columns = run(plainTabulator(source), truth, coarse);
  if (!columns) throw new AsymbayesError("CONVERGENCE", "No quadrature rule could be found for the true distribution.");
  return plain(source, columns);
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
  const columns = run(fullTabulator(source), values, reach.coarse);
  if (!columns?.slice(2).every(isFiniteColumn)) return undefined;
  const [weights, x, logTruth, logDensity, ...rest] = columns;
  const thirdStart = d + (d * (d + 1)) / 2;
  const [score, hessian, third] = [rest.slice(0, d), rest.slice(d, thirdStart), rest.slice(thirdStart)];
  return { weights, x: inside(source, x), logTruth, logDensity, score, hessian, third };
}

/** A rule for the truth that also holds for other functions of `source.x`, with their values at its nodes. */
export type Covering = Table & { readonly functions: readonly Float64Array[] };

/** The coarse and the fine covering; or `undefined` where a function has no finite variance. */
export function coveringsOf(
  source: Source,
  truth: readonly number[],
  functions: readonly Node[],
): Covering[] | undefined {
  const tabulator = tabulatorOf(source, functions.map(square), functions);
  const coverings = [true, false].flatMap((coarse) => {
    const columns = run(tabulator, truth, coarse);
    return columns?.every(isFiniteColumn) ? [{ ...plain(source, columns), functions: columns.slice(3) }] : [];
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
