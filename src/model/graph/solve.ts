import { add, div, exp, expm1, log, log1p, logit, mul, neg, sqrt, square, sub } from "./algebra.js";
import { differentiator } from "./derivative.js";
import { dependenceOn, is, isConstant, memoised, type Node, node, Op } from "./node.js";
import { substitution } from "./substitute.js";

/** Each `abs` or square around the leaf doubles the roots. */
const MOST_ROOTS = 64;

/** Values of the argument at `index` for which the operation of `x` gives `y`. */
function inverses(x: Node, index: number, y: Node): Node[] | undefined {
  const other = x.args[1 - index];
  const bothSigns = (root: Node): Node[] => (is(root, 0) ? [root] : [root, neg(root)]);
  switch (x.op) {
    case Op.Add:
      return [sub(y, other)];
    case Op.Sub:
      return [index === 0 ? add(y, other) : sub(other, y)];
    case Op.Mul:
      return [div(y, other)];
    case Op.Div:
      return index === 0 ? [mul(y, other)] : is(y, 0) ? [] : [div(other, y)];
    case Op.Square:
      return bothSigns(sqrt(y));
    case Op.Abs:
      return bothSigns(y);
    case Op.Sqrt:
      return [square(y)];
    case Op.Exp:
      return [log(y)];
    case Op.Expm1:
      return [log1p(y)];
    case Op.Log:
      return [exp(y)];
    case Op.Log1p:
      return [expm1(y)];
    case Op.Sigmoid:
      return [logit(y)];
    case Op.Softplus:
      return [log(expm1(y))];
    default:
      return undefined;
  }
}

/**
 * A function that solves expression = value for one leaf. It gives all the roots, of which some may
 * evaluate to NaN, or `undefined` where it cannot tell.
 */
export function solver(leaf: Node): (expression: Node, value?: Node) => Node[] | undefined {
  const depends = dependenceOn(leaf);
  const d = differentiator(leaf);
  const atZero = substitution(new Map([[leaf, node(0)]]));
  const all = (parts: (Node[] | undefined)[]): Node[] | undefined =>
    parts.every((roots) => roots !== undefined) ? parts.flat() : undefined;

  const solve = (x: Node, y: Node = node(0), ways = 1): Node[] | undefined => {
    if (ways > MOST_ROOTS) return undefined;
    if (isConstant(y) && !Number.isFinite(y.value)) return [];
    if (x === leaf) return [y];
    const involved = x.args.filter(depends);
    if (involved.length === 1) {
      const values = inverses(x, x.args.indexOf(involved[0]), y);
      return values && all(values.map((value) => solve(involved[0], value, ways * values.length)));
    }
    if (x.op === Op.Mul && is(y, 0)) return all(involved.map((factor) => solve(factor, y, ways)));
    return depends(d(x)) || is(d(x), 0) ? undefined : [div(sub(y, atZero(x)), d(x))];
  };
  return (expression, value) => (depends(expression) ? solve(expression, value) : []);
}

/** For an expression that is a·y + b, gives a. */
export function slopesIn(y: Node): (x: Node) => Node | null {
  const hasY = dependenceOn(y);
  return memoised<Node | null>((x, slopeOf) => {
    if (x === y || !hasY(x)) return node(x === y ? 1 : 0);
    const [a, b] = x.args;
    const isLinear =
      x.op === Op.Add || x.op === Op.Sub || (x.op === Op.Mul && !x.args.every(hasY)) || (x.op === Op.Div && !hasY(b));
    const [ofA, ofB] = isLinear ? x.args.map(slopeOf) : [];
    if (!ofA || !ofB) return null;
    if (x.op === Op.Add || x.op === Op.Sub) return x.op === Op.Add ? add(ofA, ofB) : sub(ofA, ofB);
    return x.op === Op.Div ? div(ofA, b) : hasY(a) ? mul(ofA, b) : mul(a, ofB);
  });
}
