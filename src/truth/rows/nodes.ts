// A product rule while it grows: each node so far branches into the nodes of a rule for one more column.
import type { Points } from "../../kernel/memory.js";
import type { Node } from "../../model/graph/node.js";
import type { LineRule } from "./gauss.js";
import { cumulativeOf, type ListedRows } from "./row-law.js";

export interface Nodes extends Required<Points> {
  /** The weights as the guides have raised them. A node is dropped once this is negligible. */
  readonly importance: Float64Array;
  /** The first node that each stems from. */
  readonly origins: Float64Array;
}

/** A rule for one variable at one node. */
export interface Branches extends LineRule {
  /** By default the weights. */
  readonly importance?: Float64Array;
}

/** Gives some more columns their values. It is `undefined` where no rule could be found for them. */
export type Step = (nodes: Nodes) => Nodes | undefined;

/** Nodes of equal weight, whose columns are all still 0. */
export function firstNodes(count: number, columns: number): Nodes {
  const [zeros, weights] = [new Float64Array(count), new Float64Array(count).fill(1 / count)];
  const origins = zeros.map((_, j) => j);
  return { count, columns: new Array(columns).fill(zeros), weights, importance: weights, origins };
}

function gathered(entries: Float64Array, places: readonly number[]): Float64Array {
  const picked = new Float64Array(places.length);
  for (let i = 0; i < places.length; i++) picked[i] = entries[places[i]];
  return picked;
}

/** Replaces each node by its branches, whose values go into the column of `leaf`. */
export function branched(nodes: Nodes, leaf: Node, branchesAt: (j: number) => Branches, least: number): Nodes {
  const [parents, values, weights, importance]: number[][] = [[], [], [], []];
  for (let j = 0; j < nodes.count; j++) {
    const own = branchesAt(j);
    const raised = own.importance ?? own.weights;
    for (let i = 0; i < own.values.length; i++) {
      const weight = nodes.weights[j] * own.weights[i];
      if (!(nodes.importance[j] * raised[i] > least && weight > 0)) continue;
      parents.push(j);
      values.push(own.values[i]);
      weights.push(weight);
      importance.push(nodes.importance[j] * raised[i]);
    }
  }
  return {
    count: parents.length,
    columns: nodes.columns.map((cells, k) => (k === leaf.value ? Float64Array.from(values) : gathered(cells, parents))),
    weights: Float64Array.from(weights),
    importance: Float64Array.from(importance),
    origins: gathered(nodes.origins, parents),
  };
}

export const withColumn = (nodes: Nodes, leaf: Node, values: Float64Array): Nodes => ({
  ...nodes,
  columns: nodes.columns.with(leaf.value, values),
});

/** Fills in the listed rows whose numbers stand in the first of their columns. */
function filledIn(nodes: Nodes, { leaves, columns }: ListedRows): Nodes {
  const rows = Array.from(nodes.columns[leaves[0].value]);
  return leaves.reduce((filled, leaf, k) => withColumn(filled, leaf, gathered(columns[k], rows)), nodes);
}

/** Branches each node into all the listed rows. */
export function byAllRows(listed: ListedRows): Step {
  const branches = { values: listed.weights.map((_, row) => row), weights: listed.weights };
  return (nodes) =>
    filledIn(
      branched(nodes, listed.leaves[0], () => branches, 0),
      listed,
    );
}

/** Gives each node one of the listed rows: that at the probability which `levels` has for its origin. */
export function byOneRow(listed: ListedRows, levels: Float64Array): Step {
  const cumulative = cumulativeOf(listed.weights);
  const rows = levels.map((level) => {
    let row = 0;
    for (let left = cumulative.length; left > 1; left -= left >> 1)
      if (cumulative[row + (left >> 1) - 1] <= level) row += left >> 1;
    return row;
  });
  return (nodes) => {
    const picked = nodes.origins.map((origin) => rows[origin]);
    return filledIn(withColumn(nodes, listed.leaves[0], picked), listed);
  };
}

export function afterSteps(first: Nodes | undefined, steps: readonly Step[]): Nodes | undefined {
  return steps.reduce((nodes, step) => nodes && step(nodes), first);
}
