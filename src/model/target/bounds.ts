// Turns constraints on θ into ends of its coordinates' ranges, so that the density is smooth inside them.

import { abs, add, div, max, min, neg, select, sub } from "../graph/algebra.js";
import { differentiator } from "../graph/derivative.js";
import { dependenceOn, hasRow, hasTheta, is, type Node, node } from "../graph/node.js";
import { isNonNegative, signOf } from "../graph/range.js";
import { solver } from "../graph/solve.js";
import { substitution } from "../graph/substitute.js";
import { termsOf } from "../graph/terms.js";
import { largest, smallest } from "../graph/total.js";
import type { Support } from "../support.js";

export interface Variable {
  readonly leaf: Node;
  readonly support: Support;
}

const finite = (end: Node): boolean => !is(end, Infinity) && !is(end, -Infinity);

/** The end that a constraint puts on a leaf, if it is a single one and holds for all rows at once. */
export function boundFrom(constraint: Node, leaf: Node): { isLower: boolean; end: Node } | undefined {
  const sign = signOf(differentiator(leaf)(constraint));
  const roots = solver(leaf)(constraint);
  if (sign === 0 || roots?.length !== 1) return undefined;
  const end = sign > 0 ? largest(roots[0]) : smallest(roots[0]);
  return end && { isLower: sign > 0, end };
}

/**
 * A constraint on one leaf whose slope is a covariate: rows where that is positive give a lower end, and rows where it
 * is negative an upper one. Either is infinite if there are no such rows. `level` is the constraint that the rows with
 * a slope of 0 leave.
 */
function endsByRow(constraint: Node, leaf: Node): { slope: Node; lower: Node; upper: Node; level: Node } | undefined {
  const slope = differentiator(leaf)(constraint);
  const intercept = substitution(new Map([[leaf, node(0)]]))(constraint);
  if (!hasRow(slope) || hasTheta(slope) || hasTheta(intercept)) return undefined;
  const root = neg(div(intercept, slope));
  return {
    slope,
    lower: largest(select(neg(slope), -Infinity, root)) as Node,
    upper: smallest(select(slope, Infinity, root)) as Node,
    level: smallest(select(neg(abs(slope)), intercept, 0)) as Node,
  };
}

/**
 * Narrows the variables' supports by constraints, each an expression that must not be negative. A constraint
 * bounds the last variable in it, and that the variable's range is not empty is a constraint on the earlier
 * ones (Fourier–Motzkin elimination). What cannot be used in this way is given back.
 */
export function narrow(
  variables: readonly Variable[],
  constraints: readonly Node[],
  indicatesRows = false,
): { supports: Support[]; rest: Node[] } {
  const supports = variables.map(({ support }) => support);
  const rest: Node[] = [];
  let open = [...constraints];
  for (let k = variables.length - 1; k >= 0; k--) {
    const { leaf, support } = variables[k];
    const depends = dependenceOn(leaf);
    const [lowers, uppers] = [[support.lower], [support.upper]];
    const own = open.filter(depends);
    const byRow = own.map((constraint) =>
      support.discrete || indicatesRows ? undefined : endsByRow(constraint, leaf),
    );
    const opposes = (a: Node, b: Node): boolean => [...termsOf(add(a, b)).values()].every((share) => share === 0);
    for (const [index, constraint] of own.entries()) {
      const bound = boundFrom(constraint, leaf);
      const ends = !bound && byRow[index];
      if (ends) {
        // A transform must know which of its ends are finite. Both are where two constraints face each other.
        const isPaired = byRow.some((other) => other && opposes(other.slope, ends.slope));
        if (isPaired || finite(support.lower)) lowers.push(ends.lower);
        if (isPaired || finite(support.upper)) uppers.push(ends.upper);
        rest.push(
          isPaired ? ends.level : sub(leaf, ends.lower),
          ...(isPaired ? [] : [sub(ends.upper, leaf), ends.level]),
        );
        continue;
      }
      if (bound) (bound.isLower ? lowers : uppers).push(bound.end);
      // Where the root of a curved constraint is NaN, it holds everywhere or nowhere.
      // A list keeps all its values, so its ends only tell whether any is left.
      if (!bound || support.values || hasTheta(differentiator(leaf)(constraint))) rest.push(constraint);
    }
    const gaps = lowers.flatMap((lower, i) =>
      uppers.flatMap((upper, j) => (i + j > 0 && finite(lower) && finite(upper) ? [sub(upper, lower)] : [])),
    );
    open = [...open.filter((constraint) => !depends(constraint)), ...gaps.filter((gap) => !isNonNegative(gap))];
    supports[k] = { ...support, lower: lowers.reduce((a, b) => max(a, b)), upper: uppers.reduce((a, b) => min(a, b)) };
  }
  return { supports, rest: [...rest, ...open] };
}
