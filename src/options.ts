import { AsymbayesError } from "./errors.js";
import { LIMITS } from "./limits.js";
import { suggestion } from "./spelling.js";

/** Checks one option's value, which is `undefined` where it was left out, and gives what to use. */
export type Check<T> = (value: unknown, name: string) => T;

export type Checked<Checks> = { [Name in keyof Checks]: Checks[Name] extends Check<infer T> ? T : never };

/** "Object" for an object that is of no built-in class, and otherwise such as "Map" or "Promise". */
const classOf = (value: object): string => Object.prototype.toString.call(value).slice("[object ".length, -1);

export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 60));
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return "an array";
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return classOf(value) === "Object" ? "an object" : `an object of class ${classOf(value)}`;
}

export function badOption(name: string, wanted: string, value: unknown): AsymbayesError {
  const found = value === undefined ? "it is missing" : `got ${show(value)}`;
  return new AsymbayesError("OPTION", `The option ${name} must be ${wanted}; ${found}.`);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
}

/** For entries that may all be left out. A Map, or a promise that was not awaited, would seem to have none. */
export function isPlainRecord(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && (value.constructor === Object || ["Object", "Module"].includes(classOf(value)));
}

/** Runs each check on its option, and refuses an option that has no check. */
export function readOptions<Checks extends Record<string, Check<unknown>>>(
  options: unknown,
  checks: Checks,
): Checked<Checks> {
  const given = options ?? {};
  if (!isPlainRecord(given))
    throw new AsymbayesError("OPTION", `The options must be a plain object; got ${show(given)}.`);
  for (const name in given) {
    if (Object.hasOwn(checks, name)) continue;
    throw new AsymbayesError("OPTION", `There is no option ${name} here.${suggestion(name, Object.keys(checks))}`);
  }
  const checked: Record<string, unknown> = {};
  for (const name in checks) checked[name] = checks[name](given[name], name);
  return checked as Checked<Checks>;
}

export function satisfying<T>(wanted: string, holds: (value: unknown) => boolean): Check<T> {
  return (value, name) => {
    if (!holds(value)) throw badOption(name, wanted, value);
    return value as T;
  };
}

function numberWhere(wanted: string, holds: (value: number) => boolean): Check<number> {
  return satisfying(wanted, (value) => typeof value === "number" && holds(value));
}

export const finiteNumber: Check<number> = numberWhere("a finite number", Number.isFinite);
export const positiveNumber: Check<number> = numberWhere("a positive number", (x) => x > 0 && x < Infinity);
export const openProbability: Check<number> = numberWhere("a number between 0 and 1", (x) => x > 0 && x < 1);
export const flag: Check<boolean> = satisfying("true or false", (value) => typeof value === "boolean");

export const callback = <T>(): Check<T> => satisfying("a function", (value) => typeof value === "function");

/** Passes any value on, for an option that is checked once the model is known. */
export const later: Check<unknown> = (value) => value;

/** A whole number from `least` on. Past `limit` it is `LIMIT`. */
export function wholeNumber(least: number, limit: number = 2 ** 53): Check<number> {
  const whole = numberWhere(`a whole number, ${least} or more`, (x) => Number.isInteger(x) && x >= least);
  return (value, name) => {
    const checked = whole(value, name);
    if (checked > limit) throw new AsymbayesError("LIMIT", `${name} is ${checked}, but can be at most ${limit}.`);
    return checked;
  };
}

export function oneOf<const T>(...choices: T[]): Check<T> {
  return satisfying(`one of ${choices.map(show).join(", ")}`, (value) => choices.includes(value as T));
}

export function listOf<T>(check: Check<T>): Check<T[]> {
  return (value, name) => {
    if (!Array.isArray(value) && !ArrayBuffer.isView(value)) throw badOption(name, "an array", value);
    const entries = value as ArrayLike<unknown>;
    wholeNumber(0, LIMITS.entries)(entries.length, `${name}.length`);
    return Array.from(entries, (entry, index) => check(entry, `${name}[${index}]`));
  };
}

export function optional<T>(check: Check<T>): Check<T | undefined>;
export function optional<T>(check: Check<T>, fallback: T): Check<T>;
export function optional<T>(check: Check<T>, fallback?: T): Check<T | undefined> {
  return (value, name) => (value === undefined ? fallback : check(value, name));
}

export const seed: Check<number> = optional(
  numberWhere("a whole number from 0 to 2^53", (x) => Number.isInteger(x) && x >= 0 && x <= 2 ** 53),
  1,
);
