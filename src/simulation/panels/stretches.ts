// Adaptive rules for the truth between any two values of x, with the model's scores at their nodes.
import { cached } from "../../cached.js";
import { exp } from "../../kernel/math.js";
import { emit, evaluate, ruleOf } from "../../kernel/programs.js";
import { withGaps } from "../../model/distributions/law.js";
import { square } from "../../model/graph/algebra.js";
import { input } from "../../model/graph/node.js";
import { compile } from "../../model/program/compile.js";
import { interval } from "../../model/support.js";
import { Rule } from "../../model/target/expectation.js";
import type { LineRule } from "../../truth/rows/gauss.js";
import { derivativesOf, inputsAt, type Source } from "../../truth/source.js";
import type { Table } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";

/** After the source's inputs come the two ends. With `isGuided`, the rule also holds for the squares of the scores. */
const tabulatorOf = cached((source: Source, hasLower: boolean, hasUpper: boolean, isGuided: boolean) => {
  const { law, x, at } = source;
  const ends = interval(hasLower ? input(2 * at.length) : -Infinity, hasUpper ? input(2 * at.length + 1) : Infinity);
  const rule = new Rule(x, ends, withGaps(law, x), isGuided ? derivativesOf(source).score.map(square) : []);
  return { leaves: rule.leaves, law: rule.compileLaw([0]), program: rule.tabulator([x]) };
});

/** Its weights add up to the probability of the stretch. They are not finite where a score has no variance in it. */
export function ruleBetween(truth: Truth, lower: number, upper: number, isGuided: boolean): LineRule {
  const { leaves, law, program } = tabulatorOf(truth.source, lower > -Infinity, upper < Infinity, isGuided);
  const given = [...inputsAt(truth.values, truth.theta), lower, upper];
  const inputs = leaves.map(({ value }) => given[value]);
  const { rule: points, result } = ruleOf(law, inputs);
  if (points.count === 0) return { values: new Float64Array(), weights: new Float64Array() };
  const [guide, values] = emit(program, 2, { inputs, points });
  const plain = points.weights.map((weight, j) => weight / guide[j]);
  const unit = exp(result) / plain.reduce((a, b) => a + b);
  const isKept = (_: number, j: number): boolean => !(points.weights[j] < 1e-22 && plain[j] < 1e-22);
  return { values: values.filter(isKept), weights: plain.filter(isKept).map((weight) => weight * unit) };
}

const endsProgram = cached(({ law: { support } }: Source) => compile([support.lower, support.upper]));

/** The stretches of the truth's support between some values of x, in order. */
export function stretchesOf({ source, values }: Truth, cuts: readonly number[]): [number, number][] {
  const [lower, upper] = evaluate(endsProgram(source), { inputs: values });
  const edges = [lower, ...new Set(cuts.filter((cut) => cut > lower && cut < upper).sort((a, b) => a - b)), upper];
  return edges.slice(1).map((edge, k) => [edges[k], edge]);
}

const entriesProgram = cached((source: Source) => {
  const { law, x, logDensity, onRows } = source;
  return compile([], { emits: [withGaps(law, x), logDensity, ...derivativesOf(source).score].map(onRows) });
});

/** Some rules as one table, with its nodes in order. Its scores are derivatives at a fixed x, which no jump shows in. */
export function tableOf({ source, values, theta }: Truth, rules: readonly LineRule[]): Table {
  const nodes = rules
    .flatMap((rule) => Array.from(rule.values, (x, j) => ({ x, weight: rule.weights[j] })))
    .filter(({ weight }) => weight !== 0)
    .sort((a, b) => a.x - b.x);
  const columns = [Float64Array.from(nodes, ({ x }) => x)];
  const [logTruth, logDensity, ...score] = emit(entriesProgram(source), 2 + theta.length, {
    inputs: inputsAt(values, theta),
    points: { count: nodes.length, columns },
  });
  const weights = Float64Array.from(nodes, ({ weight }) => weight);
  return { weights, columns, logTruth, logDensity, score, hessian: [], third: [] };
}
