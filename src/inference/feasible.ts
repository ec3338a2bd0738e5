// Where the data allows only a small region of θ, as under uniform noise, a search that compares log-densities sees −∞
// everywhere. The linear constraints then give a starting point.
import type { Points } from "../kernel/memory.js";
import { emit, evaluate } from "../kernel/programs.js";
import { differentiator } from "../model/graph/derivative.js";
import { hasRow, hasTheta, type Node, node, nodesOf, Op } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { compile } from "../model/program/compile.js";
import { coordinatesOf, type Joint } from "../model/target/joint.js";
import { POLYTOPE_DIMENSIONS, pointWithin } from "../model/target/polytope.js";

const ARITHMETIC: ReadonlySet<number> = new Set([Op.Coordinate, Op.Add, Op.Sub, Op.Mul, Op.Div]);

/**
 * Whether an expression uses only arithmetic on θ. A constant slope alone does not prove it linear, since a step has
 * one too.
 */
const isArithmetic = (x: Node): boolean => nodesOf([x]).every((part) => !hasTheta(part) || ARITHMETIC.has(part.op));

/**
 * Coordinates at which all of the joint's linear constraints hold; "empty" where they contradict each other; or
 * `undefined` where they do not tell.
 */
export function feasibleStart(
  joint: Joint,
  inputs: readonly number[],
  points: Points,
): ArrayLike<number> | "empty" | undefined {
  const { leaves, constraints, places } = joint;
  if (leaves.length > POLYTOPE_DIMENSIONS) return undefined;
  const slopes = leaves.map(differentiator);
  const atZero = substitution(new Map(leaves.map((leaf) => [leaf, node(0)])));
  const linear = constraints.flatMap((constraint) => {
    const emits = [atZero(constraint), ...slopes.map((slope) => slope(constraint))];
    if (emits.some(hasTheta) || !isArithmetic(constraint)) return [];
    const rows = hasRow(constraint) ? points : { count: 1, columns: [] };
    return [emit(compile([], { emits }), emits.length, { inputs, points: rows })];
  });
  const values = pointWithin(linear, leaves.length);
  if (!Array.isArray(values)) return values;
  const theta = joint.theta.map((_, place) => node(values[places.indexOf(place)] ?? 0));
  return evaluate(compile([...coordinatesOf(joint, theta).values()]), { inputs, points });
}
