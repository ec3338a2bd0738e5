// Right-censored times have no law to take I under, as nothing says how the censoring arose. But their likelihood is a
// true one, so the mean square of the rows' scores at the null estimates I, and Laplace's expansion holds with it.
import type { Observations } from "../../inference/data.js";
import { log } from "../../kernel/math.js";
import { emit } from "../../kernel/programs.js";
import { differentiator } from "../../model/graph/derivative.js";
import { hasRow, input } from "../../model/graph/node.js";
import { marginalModel } from "../../model/hyperparameters.js";
import { definitionOf, type Model, structureOf } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { readTheta, type Theta } from "../../model/values.js";
import { symmetric, whiten } from "../../truth/information.js";
import { priorAt } from "../../truth/prior.js";
import { movingBreaksOf } from "../../truth/source.js";
import { dot } from "../../truth/vectors.js";

/** The mean of log m₀/m under the null, and the degrees of freedom of its χ². */
export interface Limit {
  readonly divergence: number;
  readonly degrees: number;
}

/** Whether a model's information must come from its data. A `loglik` need not be a likelihood, and is left out. */
export function needsObservedInformation(model: Model): boolean {
  const { lacksLaw, measure } = definitionOf(model).structure?.likelihood ?? {};
  return Boolean(lacksLaw && measure);
}

/** The expansion of D_n at θ with the rows' information, or null where the model is not regular there. */
export function observedLimit(whole: Model, named: Theta, { n, points }: Observations): Limit | null {
  const model = marginalModel(whole);
  const structure = structureOf(model);
  const theta = readTheta(model, named, "null");
  const at = theta.map((_, k) => input(k));
  const logDensity = structure.likelihoodAt(at).logDensity(structure.observed);
  const prior = priorAt(structure, theta);
  if (movingBreaksOf(logDensity, hasRow, at).jumps || prior.standings.some((each) => each !== "positive")) return null;
  const program = compile([], { emits: at.map((each) => differentiator(each)(logDensity)) });
  const scores = emit(program, at.length, { inputs: theta, points }).map((column) =>
    column.map((score, row) => score * Math.sqrt(points.weights?.[row] ?? 1)),
  );
  const whitening = whiten(symmetric(at.length, (i, j) => dot(scores[i], scores[j]) / n));
  if ("flat" in whitening) return null;
  const logVolume = at.length * log(n / (2 * Math.PI * Math.E)) + whitening.logDeterminant;
  return { divergence: 0.5 * logVolume - prior.logDensity, degrees: at.length };
}
