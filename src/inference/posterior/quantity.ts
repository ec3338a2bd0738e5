// The scalars that a posterior reports on: the parameters, and the last of a categorical model's probabilities.
import { cached } from "../../cached.js";
import { componentsOf } from "../../model/distributions/law.js";
import { sub, sum } from "../../model/graph/algebra.js";
import { type Interval, type Node, node } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { definitionOf, type Model, structureOf } from "../../model/model.js";
import type { Structure } from "../../model/structure.js";
import { badOption } from "../../options.js";

/** The values that have a probability of their own. */
export interface Atoms {
  /** In order. */
  readonly listed: readonly number[];
  readonly wholeNumbers: boolean;
  /** Whether there are no other values. */
  readonly only: boolean;
}

export interface Quantity {
  readonly name: string;
  readonly structure: Structure;
  /** As an expression in the parameters. */
  readonly value: Node;
  readonly range: Interval;
  readonly atoms?: Atoms;
  /** The place of the parameter that is held in order to hold this quantity. */
  readonly place: number;
  /** What that parameter is, where this quantity is `value`. */
  holding(value: Node): Node;
  /** Its value at a list of the parameters. */
  at(theta: ArrayLike<number>): number;
}

function parameterAt(structure: Structure, place: number): Quantity {
  const { name, leaf, prior } = structure.parameters[place];
  const discrete = componentsOf(prior).flatMap(({ law }) => (law.support.discrete ? [law.support] : []));
  const atoms = {
    listed: [...new Set(discrete.flatMap(({ values }) => values ?? []))].sort((a, b) => a - b),
    wholeNumbers: discrete.some(({ values }) => !values),
    only: prior.support.discrete,
  };
  return {
    name,
    structure,
    value: leaf,
    range: rangeOf(leaf),
    atoms: discrete.length > 0 ? atoms : undefined,
    place,
    holding: (value) => value,
    at: (theta) => theta[place],
  };
}

/** 1 less the other probabilities, which are the last `count` parameters. */
function lastProbability(structure: Structure, name: string, count: number): Quantity {
  const first = structure.parameters.length - count;
  const leaves = structure.parameters.slice(first).map(({ leaf }) => leaf);
  return {
    name,
    structure,
    value: leaves.reduce(sub, node(1)),
    range: [0, 1],
    place: first + count - 1,
    holding: (value) => sub(sub(1, sum(leaves.slice(0, -1))), value),
    at: (theta) => leaves.reduce((rest, _, k) => rest - theta[first + k], 1),
  };
}

/** In the order of a flat θ (src/model/values.ts). */
export const quantitiesOf = cached((model: Model): Quantity[] => {
  const structure = structureOf(model);
  const { simplex } = definitionOf(model);
  const parameters = structure.parameters.map((_, place) => parameterAt(structure, place));
  if (!simplex) return parameters;
  return [...parameters, lastProbability(structure, `${simplex.name}[${simplex.size - 1}]`, simplex.size - 1)];
});

export function quantityNamed(model: Model, name: unknown, option: string): Quantity {
  const quantities = quantitiesOf(model);
  const found = quantities.find((quantity) => quantity.name === name);
  if (!found) throw badOption(option, `one of ${quantities.map((quantity) => quantity.name).join(", ")}`, name);
  return found;
}
