// What an expression's graph proves about it, inside the ranges of its leaves. A "no" only means "not proved".
import { abs, add, div, mul, neg, square, sub, sum } from "../../model/graph/algebra.js";
import { differentiator } from "../../model/graph/derivative.js";
import { hasRow, hasTheta, is, isLeaf, memoised, type Node, node, nodesOf, Op } from "../../model/graph/node.js";
import { isNonNegative, rangeOf, signOf } from "../../model/graph/range.js";
import { isResidual } from "../../model/graph/terms.js";

export const isBounded = (x: Node): boolean => rangeOf(x).every(Number.isFinite);

/** Whether an expression is above 0 away from the ends of its leaves' ranges. */
function isPositive(x: Node): boolean {
  if (rangeOf(x)[0] > 0 || x.op === Op.Exp || x.op === Op.Sigmoid || x.op === Op.Softplus) return true;
  if (!isNonNegative(x)) return false;
  if (x.op === Op.Add) return x.args.every(isNonNegative) && x.args.some(isPositive);
  // A leaf does not reach its end, and a sigmoid does not reach 1.
  if (x.op === Op.Sub && x.args.some((arg) => hasTheta(arg) && (isLeaf(arg) || arg.op === Op.Sigmoid))) return true;
  return isLeaf(x) || ([Op.Mul, Op.Div, Op.Sqrt, Op.Square].includes(x.op as Op) && x.args.every(isPositive));
}

function isAnalyticStep(x: Node): boolean {
  const [a, b] = x.args;
  switch (x.op) {
    case Op.Log:
    case Op.Sqrt:
    case Op.LogGamma:
    case Op.FactorialRest:
      return isPositive(a);
    case Op.Log1p:
      return isPositive(add(1, a));
    case Op.Div:
      return !hasTheta(b) || isPositive(b) || rangeOf(b)[1] < 0;
    case Op.Select:
      return !hasTheta(a);
    default:
      return ![Op.Abs, Op.Floor, Op.Max, Op.Min, Op.Call].includes(x.op as Op);
  }
}

const stepsOf = (f: Node): Node[] => nodesOf([f]).filter(hasTheta);

export const isAnalytic = (f: Node): boolean => stepsOf(f).every(isAnalyticStep);

/** Analytic in θ but for terms such as |x − μ|. */
export const isAnalyticOffKinks = (f: Node): boolean =>
  stepsOf(f).every((x) => isAnalyticStep(x) || (x.op === Op.Abs && isResidual(x.args[0])));

/** Whether an expression is in one leaf alone, and strictly monotone: analytic, with a slope of one sign. */
export function isMonotoneIn(leaf: Node, f: Node): boolean {
  const slope = differentiator(leaf)(f);
  const isAlone = nodesOf([f]).every((x) => !isLeaf(x) || x === leaf);
  return isAlone && isAnalytic(f) && !is(slope, 0) && signOf(slope) !== 0;
}

/**
 * An expression in the row alone, of which a multiple bounds |f| at every θ. With `isCompact`, f is known to be
 * smooth on a closed box, so that whatever is free of the row is bounded.
 */
export function majorantOf(f: Node, isCompact: boolean): Node | null {
  return memoised<Node | null>((x, of) => {
    if (isBounded(x) || x.op === Op.Damp || (isCompact && !hasRow(x))) return node(1);
    if (!hasTheta(x)) return add(1, abs(x));
    if (x.op === Op.Div) return isBounded(div(1, x.args[1])) ? of(x.args[0]) : null;
    const [a, b] = x.args.map(of);
    if (x.op === Op.Add || x.op === Op.Sub) return a && b && add(a, b);
    if (x.op === Op.Mul) return a && b && mul(a, b);
    if (x.op === Op.Square) return a && square(a);
    return x.op === Op.Abs || x.op === Op.Softplus || x.op === Op.Log1pSquare ? a : null;
  })(f);
}

type Products = (readonly [statistic: Node, coefficient: Node])[];

/** Past this many products, an expression is not multiplied out. */
const MOST_PRODUCTS = 4096;

/** An expression as a sum of products, each of a part in the row and a part in θ. */
function productsOf(f: Node): Products | null {
  const one = node(1);
  return memoised<Products | null>((x, of) => {
    if (!hasRow(x)) return [[one, x]];
    const [a, b, c] = x.args;
    const isSum = x.op === Op.Add || x.op === Op.Sub;
    if (!isSum && !hasTheta(x)) return [[x, one]];
    if (x.op === Op.Deviance) return of(add(mul(a, c), sub(b, a)));
    if (!isSum && x.op !== Op.Mul && x.op !== Op.Square && x.op !== Op.Div) return null;
    if (x.op === Op.Div && hasTheta(b) && hasRow(b)) return null;
    const [left, right] = [of(a), of(x.op === Op.Div ? div(1, b) : (b ?? a))];
    if (!left || !right || (isSum ? left.length + right.length : left.length * right.length) > MOST_PRODUCTS)
      return null;
    if (isSum) return [...left, ...right.map(([t, eta]) => [t, x.op === Op.Add ? eta : neg(eta)] as const)];
    return left.flatMap(([s, alpha]) => right.map(([t, beta]) => [mul(s, t), mul(alpha, beta)] as const));
  })(f);
}

/** The η of a log-density Σ ηⱼ(θ)·Tⱼ(x) − ψ(θ) + h(x), if it has that form. */
export function naturalParametersOf(logDensity: Node): Node[] | undefined {
  const products = productsOf(logDensity)?.filter(([t, eta]) => hasRow(t) && hasTheta(eta));
  if (!products) return undefined;
  const statistics = [...new Set(products.map(([t]) => t))];
  return statistics.map((statistic) => sum(products.filter(([t]) => t === statistic).map(([, eta]) => eta)));
}
