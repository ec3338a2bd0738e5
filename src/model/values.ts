// Parameter values as users give and get them, and as the flat list of a structure.
import { AsymbayesError } from "../errors.js";
import { badOption, finiteNumber, isPlainRecord, isRecord, listOf } from "../options.js";
import { suggestion } from "../spelling.js";
import { definitionOf, type Model } from "./model.js";

/** Parameter values by name. A categorical parameter is the list of all its probabilities. */
export type Theta = Readonly<Record<string, number | readonly number[]>>;

/**
 * The draws of each parameter that has no index, and of each derived quantity. A categorical parameter has a list, with
 * the draws of each symbol's probability.
 */
export type Draws = Readonly<Record<string, Float64Array | readonly Float64Array[]>>;

function readProbabilities(value: unknown, size: number, label: string): number[] {
  const probabilities = listOf(finiteNumber)(value, label);
  const sum = probabilities.reduce((a, b) => a + b, 0);
  if (probabilities.length !== size || probabilities.some((p) => p < 0) || Math.abs(sum - 1) > 1e-9) {
    throw badOption(label, `a list of ${size} probabilities that add up to 1`, value);
  }
  return probabilities.map((p) => p / sum);
}

/** A value for a parameter that is integrated out may be given, and plays no part. */
function checkNames(model: Model, theta: Readonly<Record<string, unknown>>, option: string): void {
  const { parameters } = model;
  const { whole } = definitionOf(model);
  for (const name in theta) {
    if (parameters.includes(name)) continue;
    if (whole?.parameters.includes(name) && finiteNumber(theta[name], `${option}.${name}`) < Infinity) continue;
    const advice = model.derived.includes(name)
      ? ` It is derived. Give values to the parameters that make it, or give ${name} a prior and derive one of those from it.`
      : suggestion(name, parameters);
    throw new AsymbayesError("OPTION", `${option} gives ${name}, which is no parameter.${advice}`);
  }
}

/** The scalar parameters in order, then all the probabilities of a categorical one. */
export function readTheta(model: Model, theta: unknown, option: string): number[] {
  const { simplex } = definitionOf(model);
  const { parameters } = model;
  if (!isRecord(theta)) throw badOption(option, `an object with a value for each of ${parameters.join(", ")}`, theta);
  checkNames(model, theta, option);
  const own = (name: string): unknown => (Object.hasOwn(theta, name) ? theta[name] : undefined);
  const values = parameters
    .filter((name) => name !== simplex?.name)
    .map((name) => finiteNumber(own(name), `${option}.${name}`));
  return simplex
    ? values.concat(readProbabilities(own(simplex.name), simplex.size, `${option}.${simplex.name}`))
    : values;
}

/** Checked values for any of the parameters, in the order of their priors. */
export function readSomeValues(model: Model, theta: unknown, option: string): Theta {
  const { simplex } = definitionOf(model);
  const { parameters } = model;
  if (!isPlainRecord(theta))
    throw badOption(option, `an object with values for some of ${parameters.join(", ")}`, theta);
  checkNames(model, theta, option);
  const read = (name: string): number | number[] =>
    name === simplex?.name
      ? readProbabilities(theta[name], simplex.size, `${option}.${name}`)
      : finiteNumber(theta[name], `${option}.${name}`);
  return Object.fromEntries(parameters.filter((name) => Object.hasOwn(theta, name)).map((name) => [name, read(name)]));
}

/** Names a flat list. A categorical parameter's last probability may be left out. */
export function namedTheta(model: Model, values: ArrayLike<number>): Theta {
  const { simplex } = definitionOf(model);
  const scalars = model.parameters.filter((name) => name !== simplex?.name);
  const probabilities = Array.from(values).slice(scalars.length);
  if (probabilities.length + 1 === simplex?.size) probabilities.push(probabilities.reduce((rest, p) => rest - p, 1));
  return Object.fromEntries(
    model.parameters.map((name) => [name, name === simplex?.name ? probabilities : values[scalars.indexOf(name)]]),
  );
}

/** The symbol that an option names, as "p[2]" does. */
export function readSymbol(name: string, size: number, value: unknown, option: string): number {
  const symbol = typeof value === "string" ? Number.parseInt(value.slice(name.length + 1), 10) : NaN;
  if (value === `${name}[${symbol}]` && symbol >= 0 && symbol < size) return symbol;
  throw badOption(option, `one of ${name}[0] to ${name}[${size - 1}]`, value);
}

/** Draws as a list of θ, without their derived quantities; or `undefined` for anything else. */
export function thetasInDraws(model: Model, draws: unknown): Theta[] | undefined {
  const { simplex } = definitionOf(model);
  const { parameters } = model;
  if (!isRecord(draws) || parameters.length === 0) return undefined;
  const entries = parameters.map((name) => draws[name]);
  const isListOfLists = (entry: unknown): entry is unknown[] =>
    Array.isArray(entry) && entry[0] instanceof Float64Array;
  // One θ may hold its probabilities in a typed array too, so those of a vector must come as a list.
  const columns = entries.flatMap((entry, k) =>
    parameters[k] !== simplex?.name ? [entry] : isListOfLists(entry) ? entry : [undefined],
  );
  if (!columns.every((column) => column instanceof Float64Array)) return undefined;
  if (columns.some(({ length }) => length !== columns[0].length))
    throw badOption("at", "draws of equal lengths", draws);
  const at = (entry: unknown, i: number): Theta[string] =>
    Array.isArray(entry) ? entry.map((column) => column[i]) : (entry as Float64Array)[i];
  return Array.from(columns[0], (_, i) => Object.fromEntries(parameters.map((name, k) => [name, at(entries[k], i)])));
}

/** Whether a parameter is a list of numbers. */
export const isVector = (model: Model, name: string): boolean => name === definitionOf(model).simplex?.name;

export const hasVector = (model: Model): boolean => model.parameters.some((name) => isVector(model, name));

/** The names of the scalars of a parameter that is a vector, such as `p[0]` and `p[1]`. Any other name stays as it is. */
export function entriesOf(model: Model, name: string): string | string[] {
  const { simplex } = definitionOf(model);
  return name === simplex?.name ? Array.from({ length: simplex.size }, (_, k) => `${name}[${k}]`) : name;
}

/** A parameter's value from that of each of its scalars. */
export function gathered<Value>(model: Model, name: string, of: (scalar: string) => Value): Value | Value[] {
  const entries = entriesOf(model, name);
  return Array.isArray(entries) ? entries.map(of) : of(entries);
}
