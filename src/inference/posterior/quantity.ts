// The scalars that a posterior reports on: the parameters, the derived quantities, and the last of a categorical model's
// probabilities.

import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import { evaluate } from "../../kernel/programs.js";
import { componentsOf, hasAtoms } from "../../model/distributions/law.js";
import { sub, sum } from "../../model/graph/algebra.js";
import {
  coordinate,
  dependenceOn,
  type Interval,
  isConstant,
  type Node,
  node,
  nodesOf,
  Op,
} from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import { type Model, structureOf } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import type { Structure } from "../../model/structure.js";
import { entriesOf } from "../../model/values.js";
import { badOption } from "../../options.js";

/** 1 for the values above a cut, and −1 for those below. */
export type Side = 1 | -1;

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
  /** The value that it has with probability 1, if that is so. */
  readonly constant?: number;
  /** Whether it is a function of the parameters that no one of them can be solved from. It then cannot be held. */
  readonly isDerived?: boolean;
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

/** An expression with steps or discrete parameters may have values with a probability of their own. */
function atomsOf(structure: Structure, value: Node): Atoms | undefined {
  const used = structure.parameters.filter(({ leaf }) => dependenceOn(leaf)(value));
  const steps = nodesOf([value]).filter(({ op }) => op === Op.Select);
  if (steps.length === 0 && !used.some(({ prior }) => hasAtoms(prior))) return undefined;
  const listed = [
    ...new Set(
      steps.flatMap(({ args }) =>
        args
          .slice(1)
          .filter(isConstant)
          .map((side) => side.value),
      ),
    ),
  ];
  return {
    listed: listed.sort((a, b) => a - b),
    wholeNumbers: false,
    only: value.op === Op.Select && value.args.slice(1).every(isConstant),
  };
}

/** The value of an expression such as 0ᵏ or a/a, which is constant although it names parameters. */
function constantOf({ parameters }: Structure, value: Node): number | undefined {
  // A continuous parameter is never 0, even where its range ends there.
  const offZero = parameters
    .filter(({ prior }) => !hasAtoms(prior))
    .map(({ leaf }): [Node, Node] => {
      const [lower, upper] = rangeOf(leaf);
      return [leaf, coordinate(leaf.value, [lower || Number.MIN_VALUE, upper || -Number.MIN_VALUE])];
    });
  const ones = nodesOf([value])
    .filter(({ op, args }) => op === Op.Div && args[0] === args[1])
    .map((ratio): [Node, Node] => [ratio, node(1)]);
  const [lower, upper] = rangeOf(substitution(new Map([...offZero, ...ones]))(value));
  return lower === upper && Number.isFinite(lower) ? lower + 0 : undefined;
}

/** A function of a model's parameters. */
export function quantityOf(structure: Structure, name: string, value: Node): Quantity {
  const place = structure.parameters.findIndex(({ leaf }) => leaf === value);
  if (place >= 0) return { ...parameterAt(structure, place), name };
  const program = compile([value]);
  const constant = constantOf(structure, value);
  const values =
    constant === undefined
      ? { range: rangeOf(value), atoms: atomsOf(structure, value) }
      : { range: [constant, constant] as const, atoms: { listed: [constant], wholeNumbers: false, only: true } };
  return {
    name,
    structure,
    value,
    ...values,
    constant,
    isDerived: true,
    place: -1,
    holding() {
      throw new AsymbayesError(
        "CONDITION",
        `${name} is a function of the parameters, whose density is not computed. Use its quantiles or tails.`,
      );
    },
    at: (thetas) => constant ?? evaluate(program, { thetas })[0],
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
const quantitiesOf = cached((model: Model): Quantity[] => {
  const structure = structureOf(model);
  const parameters = structure.parameters.map((_, place) => parameterAt(structure, place));
  const vectors = model.parameters.map((name) => entriesOf(model, name)).filter(Array.isArray);
  return [...parameters, ...vectors.map((names) => lastProbability(structure, names.at(-1), names.length - 1))];
});

const derivedOf = cached((structure: Structure) =>
  structure.derived.map(({ name, value }) => quantityOf(structure, name, value)),
);

/** A parameter, or if `mayBeDerived` a derived quantity too. */
export function quantityNamed(model: Model, name: unknown, option: string, mayBeDerived = false): Quantity {
  const quantities = [...quantitiesOf(model), ...(mayBeDerived ? derivedOf(structureOf(model)) : [])];
  const found = quantities.find((quantity) => quantity.name === name);
  const names = [...quantities.map((quantity) => quantity.name), ...(mayBeDerived ? model.indexed : [])];
  if (!found) throw badOption(option, `one of ${names.join(", ")}`, name);
  return found;
}
