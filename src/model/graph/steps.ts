// Steps along a covariate, as at a change point.
import { add, mul, select, sub, sum } from "./algebra.js";
import { hasRow, isConstant, type Node, nodesOf, Op } from "./node.js";
import { substitution } from "./substitute.js";
import { termsOf } from "./terms.js";

const isStep = (x: Node): boolean =>
  x.op === Op.Select &&
  hasRow(x.args[0]) &&
  x.args.slice(1).every((side) => Number.isFinite(side.value) && isConstant(side));

/** The test of an expression's first step, and the expression on either side of it. */
export function sidesOf(x: Node): { test: Node; sides: Node[] } | undefined {
  const step = nodesOf([x]).find(isStep);
  if (!step) return undefined;
  const [test, ...levels] = step.args;
  return { test, sides: levels.map((level) => substitution(new Map([[step, level]]))(x)) };
}

/** a + (b − a)·step as a·(1 − step) + b·step, in which a leaves neither its name nor its rounding beyond the step. */
export function withSidesApart(x: Node): Node {
  const { test, sides = [] } = sidesOf(x) ?? {};
  const terms = sides.map((side) => [...termsOf(side, () => false)]);
  if (!test || !terms.flat().some(([term, share]) => share === 0 && !isConstant(term))) return x;
  const [then, otherwise] = terms.map((side) => sum(side.map(([term, share]) => mul(share, term))));
  const step = select(test, 1, 0);
  return add(mul(then, step), mul(otherwise, sub(1, step)));
}
