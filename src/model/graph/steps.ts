// Steps along a covariate, as at a change point.
import { add, mul, select, sub, sum } from "./algebra.js";
import { hasRow, is, isConstant, type Node, nodesOf, Op } from "./node.js";
import { substitution } from "./substitute.js";
import { termsOf } from "./terms.js";

/** A choice between two expressions that differs from row to row, and is no indicator of a support. */
export const isBranch = (x: Node): boolean =>
  x.op === Op.Select && hasRow(x.args[0]) && !x.args.some((arg) => is(arg, -Infinity));

const isStep = (x: Node): boolean =>
  isBranch(x) && x.args.slice(1).every((side) => Number.isFinite(side.value) && isConstant(side));

/** The test of an expression's first step, and the expression on either side of it. */
export function sidesOf(x: Node, counts = isStep): { test: Node; sides: Node[] } | undefined {
  const steps = nodesOf([x]).filter(counts);
  if (steps.length === 0) return undefined;
  const [test] = steps[0].args;
  const sideOf = (side: number): Node => {
    const chosen = new Map<Node, Node>();
    for (const step of steps) if (step.args[0] === test) chosen.set(step, substitution(chosen)(step.args[side]));
    return substitution(chosen)(x);
  };
  return { test, sides: [sideOf(1), sideOf(2)] };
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
