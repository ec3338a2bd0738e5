import { emit, evaluate } from "../../src/kernel/programs.js";
import { compile } from "../../src/model/program/compile.js";

export const pointsOf = (columns, weights) => ({
  count: columns[0].length,
  columns: columns.map((column) => Float64Array.from(column)),
  weights: weights && Float64Array.from(weights),
});

/** The values of some nodes at one θ. */
export const valuesAt = (nodes, theta = []) => Array.from(evaluate(compile(nodes), { thetas: theta }));

/** A node's value in each row. */
export const rowsOf = (node, columns, theta = []) =>
  Array.from(emit(compile([], { emits: [node] }), 1, { points: pointsOf(columns), thetas: theta })[0]);
