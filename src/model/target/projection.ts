// Compiles a regression for assembly/projection/, which turns each of its sums over the rows into a polynomial.
import { SummandColumn } from "../../../assembly/projection/layout.js";
import { cached } from "../../cached.js";
import type { PredictorSumRecord, ProjectionRecord } from "../../kernel/jobs.js";
import { add, mul, sum } from "../graph/algebra.js";
import { differentiator } from "../graph/derivative.js";
import {
  column,
  coordinate,
  hasRow,
  hasTheta,
  is,
  make,
  type Node,
  node,
  nodesOf,
  Op,
  readsRows,
} from "../graph/node.js";
import { gatheredParts, type Part, partsOf } from "../graph/predictors.js";
import { rangeOf } from "../graph/range.js";
import { replacing } from "../graph/substitute.js";
import { type LinearForm, linearFormOf, termsOf } from "../graph/terms.js";
import { compile } from "../program/compile.js";
import { isSmooth } from "./features.js";
import type { Problem } from "./problem.js";
import { readsOnly, tiedColumnOf, withTiedSums } from "./tied-sums.js";

/** Pairs of a feature and its coefficient. */
function termsOfPredictor(predictor: Node): [Node, Node][] {
  const { constant, coefficients } = linearFormOf(predictor) as LinearForm;
  return is(constant, 0) ? [...coefficients] : [[node(1), constant], ...coefficients];
}

function compileSum(summand: Node, predictor: Node): PredictorSumRecord {
  const features = termsOfPredictor(predictor).map(([feature]) => feature);
  const parts = nodesOf([summand], (x) => x === predictor || !hasTheta(x)).filter((x) => hasRow(x) && !hasTheta(x));
  const atNode = add(column(SummandColumn.Mean), mul(coordinate(0), column(SummandColumn.Sd)));
  const columns = parts.map((part, k) => [part, column(SummandColumn.Parts + k, rangeOf(part))] as const);
  return {
    features: features.length,
    parts: parts.length,
    columns: compile([], { emits: [...parts, ...features] }),
    summand: compile([], { emits: [replacing(new Map([[predictor, atNode], ...columns]))(summand)] }),
  };
}

/** The sums over the rows that are terms of the log-density become one, so that they can share their predictors. */
function withOneTotal(logDensity: Node, count: Node): Node {
  const terms = [...termsOf(logDensity, (x) => !hasTheta(x))];
  const summand = sum(terms.flatMap(([term, share]) => (term.op === Op.Total ? mul(share, term.args[0]) : [])));
  const others = terms.flatMap(([term, share]) => (term.op === Op.Total ? [] : mul(share, term)));
  return sum(hasRow(summand) ? [make(Op.Total, [summand, count]), ...others] : others);
}

function isPlain({ features, target, marginal }: Problem): boolean {
  const hasOnePeak = !features.hasMixture && !features.isSignSymmetric && !features.periodic;
  const isRegular = isSmooth(features) && !features.hasSupportIndicator && features.axes.length === 0;
  return hasOnePeak && isRegular && target.discrete === 0 && !marginal.error;
}

/** `undefined` unless the posterior is smooth, and each of its sums is made of functions of linear predictors. */
export const projectionOf = cached((problem: Problem): ProjectionRecord | undefined => {
  if (!isPlain(problem)) return undefined;
  const { varying, given, count, target } = problem;
  const onInputs = replacing(given)(varying);
  const isPlainSum = (x: Node): boolean => x.op === Op.Total && !nodesOf(x.args).some(readsRows);
  if (!nodesOf([onInputs]).filter(readsRows).every(isPlainSum)) return undefined;
  const tied = tiedColumnOf([onInputs]);
  const whole = withOneTotal(withTiedSums([onInputs], tied)[0], count);
  const partsByTotal = new Map<Node, Part[]>();
  for (const total of nodesOf([whole]).filter(({ op }) => op === Op.Total)) {
    const parts = partsOf(total.args[0]);
    if (!parts) return undefined;
    partsByTotal.set(total, gatheredParts(parts));
  }
  const all = [...partsByTotal.values()].flat();
  // A sum over the distinct counts is as quick as a polynomial, and exact.
  const isTied = ({ summand }: Part): boolean => tied !== undefined && readsOnly(summand, tied);
  const sums = all.filter((part): part is Required<Part> => part.predictor !== undefined && !isTied(part));
  const totals = all.filter(({ predictor }) => !predictor);
  const leaves = new Map([...sums, ...totals].map((part, k) => [part, coordinate(target.dimension + k)]));
  const termOf = (part: Part): Node => mul(part.multiplier, leaves.get(part) ?? make(Op.Total, [part.summand, count]));
  const byParts = new Map([...partsByTotal].map(([total, parts]) => [total, sum(parts.map(termOf))]));
  const logDensity = replacing(byParts)(whole);
  const slopes = sums.map((part) => differentiator(leaves.get(part) as Node)(logDensity));
  const coefficients = sums.flatMap(({ predictor }) => termsOfPredictor(predictor).map(([, each]) => each));
  return {
    sums: sums.map(({ summand, predictor }) => compileSum(summand, predictor)),
    totals: compile(
      totals.map(({ summand }) => (hasRow(summand) ? make(Op.Total, [summand, count]) : mul(count, summand))),
    ),
    coefficients: compile(coefficients, { batched: true }),
    logDensity: compile(withTiedSums([logDensity, ...slopes], tied), { batched: true }),
  };
});
