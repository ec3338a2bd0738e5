import { AsymbayesError, type ErrorCode } from "../errors.js";
import { LIMITS } from "../limits.js";
import { show } from "../options.js";
import { define } from "./binder.js";
import { componentsOf } from "./distributions/law.js";
import { parseModel } from "./notation/parser.js";
import type { Statement } from "./notation/syntax.js";
import { rolesOf, withValues } from "./statements.js";
import type { Definition, Structure } from "./structure.js";

/** A likelihood and its priors. It is immutable, and keeps what has been compiled for it. */
export interface Model {
  /** The text that it was made from, with the values that were set. */
  readonly text: string;
  /** The names of the parameters that have no index, in the order of their priors. */
  readonly parameters: readonly string[];
  /** The parameters that have a value for each level of an index, as they are written: `u[group]`. */
  readonly indexed: readonly string[];
  /** The names of the definitions that use parameters and no data. */
  readonly derived: readonly string[];
  /** The number of free scalars, without the indexed ones. A Dirichlet prior on k symbols counts k − 1. */
  readonly dimension: number;
  /** The name of the first observed variable. */
  readonly observed: string;
  /** The columns that the model uses and does not observe. */
  readonly covariates: readonly string[];
  /** All the columns that it needs: the observed ones, then the covariates. */
  readonly columns: readonly string[];
  /** Those of them that may hold text, since they only serve as an index or are compared with text. */
  readonly textColumns: readonly string[];
}

const definitions = new WeakMap<Model, Definition>();

/**
 * Reads a model from its text. `values` replace those of its definitions.
 *
 * @example model("x ~ cauchy(mu, sigma); mu ~ normal(0, 10); sigma ~ lognormal(0, 1)")
 */
export function model(text: string, values: Readonly<Record<string, number>> | undefined): Model;
export function model(text: string): Model;
export function model(written: string, values?: Readonly<Record<string, number>>): Model {
  try {
    // As the callback of `map`, it is given an index.
    const text = values === undefined || typeof values === "number" ? written : withValues(written, values);
    return modelFrom(parseModel(text), text);
  } catch (error) {
    // The fault is in the caller's text, and the ten frames of a trace would end before they reach the caller.
    if (error instanceof AsymbayesError) Error.captureStackTrace?.(error);
    throw error;
  }
}

/** A model of statements that have been read from `text`, and perhaps rewritten. */
export function modelFrom(statements: readonly Statement[], text: string): Model {
  const roles = rolesOf(statements);
  const definition = define(roles);
  const { sources, structure, simplex } = definition;
  const columns = [...new Set(sources.flatMap(({ name }) => name ?? []))];
  const isText = (column: string): boolean =>
    sources.every(({ name, isIndex, equals }) => name !== column || isIndex || equals !== undefined);
  const built = {
    text,
    parameters: Object.freeze(roles.priors.map(({ name }) => name.name)),
    indexed: Object.freeze(roles.indexed.map(({ name }) => name.name)),
    derived: Object.freeze(structure?.derived.map(({ name }) => name) ?? []),
    dimension: roles.priors.length + (simplex ? simplex.size - 2 : 0),
    observed: columns[0],
    covariates: Object.freeze(columns.slice(roles.observed.length)),
    columns: Object.freeze(columns),
    textColumns: Object.freeze(columns.filter(isText)),
  };
  return modelWith(built, definition);
}

/** Makes these fields a model. */
export function modelWith(fields: Model, definition: Definition): Model {
  definitions.set(Object.freeze(fields), definition);
  return fields;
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

/** The improper priors of a model, as "mu ~ flat()", in a fixed order. */
export function improperPriorsOf({ structure }: Pick<Definition, "structure">): string[] {
  const { parameters = [], hyperparameters = [], indexed = [] } = structure ?? {};
  const improper = [...parameters, ...hyperparameters, ...indexed].filter(({ prior }) => prior.isImproper);
  return improper.map(({ name, prior }) => `${name} ~ ${prior.family}()`).sort();
}

/** Refuses a model whose Bayes mixture does not exist. */
export function checkProper(given: Pick<Definition, "structure">, code: ErrorCode = "CONDITION"): void {
  const [prior] = improperPriorsOf(given);
  if (prior === undefined) return;
  const uses = "posterior takes it, and so does compare where all models share it";
  throw new AsymbayesError(code, `The prior ${prior} is improper, so the model has no evidence. ${uses}.`);
}

/** Refuses a model whose θ is more than its scalar parameters. `consequence` says what cannot be done. */
export function checkNotIndexed({ indexed }: Pick<Structure, "indexed">, consequence: string): void {
  if (indexed.length === 0) return;
  throw new AsymbayesError("CONDITION", `${consequence}: ${indexed[0].name} has a value for each level of its index.`);
}

/** Whether some values of the data stand for a tail of a law. */
export const isCensored = ({ likelihood }: Structure): boolean =>
  likelihood.measure !== undefined || componentsOf(likelihood).some(({ law }) => law.family === "censor");

/** Whether a row is one number with a plain law, as the theorems on a truth need it. */
export function isOneScalar(given: Model): boolean {
  const { columns, structure } = definitionOf(given);
  return columns.length === 1 && !(structure && isCensored(structure));
}
