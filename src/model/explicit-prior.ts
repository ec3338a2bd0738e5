// Results about all θ at once need w as an expression in θ alone, or at least its range.
import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { normalDraw } from "./distributions/draws.js";
import { hasAtoms, type Law } from "./distributions/law.js";
import { log1pSquare, neg, sum } from "./graph/algebra.js";
import { dependenceOnAny, type Node, node } from "./graph/node.js";
import { substitution } from "./graph/substitute.js";
import { marginalModel } from "./hyperparameters.js";
import { definitionOf, type Model, modelWith } from "./model.js";
import type { Parameter, Structure } from "./structure.js";
import { hullOf, interval } from "./support.js";
import { integrateOut } from "./target/expectation.js";
import { transformOf } from "./target/transform.js";

export interface Explicit {
  /** The likelihood's parameters, under priors that use no others and have the range of w. */
  readonly model: Model;
  /** Whether their joint density is w itself. Their draws may follow another law. */
  readonly isMarginal: boolean;
}

/** One rule gives the density of some parameters, if it is over one hyperparameter whose density has no break. */
function logDensityOf(dependent: readonly Parameter[], hyperparameters: readonly Parameter[]): Node | undefined {
  const all = [...dependent, ...hyperparameters];
  const [{ leaf, prior }, ...others] = hyperparameters;
  const isPlain = ({ prior: { components, admits } }: Parameter): boolean => !components && !admits;
  if (others.length > 0 || !all.every(isPlain)) return undefined;
  return integrateOut(leaf, prior.support, sum(all.map((each) => each.prior.logDensity(each.leaf)))).logIntegral;
}

function explicitPriors({ parameters, hyperparameters = [] }: Structure): [Parameter[], isMarginal: boolean] {
  const usesThem = dependenceOnAny(hyperparameters.map(({ leaf }) => leaf));
  const dependent = parameters.filter(({ leaf, prior }) =>
    [prior.logDensity(leaf), prior.support.lower, prior.support.upper].some(usesThem),
  );
  const moving = dependent.filter(({ prior: { support } }) => usesThem(support.lower) || usesThem(support.upper));
  if (moving.length > 1) {
    const cause = `The ranges of ${moving[0].name} and ${moving[1].name} both move with hyperparameters`;
    throw new AsymbayesError("CONDITION", `${cause}, so the range of θ is not known. Give them fixed ends.`);
  }
  const joint = dependent.length > 0 && moving.length === 0 ? logDensityOf(dependent, hyperparameters) : undefined;
  const explicit = (parameter: Parameter): Law => {
    const { leaf, prior } = parameter;
    const ends = moving.includes(parameter) ? interval(...hullOf(prior.support)) : prior.support;
    const support = { ...ends, discrete: hasAtoms(prior), values: undefined };
    const { coordinate, value } = transformOf({ ...ends, discrete: false }, -1);
    // The last of them carries the density of all.
    const own = joint && (parameter === dependent.at(-1) ? joint : node(0));
    return {
      family: "density",
      args: [],
      support,
      requirements: [],
      logDensity: (x) => (own ? substitution(new Map([[leaf, x]]))(own) : neg(log1pSquare(x))),
      draw: () => substitution(new Map([[coordinate, normalDraw()]]))(value),
    };
  };
  return [
    parameters.map((each) => (dependent.includes(each) ? { ...each, prior: explicit(each) } : each)),
    joint !== undefined || hyperparameters.length === 0,
  ];
}

const explicitOf = cached((marginal: Model): Explicit => {
  const { structure, ...definition } = definitionOf(marginal);
  if (!structure?.hyperparameters?.length) return { model: marginal, isMarginal: true };
  const [parameters, isMarginal] = explicitPriors(structure);
  const explicit = { ...definition, structure: { ...structure, parameters, hyperparameters: [] } };
  return { model: modelWith({ ...marginal }, explicit), isMarginal };
});

/** A model with no hyperparameter left, even in its integrals. One that had none is the same object. */
export const withExplicitPrior = (model: Model): Explicit => explicitOf(marginalModel(model));
