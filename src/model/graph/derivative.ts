import { cached } from "../../cached.js";
import {
  add,
  cos,
  damp,
  div,
  exp,
  factorialRest,
  log,
  logGamma,
  mul,
  neg,
  select,
  sigmoid,
  sin,
  square,
  sub,
  sum,
} from "./algebra.js";
import { LOG_SQRT_2PI } from "./constants.js";
import { hasRow, is, isMixed, memoised, type Node, node, nodesOf, Op, Symbolic } from "./node.js";
import { isSum, linearFormOf } from "./terms.js";
import { total } from "./total.js";

/** The derivative of a function of one argument `a`, whose value is `x`. */
function outerSlope(x: Node, a: Node): Node {
  switch (x.op) {
    case Op.Square:
      return mul(2, a);
    case Op.Sqrt:
      return div(0.5, x);
    case Op.Abs:
      return select(a, 1, -1);
    case Op.Exp:
      return x;
    case Op.Expm1:
      return exp(a);
    case Op.Log:
      return div(1, a);
    case Op.Log1p:
      return div(1, add(1, a));
    case Op.Sin:
      return cos(a);
    case Op.Cos:
      return neg(sin(a));
    case Op.Sigmoid:
      return mul(x, sigmoid(neg(a)));
    case Op.Softplus:
      return sigmoid(a);
    case Op.Log1pSquare:
      return mul(2, damp(a));
    case Op.LogNormalCdf:
      return exp(sub(sub(mul(-0.5, square(a)), x), LOG_SQRT_2PI));
    case Op.LogGamma:
      return logGamma(a, x.args[1].value + 1);
    case Op.FactorialRest:
      return factorialRest(a, x.args[1].value + 1);
    default:
      return node(0);
  }
}

type Differentiator = (x: Node) => Node;

const featureCountOf = cached((x: Node) => linearFormOf(x)?.coefficients.size ?? 0);
const isPredictor = (x: Node): boolean => isSum(x) && isMixed(x) && featureCountOf(x) > 1;

/** The largest sums in an expression that are linear in several features of the row. */
const predictorsIn = cached((x: Node) =>
  nodesOf([x], (part) => !isMixed(part) || isPredictor(part)).filter(isPredictor),
);

const partialsBy = cached((_: Node) => new Map<string, Differentiator>());

/** Differentiates by a node while the predictors stay as they are. All terms of a Hessian share what this finds. */
function partialOf(by: Node, predictors: readonly Node[]): Differentiator {
  const [known, key] = [partialsBy(by), predictors.map(({ id }) => id).join()];
  if (!known.has(key)) known.set(key, holding(predictors, by));
  return known.get(key) as Differentiator;
}

/**
 * The chain rule through a summand's linear predictors. The work on a row is then done once for each predictor, and each
 * coefficient only multiplies that by its feature.
 */
function throughPredictors(summand: Node, leaf: Node, d: Differentiator): Node {
  const predictors = predictorsIn(summand);
  if (predictors.length === 0 || hasRow(leaf)) return d(summand);
  const partial = (by: Node): Node => partialOf(by, predictors)(summand);
  return sum([partial(leaf), ...predictors.map((each) => (is(d(each), 0) ? 0 : mul(partial(each), d(each))))]);
}

/** A function that differentiates by one leaf. At a kink it gives the slope on one side. */
export const differentiator = (leaf: Node): Differentiator => holding([], leaf);

function holding(held: readonly Node[], leaf: Node): Differentiator {
  const zero = node(0);
  return memoised((x, d) => {
    if (x === leaf) return node(1);
    if (held.includes(x) || (x.varies & leaf.varies) === 0) return zero;
    if (x.op === Op.Total) return total(throughPredictors(x.args[0], leaf, d), x.args[1]);
    if (x.args.every((arg) => is(d(arg), 0))) return zero;
    const [a, b, c] = x.args;
    switch (x.op) {
      case Op.Add:
        return add(d(a), d(b));
      case Op.Sub:
        return sub(d(a), d(b));
      case Op.Mul:
        return add(mul(d(a), b), mul(a, d(b)));
      case Op.Div:
        return div(sub(d(a), mul(x, d(b))), b);
      case Op.Max:
        return select(sub(a, b), d(a), d(b));
      case Op.Min:
        return select(sub(a, b), d(b), d(a));
      case Op.Select:
        return select(a, d(b), d(c));
      case Op.Damp:
        // In this order no product overflows, even for an outlier of 1e300.
        return sub(mul(div(1, add(1, square(a))), d(a)), mul(2, mul(x, mul(x, d(a)))));
      case Op.Deviance:
        return add(mul(c, d(a)), mul(sub(b, a), d(log(b))));
      case Symbolic.LogAddExp:
        return add(mul(sigmoid(sub(a, b)), d(a)), mul(sigmoid(sub(b, a)), d(b)));
      case Op.Call:
        return sum(
          x.args.map((arg, k) => (is(d(arg), 0) ? 0 : mul(d(arg), x.subroutine?.slope?.(x.value, k, x.args) ?? NaN))),
        );
      default:
        return mul(outerSlope(x, a), d(a));
    }
  });
}

export interface Derivatives {
  readonly gradient: Node[];
  /** The lower triangle, row by row. */
  readonly hessian: Node[];
}

export function derivativesOf(f: Node, leaves: readonly Node[]): Derivatives {
  const by = leaves.map(differentiator);
  const gradient = by.map((d) => d(f));
  return { gradient, hessian: gradient.flatMap((slope, i) => by.slice(0, i + 1).map((d) => d(slope))) };
}

/** The lower triangle of v·vᵀ, in the order of a Hessian's. */
export const outerProduct = (vector: readonly Node[]): Node[] =>
  vector.flatMap((a, i) => vector.slice(0, i + 1).map((b) => mul(a, b)));
