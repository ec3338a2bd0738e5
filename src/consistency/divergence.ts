// The Kullback–Leibler divergence, with the truth first: Fu and Kass's K of (1.3).

import { cached } from "../cached.js";
import { AsymbayesError, attempt } from "../errors.js";
import { exp } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import { type Law, withGaps } from "../model/distributions/law.js";
import { variableOn } from "../model/distributions/normalised.js";
import { add, min, neg, select, sqrt, square, sub } from "../model/graph/algebra.js";
import { is, make, type Node, node, Op, same } from "../model/graph/node.js";
import { marginalModel } from "../model/hyperparameters.js";
import { type Model, structureOf } from "../model/model.js";
import { compile } from "../model/program/compile.js";
import { Rule } from "../model/target/expectation.js";
import type { Theta } from "../model/values.js";
import { badOption, isRecord, later, readOptions } from "../options.js";
import { inputsAt, NoDensity, type Source } from "../truth/source.js";
import { divergenceTable, hasRule, meanOver } from "../truth/table.js";
import {
  checkHasLaw,
  readAbstractTruth,
  readValues,
  TRUTH_CHECKS,
  type Truth,
  type TruthOptions,
  type TruthSettings,
  writtenSource,
} from "../truth/truth.js";

/** Expressions that are not negative where the fitted law's support holds the truth's. Elsewhere K is infinite. */
export function coverage({ support: truth }: Law, { support: fitted }: Law): Node[] {
  const below = is(fitted.lower, -Infinity) || same(truth.lower, fitted.lower) ? [] : [sub(truth.lower, fitted.lower)];
  const above = is(fitted.upper, Infinity) || same(truth.upper, fitted.upper) ? [] : [sub(fitted.upper, truth.upper)];
  const isShort = (is(truth.lower, -Infinity) && below.length > 0) || (is(truth.upper, Infinity) && above.length > 0);
  return isShort ? [node(-1)] : [...below, ...above];
}

/**
 * K where `coverage` holds, and the log of the truth's mass under its rule. That rule is made anew for each θ, and follows
 * the size of the log ratio.
 */
export function divergenceNodes(truth: Law, fitted: Law): [K: Node, logMass: Node] {
  const x = variableOn(truth.support);
  const [logTruth, logFitted] = [withGaps(truth, x), withGaps(fitted, x)];
  // A rule would pass over an infinite term, so the probability of such terms is summed by itself.
  const isPossible = fitted.admits || fitted.support.discrete ? add(logFitted, Number.MAX_VALUE) : node(0);
  const logRatio = select(isPossible, sub(logTruth, logFitted), 0);
  const lost = select(isPossible, 0, 1);
  const rule = new Rule(x, truth.support, logTruth, [sqrt(add(1, square(logRatio))), lost]);
  const K = is(lost, 0) ? rule.mean(logRatio) : select(neg(rule.mean(lost)), rule.mean(logRatio), Infinity);
  return [K, make(Op.Call, rule.leaves, 0, rule)];
}

const programFor = cached(({ law, fitted }: Source) =>
  compile([coverage(law, fitted).reduce(min, node(0)), ...divergenceNodes(law, fitted)]),
);

/**
 * The source of a misspecified model, without the θ closest to its truth; or null where no θ covers the truth's values.
 */
function sourceOrNull(model: Model, text: string, settings: TruthSettings): Source | null {
  const source = attempt(() => writtenSource(model, text, settings, true), "CONDITION");
  if (!(source instanceof AsymbayesError)) return source;
  if (source instanceof NoDensity) return null;
  throw source;
}

function divergenceOnRows(source: Source, values: readonly number[], theta: readonly number[]): number {
  const table = divergenceTable(source, values, theta);
  if (!table) return hasRule(source, values) ? Infinity : NaN;
  return Math.max(
    meanOver(table, (j) => table.logTruth[j] - table.logDensity[j]),
    0,
  );
}

/** It is NaN where no rule is found, as where θ leaves a `density` with no normalising constant. */
export function divergenceAt({ source, values }: Pick<Truth, "source" | "values">, theta: readonly number[]): number {
  if (source.rows) return divergenceOnRows(source, values, theta);
  const [margin, mean, logMass] = evaluate(programFor(source), { inputs: inputsAt(values, theta) });
  if (margin < 0) return Infinity;
  // A truth whose own mass lies beyond the doubles looks like one whose tails are too heavy for θ.
  if (mean === Infinity) return hasRule(source, values) ? mean : NaN;
  // Where a far tail makes K huge, the rule neglects the bulk, and the mean has been divided by too small a mass.
  return Math.max(mean * exp(logMass), 0);
}

export interface DivergenceOptions<At> extends TruthOptions {
  /** One θ, or an array of them. The priors play no part. */
  readonly at: At;
}

/**
 * K(truth, θ) = E log p(X)/p(X|θ), in nats, to about 1e-11 of 1 + K. It is `Infinity` where θ rules out values
 * that the truth gives, or where the truth's tails are too heavy for it.
 *
 * @example divergence(m, { truth: { rate: 1 }, at: { rate: 2 } })
 */
export function divergence(model: Model, options: DivergenceOptions<Theta>): number;
export function divergence(model: Model, options: DivergenceOptions<readonly Theta[]>): Float64Array;
export function divergence(whole: Model, options: DivergenceOptions<unknown>): number | Float64Array {
  const model = marginalModel(whole);
  const { truth, at, ...settings } = readOptions(options, { ...TRUTH_CHECKS, at: later });
  checkHasLaw({ structure: structureOf(model) }, "There can be no truth here");
  const thetas = Array.from(Array.isArray(at) ? at : [at], (theta, index) => {
    const label = Array.isArray(at) ? `at[${index}]` : "at";
    if (!isRecord(theta)) throw badOption(label, "an object of parameter values", theta);
    return readValues(model, theta, label).theta;
  });
  const { source, values } =
    typeof truth === "string"
      ? { source: sourceOrNull(model, truth, settings), values: [] }
      : readAbstractTruth(model, truth, settings);
  const results = Float64Array.from(thetas, (theta) => (source ? divergenceAt({ source, values }, theta) : Infinity));
  if (results.some(Number.isNaN)) throw noRule();
  return Array.isArray(at) ? results : results[0];
}

export function noRule(): AsymbayesError {
  const message =
    "The divergence could not be integrated, as doubles are too coarse or too small for the true distribution.";
  return new AsymbayesError("CONVERGENCE", `${message} Move it nearer to 0, or to a scale nearer to 1.`);
}
