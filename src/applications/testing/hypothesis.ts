import { expansion } from "../../asymptotics/expansion.js";
import { AsymbayesError } from "../../errors.js";
import { log } from "../../kernel/math.js";
import type { Points } from "../../kernel/memory.js";
import { emit } from "../../kernel/programs.js";
import { min } from "../../model/graph/algebra.js";
import { input, node } from "../../model/graph/node.js";
import { marginalModel } from "../../model/hyperparameters.js";
import { checkNotIndexed, checkProper, definitionOf, isOneScalar, type Model, structureOf } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { readTheta, type Theta } from "../../model/values.js";
import { later, openProbability, optional } from "../../options.js";
import { readAbstractTruth, type Truth } from "../../truth/truth.js";

export interface HypothesisOptions {
  /** The values that the null gives to some or all parameters. The alternative is the model's prior. */
  readonly null: Theta;
  /** The level. Default 0.05. */
  readonly alpha?: number;
}

export const HYPOTHESIS_CHECKS = { null: later, alpha: optional(openProbability, 0.05) };

/** A simple null within a model. */
export interface Hypothesis {
  readonly model: Model;
  readonly named: Theta;
  /** As `readTheta` gives it. */
  readonly theta: readonly number[];
  /** The null as the law of the data. There is none with covariates, or with very many symbols. */
  readonly truth?: Truth;
}

export function readHypothesis(whole: Model, option: unknown): Hypothesis {
  const model = marginalModel(whole);
  const { structure } = definitionOf(model);
  checkProper(definitionOf(whole));
  if (structure) checkNotIndexed(structure, "No null fixes all of this model");
  const theta = readTheta(model, option, "null");
  const truth = structure && isOneScalar(model) ? readAbstractTruth(model, option, { name: "null" }) : undefined;
  return { model, named: option as Theta, theta, truth };
}

/** With covariates, only the rows can show that the null is out of the likelihood's range. */
export function checkOnRows({ model, theta }: Hypothesis, points: Points): void {
  const { likelihoodAt, observed } = structureOf(model);
  const law = likelihoodAt(theta.map((_, k) => input(k)));
  const program = compile([], { emits: [law.requirements.reduce(min, node(1)), law.logDensity(observed)] });
  const [margins, logDensities] = emit(program, 2, { inputs: theta, points });
  // At a margin of zero it depends: a probability may be 0, and a scale may not.
  if (margins.every((margin, row) => margin > 0 || (margin === 0 && logDensities[row] < Infinity))) return;
  throw new AsymbayesError("OPTION", "At the values in null, an argument of the likelihood is out of its range.");
}

/** The expansion of D_n under the null, as a function of n. It throws `CONDITION` where the theorem does not apply. */
export function expansionUnder({ model, named }: Hypothesis): (n: number) => number {
  const { value } = expansion(model, { truth: named, n: 1 });
  return (n) => value + 0.5 * model.dimension * log(n);
}
