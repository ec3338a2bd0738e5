// A rule for many normal covariates that act through a few linear predictors. In the standard normal variables behind
// them, it has a trapezoid rule along each direction in which a predictor changes. Across the others a score is most
// often linear, and the 2q points ±√q·eⱼ give every moment up to the third (Stroud 1971, formula Eₙ^r² 3-1).
import { exp } from "../../kernel/math.js";
import { emit, latticePoints } from "../../kernel/programs.js";
import { add, mul } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { column, type Node } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import type { Observed } from "../../model/structure.js";
import { dot } from "../vectors.js";
import type { Nodes } from "./nodes.js";
import { type ListedRows, parentsOf, type RowLaw } from "./row-law.js";

/** By the number of directions, the nodes along each in the rule and in its check. */
const SIZES = [
  [1, 1],
  [96, 80],
  [48, 41],
];

/** The normal variables whose parents are all among them. The last of a row is never one. */
export function normalBlockOf({ variables }: RowLaw): Observed[] {
  const block: Observed[] = [];
  for (const variable of variables.slice(0, -1)) {
    const isRooted = parentsOf(variable).every((parent) => block.some(({ leaf }) => leaf === parent));
    if (variable.law.family === "normal" && isRooted) block.push(variable);
  }
  return block;
}

/** The basis with each vector added, by Gram–Schmidt, unless it lies in the span so far. */
function extended(basis: readonly number[][], vectors: readonly number[][]): number[][] {
  const all = [...basis];
  for (const vector of vectors) {
    const rest = all.reduce((left, unit) => left.map((entry, k) => entry - dot(left, unit) * unit[k]), vector);
    const length = Math.sqrt(dot(rest, rest));
    if (length > 1e-7 * Math.sqrt(dot(vector, vector))) all.push(rest.map((entry) => entry / length));
  }
  return all;
}

interface Point {
  readonly z: readonly number[];
  readonly weight: number;
}

const along = (unit: readonly number[], distance: number, weight: number): Point => ({
  z: unit.map((entry) => distance * entry),
  weight,
});

/** The step balances the error from the tails against that from the spacing. */
function trapezoid(unit: readonly number[], size: number): Point[] {
  const step = Math.min(18, 2.1 * Math.sqrt(size)) / size;
  const places = Array.from({ length: size }, (_, j) => step * (j - 0.5 * (size - 1)));
  return places.map((z) => along(unit, z, exp(-0.5 * z * z)));
}

const sumsOf = (a: readonly Point[], b: readonly Point[]): Point[] =>
  a.flatMap((p) => b.map((q) => ({ z: p.z.map((entry, k) => entry + q.z[k]), weight: p.weight * q.weight })));

/** Gives the rule at some inputs, or `undefined` where the predictors span too much. `lines` are some typical rows. */
export function ridgeRuleOf(block: readonly Observed[], width: number, predictors: readonly Node[]) {
  const standard = block.map((_, k) => column(width + k));
  const values = new Map<Node, Node>();
  for (const [k, { leaf, law }] of block.entries())
    values.set(leaf, substitution(values)(add(law.args[0], mul(law.args[1], standard[k]))));
  const slopes = predictors.map(substitution(values)).flatMap((f) => standard.map((z) => differentiator(z)(f)));
  const [ofSlopes, ofValues] = [slopes, [...values.values()]].map((emits) => compile([], { emits }));

  return (inputs: readonly number[], lines: Nodes): ListedRows | undefined => {
    const p = block.length;
    const scattered = latticePoints(p, 1, 2 * p + lines.count).map((levels) => levels.map((level) => 2 * level - 1));
    const columns = [...lines.columns, ...scattered.map((entries) => entries.subarray(2 * p))];
    const found = emit(ofSlopes, slopes.length, { inputs, points: { count: lines.count, columns } });
    const gradients = predictors.flatMap((_, f) =>
      Array.from(lines.weights, (_, j) => standard.map((_, k) => found[f * p + k][j])),
    );
    const ridges = extended([], gradients);
    if (ridges.length >= SIZES.length) return undefined;
    // The check has another basis, and two radii, so that it differs in any higher moment.
    const [rule, check] = [[1], [0.5, 1.5]].map((shells, which): ListedRows => {
      const others = Array.from({ length: p }, (_, j) => scattered.map((entries) => entries[which * p + j]));
      const across = extended(ridges, others).slice(ridges.length);
      const radii = shells.flatMap((shell) => [1, -1].map((side) => side * Math.sqrt(shell * across.length)));
      const star = across.flatMap((unit) => radii.map((radius) => along(unit, radius, 1)));
      const points = [...ridges.map((unit) => trapezoid(unit, SIZES[ridges.length][which])), star].reduce(sumsOf);
      const [count, mass] = [points.length, points.reduce((sum, { weight }) => sum + weight, 0)];
      const z = standard.map((_, k) => Float64Array.from(points, (point) => point.z[k]));
      return {
        leaves: block.map(({ leaf }) => leaf),
        columns: emit(ofValues, p, { inputs, points: { count, columns: [...new Array(width).fill(z[0]), ...z] } }),
        weights: Float64Array.from(points, ({ weight }) => weight / mass),
      };
    });
    return { ...rule, check };
  };
}
