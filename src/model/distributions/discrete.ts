import { AsymbayesError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { add, deviance, div, log, neg, select, sub, sum } from "../graph/algebra.js";
import { isConstant, type Node, node } from "../graph/node.js";
import type { Scope } from "../notation/expression.js";
import { modelError, type Syntax } from "../notation/syntax.js";
import { interval } from "../support.js";
import { uniformDraw } from "./draws.js";
import { type Argument, argumentOf, type Domain, type Family, nonNegative, real } from "./family.js";
import { closeness, type Law } from "./law.js";

export function listOf(syntax: Syntax, scope: Scope, domain: Domain, label: string): Argument[] {
  if (syntax.kind !== "list" || syntax.items.length === 0) {
    throw modelError(syntax.place, `${label} must be a list in square brackets, such as [0.3, 0.7].`);
  }
  return syntax.items.map((item) => argumentOf(item, scope, domain, `Each of ${label.toLowerCase()}`));
}

/** The value at which the running sum of the probabilities passes `level`, found by bisection. */
function invert(level: Node, values: readonly number[], probabilities: readonly Node[], before: Node): Node {
  if (values.length === 1) return node(values[0]);
  const half = values.length >> 1;
  const middle = add(before, sum(probabilities.slice(0, half)));
  const upper = invert(level, values.slice(half), probabilities.slice(half), middle);
  return select(sub(level, middle), upper, invert(level, values.slice(0, half), probabilities.slice(0, half), before));
}

/** The law on distinct values, with probabilities that add up to 1. */
export function listed(values: readonly number[], probabilities: readonly Node[]): Law {
  const isValue = (x: Node, value: number): Node => select(closeness(x, [value]), 1, 0);
  return {
    family: "discrete",
    args: probabilities,
    support: { ...interval(Math.min(...values), Math.max(...values)), discrete: true, values },
    requirements: [],
    logDensity: (x) => neg(sum(values.map((value, i) => deviance(isValue(x, value), probabilities[i])))),
    draw: () => invert(uniformDraw(), values, probabilities, node(0)),
    logTails: (x) => [
      log(sum(values.map((value, i) => select(sub(x, value), probabilities[i], 0)))),
      log(sum(values.map((value, i) => select(sub(x, value), 0, probabilities[i])))),
    ],
    admits: (x) => closeness(x, values),
  };
}

/** Reads a list of probabilities. Numbers must add up to 1; expressions are divided by their sum. */
export function readListed(syntax: Syntax, scope: Scope, given?: readonly number[]): Law {
  const weights = listOf(syntax, scope, nonNegative, "The probabilities");
  const values = given ?? weights.map((_, i) => i);
  if (weights.length !== values.length) {
    throw modelError(syntax.place, `There are ${values.length} values, but ${weights.length} probabilities.`);
  }
  if (values.length > LIMITS.listedValues) {
    throw new AsymbayesError("LIMIT", `A list of probabilities can have at most ${LIMITS.listedValues} entries.`);
  }
  const all = sum(weights.map(({ value }) => value));
  if (isConstant(all) && Math.abs(all.value - 1) > 1e-6) {
    throw modelError(syntax.place, `The probabilities must add up to 1, not ${all.value}.`);
  }
  const probabilities = weights.map(({ value }) => div(value, all));
  return { ...listed(values, probabilities), requirements: weights.flatMap(({ requirements }) => requirements) };
}

export const discrete: Family = {
  name: "discrete",
  parameters: ["[values]", "[probabilities]"],
  bind({ items }, { scope }) {
    const nodes = listOf(items[0], scope, real, "The values").map(({ value }) => value);
    const values = nodes.map(({ value }) => value);
    if (!nodes.every(isConstant) || new Set(values).size < values.length) {
      throw modelError(items[0].place, "The values of discrete must be numbers, each listed once.");
    }
    return readListed(items[1], scope, values);
  },
};
