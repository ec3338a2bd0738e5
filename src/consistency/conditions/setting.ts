// What the conditions of both papers ask about a model and a truth, worked out once.

import { evaluate } from "../../kernel/programs.js";
import { withGaps } from "../../model/distributions/law.js";
import { square } from "../../model/graph/algebra.js";
import { hasRow, type Node } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import type { Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { Rule } from "../../model/target/expectation.js";
import { namedTheta } from "../../model/values.js";
import type { Information, Singular, Whitening } from "../../truth/information.js";
import { type PriorAt, priorAt } from "../../truth/prior.js";
import { coveringsOf } from "../../truth/table.js";
import { informationOf, isPossible, type Truth, whiteningAt } from "../../truth/truth.js";
import { divergenceAt } from "../divergence.js";
import { naturalParametersOf } from "./proofs.js";
import { refuted, type Verdict, type Witness } from "./verdict.js";

export interface Setting {
  readonly truth: Truth;
  /** In the parameters' leaves, which range over the priors, and in the observed column. */
  readonly logDensity: Node;
  readonly prior: PriorAt;
  readonly information?: Information;
  readonly whitening?: Whitening | Singular;
  /** The natural parameters, for an exponential family with as many statistics as parameters and a regular I and J. */
  readonly natural?: readonly Node[];
  /** Whether the likelihood is one of the named distributions, with a fixed support. */
  readonly isNamed: boolean;
  /** The refutation by a θ next to θ₀ that rules out values which the truth gives, if there is one. */
  readonly escape?: Verdict;
  witness(...thetas: (readonly number[])[]): Witness;
}

/** Small enough to stay clear of whatever θ₀ is not on. */
export const nudge = (value: number): number => 1e-9 * Math.abs(value) || 1e-9;

export const neighboursOf = (theta: readonly number[]): number[][] =>
  theta.flatMap((value, k) => [-1, 1].map((side) => theta.with(k, value + side * nudge(value))));

/** Whether each parameter is within the range of its prior. */
export const isWithin = ({ source }: Truth, theta: readonly number[]): boolean =>
  source.structure.parameters.every(({ leaf }, k) => rangeOf(leaf)[0] <= theta[k] && theta[k] <= rangeOf(leaf)[1]);

export const hasFiniteDivergence = (truth: Truth, theta: readonly number[]): boolean =>
  isPossible(truth, theta) && divergenceAt(truth, theta) < Infinity;

export const isRegular = (whitening?: Whitening | Singular): whitening is Whitening =>
  whitening !== undefined && !("flat" in whitening);

/** Whether a likelihood is a named distribution. Those built from others, `density`, and laws of rows are not. */
export const hasName = ({ source }: Truth): boolean =>
  !source.rows && !["mix", "truncate", "density"].includes(source.structure.likelihood.family);

/** Whether an expression in the observed column has a finite mean square under the truth. */
export function hasMeanSquare({ source, values }: Truth, f: Node | null): boolean {
  if (!f || !hasRow(f)) return f !== null;
  if (source.rows) return coveringsOf(source, values, [f]) !== undefined;
  const { law, x, structure } = source;
  const size = square(substitution(new Map([[structure.observed, x]]))(f));
  const mean = new Rule(x, law.support, withGaps(law, x), [size]).mean(size);
  return Number.isFinite(evaluate(compile([mean]), { inputs: values })[0]);
}

export function settingOf(model: Model, truth: Truth): Setting {
  const { source, theta } = truth;
  const { structure } = source;
  const logDensity = structure.likelihood.logDensity(structure.observed);
  const witness = (...thetas: (readonly number[])[]): Witness => ({
    thetas: thetas.map((each) => namedTheta(model, each)),
  });
  const information = source.jumps ? undefined : informationOf(truth);
  const whitening = information?.I && whiteningAt(truth, theta, information);
  const natural = isRegular(whitening) ? naturalParametersOf(logDensity) : undefined;

  const isOutOfReach = (near: number[]): boolean =>
    isWithin(truth, near) && isPossible(truth, near) && divergenceAt(truth, near) === Infinity;
  const short = source.jumps ? neighboursOf(theta).find(isOutOfReach) : undefined;
  const cause = "The support moves with θ: next to θ₀ lies a θ that rules out values which the truth gives.";
  return {
    truth,
    logDensity,
    prior: priorAt(structure, theta),
    information,
    whitening,
    natural: natural?.length === theta.length ? natural : undefined,
    isNamed: hasName(truth) && !source.jumps,
    escape: short && refuted(cause, { divergence: Infinity }, witness(theta, short)),
    witness,
  };
}
