// How many digits a residual has near its zeros, and a rewriting that saves some.
import { abs, add, expm1, min, mul, neg, select, sigmoid, sub, sum } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { coordinate, hasTheta, isConstant, make, memoised, type Node, node, Op } from "../../model/graph/node.js";
import { substitution, withArguments } from "../../model/graph/substitute.js";
import { isSum } from "../../model/graph/terms.js";

/** The derivative of a node's own operation by each of its arguments. */
function partialsOf(x: Node): Node[] {
  const stand = x.args.map((argument, k) => (hasTheta(argument) ? coordinate(k) : argument));
  const operation = make(x.op, stand, x.value, x.subroutine);
  const back = substitution(new Map([[operation, x], ...stand.map((each, k): [Node, Node] => [each, x.args[k]])]));
  return stand.map((each) => (hasTheta(each) ? back(differentiator(each)(operation)) : node(0)));
}

/** Makes a function that gives an expression's rounding error to first order (Higham 2002, section 3.3). */
export const roundingErrors = (): ((x: Node) => Node) =>
  memoised<Node>((x, errorOf) => {
    if (!hasTheta(x)) return node(0);
    const [a, b, c] = x.args;
    if (x.op === Op.Select) return select(a, errorOf(b), errorOf(c));
    const carried = x.args.length > 0 ? partialsOf(x).map((partial, k) => mul(abs(partial), errorOf(x.args[k]))) : [];
    // The log of a density of 0 is exact.
    return select(sub(Number.MAX_VALUE, abs(x)), sum([mul(Number.EPSILON / 2, abs(x)), ...carried]), 0);
  });

/** σ(y) − σ(−y), which is how tanh is written, as a product. */
function asTanh({ op, args: [a, b] }: Node): Node | undefined {
  if (op !== Op.Sub || a.op !== Op.Sigmoid || b !== sigmoid(neg(a.args[0]))) return undefined;
  const y = min(a.args[0], 80);
  return mul(expm1(y), sigmoid(neg(y)));
}

/** The same expression with the like terms of each sum gathered, so that offsets cancel before they cost digits. */
export const regrouped = (expression: Node): Node =>
  memoised<Node>((whole, regroup) => {
    const plain = withArguments(whole, whole.args.map(regroup));
    if (!isSum(plain)) return plain;
    const terms = new Map<Node, number>();
    let [constant, size] = [0, 0];
    const gather = (x: Node, share: number): void => {
      const [a, b] = x.args;
      if (isConstant(x)) [constant, size] = [constant + share * x.value, size + Math.abs(share * x.value)];
      else if (x.op === Op.Mul && isConstant(a)) gather(b, share * a.value);
      else if (!isSum(x)) terms.set(x, (terms.get(x) ?? 0) + share);
      else for (const [k, each] of x.args.entries()) gather(each, k === 1 && x.op === Op.Sub ? -share : share);
    };
    gather(asTanh(plain) ?? plain, 1);
    // What rounding has left of constants that cancel would move the truth off its singular point.
    const offset = size < Infinity && Math.abs(constant) < 8 * Number.EPSILON * size ? 0 : constant;
    return add(offset, sum([...terms].map(([term, share]) => mul(share, term))));
  })(expression);
