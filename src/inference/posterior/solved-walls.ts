// An integral is quick and sure where each wall of its region is an end of one parameter's range, given the earlier
// parameters. A wall that is linear or quadratic in its last parameter is solved for that here.

import { add, div, max, mul, neg, sqrt, sub } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { dependenceOn, is, type Node, node } from "../../model/graph/node.js";
import { isNonNegative, signOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import type { Structure } from "../../model/structure.js";
import { boundFrom } from "../../model/target/bounds.js";
import { branchesOf, jointOf } from "../../model/target/joint.js";

/** Expressions that are not negative within it. */
export type Piece = readonly Node[];

/** The same set as pieces in which the leaf has plain ends, unless it has those already or cannot be solved for. */
function solvedFor(leaf: Node, wall: Node): Piece[] | undefined {
  const [d, depends] = [differentiator(leaf), dependenceOn(leaf)];
  const at = (x: Node, value: Node): Node => substitution(new Map([[leaf, value]]))(x);
  const slope = d(wall);
  if (!depends(slope)) {
    if (signOf(slope) !== 0) return undefined;
    const root = neg(div(at(wall, node(0)), slope));
    return [
      [slope, sub(leaf, root)],
      [neg(slope), sub(root, leaf)],
    ];
  }
  const curvature = d(slope);
  if (depends(curvature) || is(curvature, 0) || signOf(curvature) === 0) return undefined;
  const vertex = neg(div(at(slope, node(0)), curvature));
  // The square of half the distance between the roots, which is negative where there are none.
  const square = div(mul(-2, at(wall, vertex)), curvature);
  const radius = sqrt(max(square, 0));
  const [above, below] = [sub(leaf, add(vertex, radius)), sub(sub(vertex, radius), leaf)];
  return signOf(curvature) > 0 ? [[square, above], [square, below], [neg(square)]] : [[square, neg(above), neg(below)]];
}

/** Each wall that is solved leaves one more for the earlier parameters, and may double the pieces. */
const MOST_STEPS = 6;

/** A piece as smaller ones that do not overlap, with as many walls as possible solved. */
export function withSolvedWalls(structure: Structure, piece: Piece, steps = MOST_STEPS): Piece[] {
  const constraints = piece.filter((wall) => !isNonNegative(wall));
  const { leaves, transforms } = jointOf(structure, branchesOf(structure)[0], { constraints });
  for (const wall of steps > 0 ? constraints : []) {
    const last = leaves.findLastIndex((leaf) => dependenceOn(leaf)(wall));
    const solved = last >= 0 && !transforms[last].limits && solvedFor(leaves[last], wall);
    const others = constraints.filter((other) => other !== wall);
    if (solved) return solved.flatMap((walls) => withSolvedWalls(structure, [...others, ...walls], steps - 1));
  }
  return [constraints];
}

/** Whether every wall of a piece is an end of its last parameter's range. */
export function isSolved(structure: Structure, piece: Piece): boolean {
  const { leaves } = jointOf(structure, branchesOf(structure)[0], { constraints: piece });
  return piece.every((wall) => {
    const last = leaves.findLast((leaf) => dependenceOn(leaf)(wall));
    return !last || boundFrom(wall, last) !== undefined;
  });
}
