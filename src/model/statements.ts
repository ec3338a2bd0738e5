// Gives each name of a model its role: observed, a parameter, or defined.

import { AsymbayesError } from "../errors.js";
import { checkLimit, LIMITS } from "../limits.js";
import { badOption, finiteNumber, isRecord } from "../options.js";
import { suggestion } from "../spelling.js";
import { CONSTANTS } from "./notation/expression.js";
import { parseModel } from "./notation/parser.js";
import { modelError, type Name, type Statement, type Syntax } from "./notation/syntax.js";

/** One name of a `~` statement. A vector's statement has several. */
export interface Variable {
  readonly name: Name;
  readonly distribution: Syntax;
  /** All the names of its statement. */
  readonly vector: readonly Name[];
}

export interface Roles {
  readonly observed: readonly Variable[];
  readonly priors: readonly Variable[];
  readonly indexed: readonly Variable[];
  /** The names of both kinds of parameter, in the order of their statements. */
  readonly order: readonly string[];
  readonly definitions: ReadonlyMap<string, Syntax>;
}

/** The name of a variable without its index. */
export const stemOf = ({ name, of }: Name): string => of?.name ?? name;

function checkNames(statements: readonly Statement[]): void {
  const seen = new Map<string, Statement["role"]>();
  for (const { variables, role } of statements) {
    for (const variable of variables) {
      const [name, { place }] = [stemOf(variable), variable];
      const isDefined = role === "defined" || seen.get(name) === "defined";
      if (CONSTANTS.has(name))
        throw modelError(
          place,
          `${name} is a constant, so it cannot ${isDefined ? "be defined" : "have a distribution"}.`,
        );
      if (seen.has(name))
        throw modelError(place, `${name} is given ${isDefined ? "a definition or " : ""}a distribution twice.`);
      seen.set(name, role);
    }
  }
}

/** A model's text with numbers for the values of some definitions. */
export function withValues(text: string, values: unknown): string {
  if (!isRecord(values)) throw badOption("The second argument of model", "an object of numbers by name", values);
  const defined = parseModel(text).filter(({ role }) => role === "defined");
  const names = defined.map(({ variables }) => variables[0].name);
  for (const name of Object.keys(values).filter((each) => !names.includes(each))) {
    const advice = suggestion(name, names) || ` Write "${name} = …" in the model to make it one.`;
    throw new AsymbayesError("OPTION", `${name} is no definition of this model, so it cannot be set.${advice}`);
  }
  return defined.reduceRight((changed, { span: [start, end] }, k) => {
    if (!Object.hasOwn(values, names[k])) return changed;
    return `${changed.slice(0, start)}${finiteNumber(values[names[k]], names[k])}${changed.slice(end)}`;
  }, text);
}

export function rolesOf(statements: readonly Statement[]): Roles {
  checkNames(statements);
  const random = statements.filter(({ role }) => role !== "defined");
  if (random.length === 0)
    throw modelError(statements[0].right.place, 'A model needs a statement such as "x ~ normal(mu, 1)".');
  const variablesOf = (chosen: readonly Statement[]): Variable[] =>
    chosen.flatMap(({ variables, right }) =>
      variables.map((name) => ({ name, distribution: right, vector: variables })),
    );
  const isObserved = (statement: Statement): boolean => statement === random[0] || statement.role === "observed";
  const observed = variablesOf(random.filter(isObserved));
  const unknown = variablesOf(random.filter((statement) => !isObserved(statement)));
  for (const { name } of observed) {
    if (name.of) throw modelError(name.place, `${name.name} would be observed. ${LIKELIHOOD_FIRST}`);
  }
  const priors = unknown.filter(({ name }) => !name.of);
  checkLimit(priors.length, LIMITS.dimension + LIMITS.closedForms, "parameters");
  const defined = statements.filter(({ role }) => role === "defined");
  const definitions = new Map(defined.map(({ variables, right }) => [variables[0].name, right]));
  return {
    observed,
    priors,
    indexed: unknown.filter(({ name }) => name.of),
    order: unknown.map(({ name }) => name.name),
    definitions,
  };
}

export const LIKELIHOOD_FIRST =
  'The first "~" statement is that of the data, so write the likelihood before the priors.';
