// A parameter that the likelihood does not use is a hyperparameter. The theorems are about the others, θ, under the
// marginal prior w(θ) = ∫ w(θ, h) dh. So theory sees a structure whose parameters are θ, and whose integrals run over
// the hyperparameters too.
import { cached } from "../cached.js";
import { constraintsOf, type Law, mapped } from "./distributions/law.js";
import { coordinate, LINE, type Node, nodesOf } from "./graph/node.js";
import { isNonNegative } from "./graph/range.js";
import { substitution } from "./graph/substitute.js";
import { definitionOf, type Model, modelWith } from "./model.js";
import type { Parameter, Structure } from "./structure.js";
import { isVector } from "./values.js";

/** Every node that a law reads at x. */
export const nodesUnder = (law: Law, x: Node): Node[] => nodesOf([law.logDensity(x), ...constraintsOf(law, x)]);

/** The parameters of the likelihood. */
export const usedParametersOf = cached(({ likelihood, observed, parameters }: Structure): Parameter[] => {
  const used = new Set(nodesUnder(likelihood, observed));
  return parameters.filter(({ leaf }) => used.has(leaf));
});

/** Those of the others that shape w: their priors may rule out values, or other priors that count use them. */
function shapingOf(parameters: readonly Parameter[], used: readonly Parameter[]): Parameter[] {
  const counted = new Set([...used, ...parameters.filter(({ prior }) => !prior.requirements.every(isNonNegative))]);
  for (const { prior, leaf } of counted) {
    const parents = nodesUnder(prior, leaf);
    for (const parameter of parameters) if (parents.includes(parameter.leaf)) counted.add(parameter);
  }
  return parameters.filter((parameter) => counted.has(parameter) && !used.includes(parameter));
}

function marginalStructure(whole: Structure): Structure {
  const used = usedParametersOf(whole);
  const kept = [...used, ...shapingOf(whole.parameters, used)];
  const leaves = new Map(kept.map(({ leaf }, place) => [leaf, coordinate(place, leaf.range ?? LINE)]));
  const rewrite = substitution(leaves);
  const moved = kept.map(({ name, leaf, prior }) => ({ name, leaf: rewrite(leaf), prior: mapped(prior, rewrite) }));
  const parameters = moved.slice(0, used.length);
  // What stands for the others cancels out of the likelihood.
  const inWhole = (theta: readonly Node[]): Node[] =>
    whole.parameters.map((parameter) => theta[used.indexOf(parameter)] ?? parameter.leaf);
  const likelihoodAt = (theta: readonly Node[]): Law => whole.likelihoodAt(inWhole(theta));
  const usesOnlyTheta = (value: Node): boolean =>
    whole.parameters.every((parameter) => used.includes(parameter) || !nodesOf([value]).includes(parameter.leaf));
  return {
    ...whole,
    parameters,
    hyperparameters: moved.slice(used.length),
    derived: whole.derived.flatMap(({ name, value }) => (usesOnlyTheta(value) ? { name, value: rewrite(value) } : [])),
    likelihood: likelihoodAt(parameters.map(({ leaf }) => leaf)),
    likelihoodAt,
    observedAt: (theta) => whole.observedAt(inWhole(theta)),
  };
}

const marginalOf = cached((model: Model): Model => {
  const definition = definitionOf(model);
  const { structure: whole } = definition;
  if (!whole || whole.indexed.length > 0 || usedParametersOf(whole).length === whole.parameters.length) return model;
  const structure = marginalStructure(whole);
  const isKept = (name: string): boolean =>
    isVector(model, name) || structure.parameters.some((parameter) => parameter.name === name);
  const derived = structure.derived.map(({ name }) => name);
  return modelWith(
    { ...model, parameters: model.parameters.filter(isKept), derived, dimension: structure.parameters.length },
    { ...definition, order: definition.order.filter(isKept), structure, whole: model },
  );
});

/** The model as the theorems see it: with the parameters of the likelihood alone. Without others it is the same object. */
export function marginalModel(model: Model): Model {
  return definitionOf(model) && marginalOf(model);
}
