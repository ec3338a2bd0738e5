// The law of a row with several columns. It is a graph of statements, which is sampled or integrated parents first.
import { AsymbayesError } from "../../errors.js";
import { componentsOf, type Law, withGaps } from "../../model/distributions/law.js";
import { type Node, nodesOf, Op } from "../../model/graph/node.js";
import type { Observed } from "../../model/structure.js";

/** A law on finitely many rows of some columns. */
export interface ListedRows {
  readonly leaves: readonly Node[];
  readonly columns: readonly Float64Array[];
  /** They add up to 1. */
  readonly weights: Float64Array;
  /** Where the rows only stand for a law: a rougher or an independent list, whose difference from this is its error. */
  readonly check?: ListedRows;
}

export interface RowLaw {
  /** The leaf of each column: the model's, and then those that only the truth reads. */
  readonly leaves: readonly Node[];
  /** They are independent of one another. */
  readonly listed: readonly ListedRows[];
  /** The other columns, each with its law given those before it. */
  readonly variables: readonly Observed[];
}

/** The columns that a variable's law uses. */
export function parentsOf({ leaf, law }: Observed): Node[] {
  const used = nodesOf([withGaps(law, leaf), law.support.lower, law.support.upper, ...law.requirements]);
  return used.filter((each) => each.op === Op.Column && each !== leaf);
}

/** Whether a law has more than one part that a rule must treat by itself. */
export const hasParts = (law: Law): boolean =>
  componentsOf(law).length > 1 ? !law.support.values : law.censored !== undefined && !law.support.discrete;

/** Whether a rule can list the rows themselves. */
export const isDiscrete = ({ listed, variables }: RowLaw): boolean =>
  listed.every(({ check }) => !check) && variables.every(({ law }) => law.support.discrete);

export function outOfRange(): AsymbayesError {
  const cause = "The truth gives rows at which an argument of a distribution is out of its range";
  return new AsymbayesError("OPTION", `${cause}. Narrow the law of the covariates, or use a link such as exp.`);
}

/** Equal rows as one, with the sum of their weights. By default all rows weigh the same. */
export function withoutRepeats(
  leaves: readonly Node[],
  columns: readonly Float64Array[],
  weights?: Float64Array,
): ListedRows {
  const places = new Map<string, number>();
  const firsts: number[] = [];
  const sums: number[] = [];
  for (let row = 0; row < columns[0].length; row++) {
    const key = columns.map((cells) => cells[row]).join();
    if (!places.has(key)) places.set(key, firsts.push(row) - 1);
    const place = places.get(key) as number;
    sums[place] = (sums[place] ?? 0) + (weights ? weights[row] : 1);
  }
  const mass = sums.reduce((a, b) => a + b);
  return {
    leaves,
    columns: columns.map((cells) => Float64Array.from(firsts, (row) => cells[row])),
    weights: Float64Array.from(sums, (weight) => weight / mass),
  };
}

/** The running sums of some weights. */
export function cumulativeOf(weights: Float64Array): Float64Array {
  let sum = 0;
  return weights.map((weight) => (sum += weight));
}
