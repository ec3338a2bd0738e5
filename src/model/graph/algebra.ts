// Builders of expressions. Each rewrites what it can, for one of two ends: to keep digits that the plain
// form would lose, such as log(1 − p) for p near 1, or to move work from the rows onto θ alone.
import { hasRow, hasTheta, is, isConstant, make, type Node, node, Op, type Operand, Symbolic, same } from "./node.js";
import { isNonNegative, rangeOf } from "./range.js";

const isNegation = (x: Node): boolean => x.op === Op.Mul && is(x.args[0], -1);

export const isExponential = (x: Node): boolean => x.op === Op.Exp;

/** Orders the arguments of + and ×: what varies less comes first. */
function ordered(a: Node, b: Node): [Node, Node] {
  return (a.varies - b.varies || a.id - b.id) <= 0 ? [a, b] : [b, a];
}

/** Whether `x` is a fixed offset plus something in θ. */
const isShifted = (x: Node): boolean => x.op === Op.Add && !hasTheta(x.args[0]) && hasTheta(x.args[1]);

/** Whether `x` is a fixed upper end less a distance from it. */
const isMirrored = (x: Node): boolean =>
  x.op === Op.Sub &&
  !hasTheta(x.args[0]) &&
  hasTheta(x) &&
  (x.args[1].op === Op.Exp || (x.args[1].op === Op.Mul && x.args[1].args[1].op === Op.Sigmoid));

export function add(left: Operand, right: Operand): Node {
  const [a, b] = ordered(node(left), node(right));
  if (is(a, 0)) return b;
  if (is(b, 0)) return a;
  if (is(a, 1) && b.op === Op.Expm1) return exp(b.args[0]);
  if (isNegation(b)) return sub(a, b.args[1]);
  if (isNegation(a)) return sub(b, a.args[1]);
  return make(Op.Add, [a, b]);
}

/** The z of Φ(z), if that is what an expression is. */
export const probitOf = (x: Node): Node | undefined =>
  x.op === Op.Exp && x.args[0].op === Op.LogNormalCdf ? x.args[0].args[0] : undefined;

/** w − w·σ(u) = w·σ(−u): the distance of a bounded parameter from its upper end. */
function complement(whole: Node, part: Node): Node | undefined {
  if (is(whole, 1) && part.op === Op.Sigmoid) return sigmoid(neg(part.args[0]));
  const z = is(whole, 1) && probitOf(part);
  if (z) return exp(logNormalCdf(neg(z)));
  if (part.op !== Op.Mul) return undefined;
  const isWidth = (x: Node): boolean => same(x, whole) || (x.op === Op.Abs && x.args[0] === whole);
  const at = part.args.findIndex((arg, index) => arg.op === Op.Sigmoid && isWidth(part.args[1 - index]));
  return at >= 0 ? mul(part.args[1 - at], sigmoid(neg(part.args[at].args[0]))) : undefined;
}

export function sub(left: Operand, right: Operand): Node {
  const [a, b] = [node(left), node(right)];
  if (is(b, 0)) return a;
  if (is(a, 0)) return neg(b);
  if (a === b && !isConstant(a)) return node(0);
  if (isNegation(b)) return add(a, b.args[1]);
  if (a.op === Op.Add && a.args.includes(b)) return a.args[1 - a.args.indexOf(b)];
  // Large offsets cancel first, and exactly.
  if (isShifted(b) && !hasTheta(a)) return sub(sub(a, b.args[0]), b.args[1]);
  if (isShifted(a) && !hasTheta(b)) return add(sub(a.args[0], b), a.args[1]);
  if (a.op === Op.Sub && !hasTheta(a.args[0]) && hasTheta(a) && !hasTheta(b)) return sub(sub(a.args[0], b), a.args[1]);
  if (b.op === Op.Sub && same(b.args[0], a)) return b.args[1];
  if (isMirrored(b) && !hasTheta(a)) return add(sub(a, b.args[0]), b.args[1]);
  return complement(a, b) ?? make(Op.Sub, [a, b]);
}

export function mul(left: Operand, right: Operand): Node {
  const [a, b] = ordered(node(left), node(right));
  if (is(a, 0) || is(b, 1)) return a;
  if (is(a, 1) || is(b, 0)) return b;
  if (a === b) return square(a);
  if (a.op === Op.Exp && b.op === Op.Exp && hasRow(a) === hasRow(b)) return exp(add(a.args[0], b.args[0]));
  if (b.op === Op.Mul) {
    const [factor, rest] = b.args;
    const cheaper = hasRow(rest) ? !hasRow(a) && !hasRow(factor) : isConstant(a) && isConstant(factor);
    if (cheaper) return mul(mul(a, factor), rest);
  }
  return make(Op.Mul, [a, b]);
}

export function div(left: Operand, right: Operand): Node {
  const [a, b] = [node(left), node(right)];
  if (is(b, 1) || (is(a, 0) && !isConstant(b))) return a;
  if (b.op === Op.Exp) return mul(a, exp(neg(b.args[0])));
  if (b.op === Op.Div && is(b.args[0], 1)) return mul(a, b.args[1]);
  if (hasRow(a) && hasTheta(a) && !hasRow(b)) return mul(a, div(1, b));
  return make(Op.Div, [a, b]);
}

export const neg = (x: Operand): Node => mul(-1, x);

/** Adds in pairs, so that a long sum makes a shallow graph. */
export function sum(terms: readonly Operand[]): Node {
  if (terms.length <= 1) return node(terms[0] ?? 0);
  const half = terms.length >> 1;
  return add(sum(terms.slice(0, half)), sum(terms.slice(half)));
}

/** Builds a function of one argument, trying its rewrite first. */
function unary(op: Op, rewrite?: (x: Node) => Node | undefined | false): (x: Operand) => Node {
  return (operand) => {
    const x = node(operand);
    return (!isConstant(x) && rewrite?.(x)) || make(op, [x]);
  };
}

type Unary = (x: Operand) => Node;

export const square: Unary = unary(Op.Square, (x) => {
  if (isNegation(x) || x.op === Op.Abs) return square(x.args[x.args.length - 1]);
  return x.op === Op.Sqrt && isNonNegative(x.args[0]) && x.args[0];
});

export const sqrt: Unary = unary(Op.Sqrt, (x) => {
  if (x.op === Op.Square) return abs(x.args[0]);
  if (x.op === Op.Exp) return exp(mul(0.5, x.args[0]));
  return x.op === Op.Mul && x.args[1].op === Op.Exp && !hasRow(x) && mul(sqrt(x.args[0]), sqrt(x.args[1]));
});

export const abs: Unary = unary(Op.Abs, (x) => {
  if (isNonNegative(x)) return x;
  // Whether a term has a kink must not seem to depend on its scale.
  return x.op === Op.Mul && !hasRow(x.args[0]) && hasRow(x) && mul(abs(x.args[0]), abs(x.args[1]));
});

export const exp: Unary = unary(Op.Exp, (x) => x.op === Op.Log && isNonNegative(x.args[0]) && x.args[0]);

export const log: Unary = unary(Op.Log, (x) => {
  const [a, b] = x.args;
  if (x.op === Op.Exp) return a;
  if (x.op === Op.Sigmoid) return neg(softplus(neg(a)));
  if (x.op === Op.Sqrt) return mul(0.5, log(a));
  if (x.op === Op.Square && isNonNegative(a)) return mul(2, log(a));
  if (x.op === Op.Mul && (x.args.every(isNonNegative) || x.args.some(isExponential))) return add(log(a), log(b));
  if (x.op === Op.Div && x.args.every(isNonNegative)) return sub(log(a), log(b));
  if (x.op === Op.Add && is(a, 1)) return log1p(b);
  return x.op === Op.Sub && is(a, 1) && log1p(neg(b));
});

export const log1p: Unary = unary(Op.Log1p, (x) => {
  if (x.op === Op.Exp) return softplus(x.args[0]);
  if (x.op === Op.Square) return log1pSquare(x.args[0]);
  const rest = isNegation(x) && sub(1, x.args[1]);
  return rest && rest.op !== Op.Sub && log(rest);
});

export const expm1: Unary = unary(Op.Expm1);
export const floor: Unary = unary(Op.Floor);
export const sin: Unary = unary(Op.Sin);
export const cos: Unary = unary(Op.Cos);
export const sigmoid: Unary = unary(Op.Sigmoid);
export const softplus: Unary = unary(Op.Softplus);
export const log1pSquare: Unary = unary(Op.Log1pSquare);
export const damp: Unary = unary(Op.Damp);
export const logNormalCdf: Unary = unary(Op.LogNormalCdf);
export const logit: Unary = (p) => sub(log(p), log(sub(1, p)));

export const logGamma = (x: Operand, order = 0): Node => make(Op.LogGamma, [node(x), node(order)]);

/** log x! − x log x + x, which stays small where its parts are huge. */
export const factorialRest = (x: Operand, order = 0): Node => make(Op.FactorialRest, [node(x), node(order)]);

/** x log(x/m) − x + m, free of cancellation near x = m (Loader 2000). */
export function deviance(x: Operand, m: Operand): Node {
  return is(node(x), 0) ? node(m) : make(Op.Deviance, [node(x), node(m), sub(log(x), log(m))]);
}

function wholePower(base: Node, exponent: number): Node {
  if (exponent < 0) return div(1, wholePower(base, -exponent));
  if (exponent <= 1) return exponent === 0 ? node(1) : base;
  return exponent % 2 === 0 ? square(wholePower(base, exponent / 2)) : mul(base, wholePower(base, exponent - 1));
}

export function pow(base: Operand, exponent: Operand): Node {
  const power = node(exponent);
  if (isConstant(power) && Number.isSafeInteger(power.value)) return wholePower(node(base), power.value);
  return is(power, 0.5) ? sqrt(base) : exp(mul(power, log(base)));
}

export function max(left: Operand, right: Operand): Node {
  const [a, b] = [node(left), node(right)];
  if (a === b || rangeOf(a)[0] >= rangeOf(b)[1]) return a;
  return rangeOf(b)[0] >= rangeOf(a)[1] ? b : make(Op.Max, [a, b]);
}

export function min(left: Operand, right: Operand): Node {
  const [a, b] = [node(left), node(right)];
  if (a === b || rangeOf(a)[1] <= rangeOf(b)[0]) return a;
  return rangeOf(b)[1] <= rangeOf(a)[0] ? b : make(Op.Min, [a, b]);
}

/** `then` where `test` ≥ 0, and `otherwise` where it is negative or NaN. */
export function select(test: Node, then: Operand, otherwise: Operand): Node {
  const [a, b] = [node(then), node(otherwise)];
  if (same(a, b) || isNonNegative(test)) return a;
  return rangeOf(test)[1] < 0 ? b : make(Op.Select, [test, a, b]);
}

export function logAddExp(a: Node, b: Node): Node {
  if (is(a, -Infinity) || is(b, -Infinity)) return is(a, -Infinity) ? b : a;
  if (isConstant(a) && isConstant(b)) return add(max(a, b), softplus(neg(abs(sub(a, b)))));
  return make(Symbolic.LogAddExp, [a, b]);
}

/** The entry of `values` at a whole `index`, found by bisection. */
export function pick(index: Node, values: readonly Node[], first = 0): Node {
  if (values.length === 1) return values[0];
  const half = values.length >> 1;
  const upper = pick(index, values.slice(half), first + half);
  return select(sub(index, first + half), upper, pick(index, values.slice(0, half), first));
}
