// Views of an expression as a sum or a product, split by what its parts vary with.

import { add, div, isExponential, mul, neg, sub, sum } from "./algebra.js";
import { hasRow, hasTheta, isConstant, isMixed, type Node, node, Op, Varies } from "./node.js";
import { isNonNegative } from "./range.js";

export const isSum = (x: Node): boolean => x.op === Op.Add || x.op === Op.Sub;

/** A sum such as x − μ, of one part in the row and one in θ. Taken apart, it would lose digits. */
export const isResidual = (x: Node): boolean => isSum(x) && isMixed(x) && !x.args.some(isMixed);

/** The terms of a sum with their coefficients. Like terms are gathered, so that they cancel exactly. */
export function termsOf(expression: Node, keepsWhole: (x: Node) => boolean = isResidual): Map<Node, number> {
  const one = node(1);
  const terms = new Map<Node, number>();
  const gather = (x: Node, coefficient: number): void => {
    if (isSum(x) && !keepsWhole(x)) {
      gather(x.args[0], coefficient);
      gather(x.args[1], x.op === Op.Add ? coefficient : -coefficient);
    } else if (x.op === Op.Mul && isConstant(x.args[0])) {
      gather(x.args[1], coefficient * x.args[0].value);
    } else {
      const [term, share] = isConstant(x) ? [one, coefficient * x.value] : [x, coefficient];
      terms.set(term, (terms.get(term) ?? 0) + share);
    }
  };
  gather(expression, 1);
  return terms;
}

/** A sum with its like terms gathered. */
export const gathered = (x: Node): Node => sum([...termsOf(x, () => false)].map(([term, share]) => mul(share, term)));

/** a − b, without the terms that they share: (m + s) − (m − s) is 2s, however large m is. */
export function difference(a: Node, b: Node): Node {
  const plain = sub(a, b);
  return [...termsOf(plain, () => false).values()].includes(0) ? gathered(plain) : plain;
}

/** A sum as its part that is free of θ, and the rest. */
export function splitByTheta(expression: Node): { fixed: Node; varying: Node } {
  // A difference of two large offsets must be taken before it is scaled.
  const keepsWhole = (x: Node): boolean => isResidual(x) || x.varies === Varies.Input;
  const terms = [...termsOf(expression, keepsWhole)].map(([term, coefficient]) => mul(coefficient, term));
  return { fixed: sum(terms.filter((term) => !hasTheta(term))), varying: sum(terms.filter(hasTheta)) };
}

/** A product as a factor that is the same in every row, and the rest. */
export function factorsOf(x: Node): [common: Node, perRow: Node] {
  if (!hasRow(x)) return [x, node(1)];
  if (x.op !== Op.Mul && x.op !== Op.Div) return [node(1), x];
  const [a, b] = x.args.map(factorsOf);
  const combine = x.op === Op.Mul ? mul : div;
  return [combine(a[0], b[0]), combine(a[1], b[1])];
}

/** constant + Σ coefficient·feature, where the features are free of θ and the rest is the same in every row. */
export interface LinearForm {
  constant: Node;
  readonly coefficients: Map<Node, Node>;
}

export function linearFormOf(expression: Node): LinearForm | undefined {
  const form: LinearForm = { constant: node(0), coefficients: new Map() };
  const gather = (x: Node, scale: Node): boolean => {
    if (!hasRow(x)) {
      form.constant = add(form.constant, mul(scale, x));
    } else if (!hasTheta(x)) {
      form.coefficients.set(x, add(form.coefficients.get(x) ?? 0, scale));
    } else if (isSum(x)) {
      return gather(x.args[0], scale) && gather(x.args[1], x.op === Op.Add ? scale : neg(scale));
    } else {
      const [common, perRow] = factorsOf(x);
      return (isSum(perRow) || !hasTheta(perRow)) && gather(perRow, mul(scale, common));
    }
    return true;
  };
  return gather(expression, node(1)) ? form : undefined;
}

/** The same constraint without a factor that is never negative. */
export function simplified(constraint: Node): Node {
  if (constraint.op === Op.Mul && hasRow(constraint) && constraint.args.some(isExponential))
    return simplified(constraint.args[Number(isExponential(constraint.args[0]))]);
  const [common, perRow] = factorsOf(constraint);
  return hasRow(constraint) && isNonNegative(common) ? perRow : constraint;
}
