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
import { readSomeValues, readTheta, type Theta } from "../../model/values.js";
import { later, openProbability, optional } from "../../options.js";
import type { CovariatesOption } from "../../truth/rows/process.js";
import { readAbstractTruth, type Truth } from "../../truth/truth.js";
import { isSimple } from "./composite.js";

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
  /** The null as the law of the data. There is none with covariates of no law, or with very many symbols. */
  readonly truth?: Truth;
  /** The option that gives their law. */
  readonly covariates?: CovariatesOption;
}

export function readHypothesis(whole: Model, option: unknown): Hypothesis {
  const model = marginalModel(whole);
  const { structure } = definitionOf(model);
  const theta = readTheta(model, option, "null");
  const truth = structure && isOneScalar(model) ? readAbstractTruth(model, option, { name: "null" }) : undefined;
  return { model, named: option as Theta, theta, truth };
}

/** A null with the law of its data, as a design needs it. */
export function readPlanned(model: Model, option: unknown, given: unknown): Hypothesis {
  if (!isSimple(model, option)) {
    const fixed = readSomeValues(model, option, "null");
    if (marginalModel(model).parameters.every((name) => Object.hasOwn(fixed, name))) checkProper(definitionOf(model));
    checkNotIndexed(structureOf(model), "No null fixes all of this model");
    const cause = "A test of level alpha is designed for a null that gives every parameter a value";
    throw new AsymbayesError(
      "OPTION",
      `${cause}. For any other, use bayesFactorDesign, or sampleSize with a threshold.`,
    );
  }
  const hypothesis = readHypothesis(model, option);
  if (isOneScalar(model)) return hypothesis;
  const covariates = given as CovariatesOption | undefined;
  return { ...hypothesis, covariates, truth: readAbstractTruth(model, option, { name: "null", covariates }) };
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

/** The expansion of D_n. Its dimension leaves out the hyperparameters. */
export interface Expanded {
  readonly dimension: number;
  at(n: number): number;
}

/** It throws `CONDITION` where the theorem does not apply. */
export function expansionUnder({ model, named, covariates }: Omit<Hypothesis, "theta">): Expanded {
  const { value, terms } = expansion(model, { truth: named, covariates, n: 1 });
  const dimension = Math.round((-2 * terms.dimension) / log(2 * Math.PI));
  return { dimension, at: (n) => value + 0.5 * dimension * log(n) };
}
