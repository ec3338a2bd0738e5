import { AsymbayesError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { show } from "../options.js";
import { parseModel } from "./notation/parser.js";
import { type Definition, define, type Structure } from "./structure.js";

/** A likelihood and its priors. It is immutable, and keeps what has been compiled for it. */
export interface Model {
  /** The text that it was made from. */
  readonly text: string;
  /** The parameters' names, in the order of their priors. */
  readonly parameters: readonly string[];
  /** The number of free scalars. A Dirichlet prior on k symbols counts k − 1. */
  readonly dimension: number;
  /** The name of the observed variable. */
  readonly observed: string;
  /** The names in the likelihood that have no prior, each a column of the data. */
  readonly covariates: readonly string[];
}

const definitions = new WeakMap<Model, Definition>();

/**
 * Reads a model from its text.
 *
 * @example model("x ~ cauchy(mu, sigma); mu ~ normal(0, 10); sigma ~ lognormal(0, 1)")
 */
export function model(text: string): Model {
  const statements = parseModel(text);
  const definition = define(statements);
  const [observed, ...covariates] = definition.columns;
  const parameters = statements.slice(1).map(({ variable }) => variable.name);
  const built = Object.freeze({
    text,
    parameters: Object.freeze(parameters),
    dimension: parameters.length + (definition.simplex ? definition.simplex.size - 2 : 0),
    observed,
    covariates: Object.freeze(covariates),
  });
  definitions.set(built, definition);
  return built;
}

export const isModel = (value: unknown): value is Model => definitions.has(value as Model);

export function definitionOf(given: Model): Definition {
  const definition = definitions.get(given);
  if (!definition) throw new AsymbayesError("MODEL", `Expected the result of model(text); got ${show(given)}.`);
  return definition;
}

export function structureOf(given: Model): Structure {
  const { structure } = definitionOf(given);
  if (structure) return structure;
  throw new AsymbayesError(
    "LIMIT",
    `This analysis takes a categorical model of at most ${LIMITS.dimension + 1} symbols.`,
  );
}
