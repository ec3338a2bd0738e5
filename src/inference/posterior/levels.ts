// The posterior of one level of an indexed parameter. That level is written as a scalar parameter of the same model, and
// is then reported on like any other.

import { cached } from "../../cached.js";
import { closeness, mapped } from "../../model/distributions/law.js";
import { add, mul, select, sub } from "../../model/graph/algebra.js";
import { coordinate, type Node } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import { type Model, structureOf } from "../../model/model.js";
import type { Structure } from "../../model/structure.js";
import { latentsOf, levelsOf } from "../../model/target/latent.js";
import type { Observations } from "../data.js";
import { type Quantity, quantityNamed, quantityOf } from "./quantity.js";

export interface Level {
  /** The place of its parameter among the indexed ones, and its code. */
  readonly place: number;
  readonly code: number;
}

/** Every level by its name, such as `u[ctrl]`, in the order of the priors. */
export function levelsByName({ indexed }: Structure, { levels }: Observations): Map<string, Level> {
  const named = new Map<string, Level>();
  for (const [place, { name, index }] of indexed.entries())
    levels?.[index.value]?.forEach((label, code) => void named.set(`${name}[${label}]`, { place, code }));
  return named;
}

/** The same model, with scalar parameters for one level of an index; and each indexed parameter's value at that level. */
const withLevelApart = cached((structure: Structure, column: number, code: number): [Structure, Node[]] => {
  const { parameters, indexed } = structure;
  // A normal level has a closed form as it is written. Any other is standardised, or it would form a funnel with its scale.
  const latents = levelsOf(structure).levels?.areNormal
    ? indexed.map((parameter) => ({ ...parameter, value: parameter.leaf }))
    : latentsOf(indexed)[0];
  const own = latents.filter(({ index }) => index.value === column);
  const leaves = own.map(({ leaf }, k) => coordinate(parameters.length + k, rangeOf(leaf)));
  const atLevel = substitution(new Map(own.map(({ leaf }, k) => [leaf, leaves[k]])));
  const values = latents.map(({ value }) => atLevel(value));
  const moved = indexed.map(({ leaf }) => coordinate(leaf.value + own.length, rangeOf(leaf)));
  const inRows = indexed.map(({ leaf, index }, j): [Node, Node] => {
    const isAtLevel = select(closeness(index, [code]), 1, 0);
    return [leaf, index.value === column ? add(mul(isAtLevel, values[j]), mul(sub(1, isAtLevel), moved[j])) : moved[j]];
  });
  const renumbered = substitution(new Map(indexed.map(({ leaf }, j) => [leaf, moved[j]])));
  const apart = {
    ...structure,
    parameters: [
      ...parameters,
      ...own.map(({ name, prior }, k) => ({ name, leaf: leaves[k], prior: mapped(prior, atLevel) })),
    ],
    indexed: indexed.map((each, j) => ({ ...each, leaf: moved[j], prior: mapped(each.prior, renumbered) })),
    likelihood: mapped(structure.likelihood, substitution(new Map(inRows))),
  };
  return [apart, values];
});

const quantityOfLevel = cached((structure: Structure, name: string, place: number, code: number): Quantity => {
  const [apart, values] = withLevelApart(structure, structure.indexed[place].index.value, code);
  return quantityOf(apart, name, values[place]);
});

/** What an option names: a parameter, a derived quantity or a level. A level belongs to a structure of its own. */
export function reportedQuantity(
  model: Model,
  levels: ReadonlyMap<string, Level>,
  name: unknown,
  option: string,
): Quantity {
  const level = levels.get(name as string);
  if (!level) return quantityNamed(model, name, option, true);
  return quantityOfLevel(structureOf(model), name as string, level.place, level.code);
}
