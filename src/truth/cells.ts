// A truth whose rows have finitely many values. How often each class of them occurs is a sufficient statistic.
import { cached } from "../cached.js";
import { closeness, type Law } from "../model/distributions/law.js";
import { log, mul, select, sum } from "../model/graph/algebra.js";
import { isConstant, type Node, node, nodesOf } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { termsOf } from "../model/graph/terms.js";
import type { Structure } from "../model/structure.js";
import { valuesOf } from "./rows/conditional.js";
import { massOf } from "./rows/means.js";
import { StateNumbers } from "./series/states.js";
import { lagsOf } from "./source.js";
import { divergenceTable, type Table } from "./table.js";
import type { Truth } from "./truth.js";

/** The most values of a row, and the most classes that a likelihood is written out in. */
const [MOST_CELLS, MOST_CLASSES] = [256, 32];

/** One value of a row, as a step from one state to the next. */
export interface Cell {
  readonly from: number;
  readonly to: number;
  /** Rows with the same likelihood share a class. */
  readonly class: number;
  readonly weight: number;
}

export interface Cells {
  /** The true law, with a node for each cell. */
  readonly table: Table;
  readonly cells: readonly Cell[];
  /** A cell from each class. */
  readonly members: readonly number[];
  /** For each class, the places of the parameters that its likelihood has. */
  readonly used: readonly (readonly number[])[];
}

/** It is `undefined` where a row is one plain number, or has many values. */
export const cellsOf = cached(({ source, values: truth, theta }: Truth): Cells | undefined => {
  const hasFewValues = source.isDiscrete && source.rows?.variables.every(({ law }) => valuesOf(law));
  const table = hasFewValues ? divergenceTable(source, truth, theta) : undefined;
  if (!table || table.accuracy?.means || table.weights.length > MOST_CELLS) return undefined;
  const { columns, weights } = table;
  const lags = lagsOf(source);
  const numbers = new StateNumbers();
  const stateAt = (end: "leaf" | "from", j: number): number =>
    lags.length > 0
      ? numbers.of(
          lags.map((lag) => columns[lag[end].value]),
          j,
        )
      : 0;
  const classes = new Map<string, number>();
  const [members, used] = [[] as number[], [] as number[][]];
  const cells = Array.from(weights, (weight, j) => {
    const values = new Map(source.rows?.leaves.map((leaf) => [leaf, node(columns[leaf.value][j])]));
    const terms = [...termsOf(substitution(values)(source.logDensity))];
    const key = `${terms.map(([term, coefficient]) => `${isConstant(term) ? "" : term.id}*${coefficient}`).sort()}`;
    if (!classes.has(key)) {
      const within = nodesOf(terms.map(([term]) => term));
      classes.set(key, members.push(j) - 1);
      used.push([...source.at.keys()].filter((k) => within.includes(source.at[k])));
    }
    return { from: stateAt("leaf", j), to: stateAt("from", j), class: classes.get(key) as number, weight };
  });
  return { table, cells, members, used };
});

/**
 * The model for the samples of a finite Markov chain, with its log-likelihood as a sum over the classes of transitions.
 * It holds only for rows that the truth gives. Any other model is left as it is.
 */
export const countingStructureOf = cached((truth: Truth): Structure => {
  const { structure } = truth.source;
  const found = lagsOf(truth.source).length > 0 ? cellsOf(truth) : undefined;
  if (!found || found.members.length > MOST_CLASSES) return structure;
  const { table, cells, members } = found;
  const { leaves } = structure;
  const rowAt = (j: number): number[] => leaves.map(({ value }) => table.columns[value][j]);
  const indicators = members.map((_, k) => {
    // Cells that differ only in a lag that the truth alone reads are one row to the model.
    const rows = new Map([...cells.keys()].filter((j) => cells[j].class === k).map((j) => [`${rowAt(j)}`, rowAt(j)]));
    return sum(
      [...rows.values()].map((row) =>
        leaves.reduce((all, leaf, i) => select(closeness(leaf, [row[i]]), all, 0), node(1)),
      ),
    );
  });
  const counting = (law: Law, theta: readonly Node[]): Law => {
    const observed = structure.observedAt(theta);
    const terms = members.map((j, k) => {
      const inCell = substitution(new Map(leaves.map((leaf, i) => [leaf, node(rowAt(j)[i])])));
      const logs = observed.map(({ leaf, law: own }) => log(inCell(massOf(own, table.columns[leaf.value][j]))));
      return mul(indicators[k], sum(logs));
    });
    return { ...law, logDensity: () => sum(terms) };
  };
  return {
    ...structure,
    likelihood: counting(
      structure.likelihood,
      structure.parameters.map(({ leaf }) => leaf),
    ),
    likelihoodAt: (theta) => counting(structure.likelihoodAt(theta), theta),
  };
});
