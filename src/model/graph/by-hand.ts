// Quotients, logs and powers as people write them out by hand. Each is rewritten to the form that a built-in function has,
// which does not overflow on the way to a finite value, and which shows a mixture or a step for what it is.
import {
  abs,
  add,
  div,
  exp,
  expm1,
  log,
  logAddExp,
  max,
  mul,
  neg,
  pow,
  probitOf,
  select,
  sigmoid,
  sub,
  sum,
} from "./algebra.js";
import { hasRow, hasTheta, is, isConstant, type Node, node, Op } from "./node.js";
import { isNonNegative, rangeOf } from "./range.js";
import { withSidesApart } from "./steps.js";
import { factorsOf, isSum, termsOf } from "./terms.js";

/** A product as [m, z] for m·exp(z), where z is the log of its factors of some kinds. */
export function withExponent(x: Node, kinds: readonly Node["op"][] = [Op.Exp]): [rest: Node, exponent: Node] {
  if (kinds.includes(x.op)) return [node(1), log(x)];
  if (x.op !== Op.Mul && x.op !== Op.Div && x.op !== Op.Square) return [x, node(0)];
  const parts = x.args.map((arg) => withExponent(arg, kinds));
  const [[a, z], [b, w]] = [parts[0], parts[1] ?? parts[0]];
  if (is(z, 0) && is(w, 0)) return [x, z];
  return x.op === Op.Div ? [div(a, b), sub(z, w)] : [mul(a, b), sum([z, w])];
}

/** Whether an expression is made of an exponential by arithmetic alone. */
function hasExponential(x: Node): boolean {
  if (x.op === Op.Exp) return true;
  return (isSum(x) || x.op === Op.Mul || x.op === Op.Square) && x.args.some(hasExponential);
}

/** The terms of a sum, and of the sums in its products. Those with no exponential stay together. */
function summandsOf(x: Node): Node[] {
  if (!hasExponential(x)) return [x];
  const [a, b] = x.args;
  if (isSum(x)) return [...summandsOf(a), ...summandsOf(b).map((term) => (x.op === Op.Add ? term : neg(term)))];
  if (x.op !== Op.Mul || x.args.every(hasExponential)) return [x];
  return hasExponential(a) ? summandsOf(a).map((term) => mul(term, b)) : summandsOf(b).map((term) => mul(a, term));
}

/** The log of an expression, with each sum of exponentials taken in the log domain. */
export function logOf(x: Node): Node {
  if (!hasExponential(x) || !isNonNegative(x)) return log(x);
  if (x.op === Op.Square && isNonNegative(x.args[0])) return mul(2, logOf(x.args[0]));
  if (x.op === Op.Mul && x.args.every(isNonNegative)) return sum(x.args.map(logOf));
  const terms = summandsOf(x);
  if (terms.length === 1 || !terms.every(isNonNegative)) return log(x);
  const plain = sum(terms.filter((term) => !hasExponential(term)));
  const exponent = terms.filter(hasExponential).map(logOf).reduce(logAddExp);
  // Beside a number it is a softplus, and no mixture.
  if (isConstant(plain) && plain.value > 0) return sum([log(plain), log(sum([1, exp(sub(exponent, log(plain)))]))]);
  return logAddExp(log(plain), exponent);
}

/** term/Σ parts, where no part is negative: through the logistic function if the term is a multiple of one part. */
function shareOf(term: Node, whole: Node): Node {
  const [rest, exponent] = withExponent(term);
  const parts = summandsOf(whole);
  const isLike = (part: Node): boolean =>
    hasExponential(term)
      ? [...termsOf(sub(withExponent(part)[1], exponent)).values()].every((k) => k === 0)
      : !hasExponential(part);
  const own = parts.length > 1 && parts.every(isNonNegative) ? parts.findIndex(isLike) : -1;
  if (own < 0) return mul(rest, exp(sub(exponent, logOf(whole))));
  const others = sum(parts.filter((_, index) => index !== own));
  const [factor] = withExponent(parts[own]);
  return mul(rest === factor ? 1 : div(rest, factor), sigmoid(sub(logOf(parts[own]), logOf(others))));
}

/** x without one factor, if it has that factor. */
function without(x: Node, factor: Node): Node | undefined {
  if (x === factor) return node(1);
  if (x.op !== Op.Mul) return undefined;
  const [a, b] = x.args.map((arg) => without(arg, factor));
  return a ? mul(a, x.args[1]) : b && mul(x.args[0], b);
}

/** A quotient of z and |z|, or of sums and multiples of these, as the step that it is. It has no 0/0 at z = 0. */
function stepOf(above: Node, below: Node): Node | undefined {
  const divisor = below.op === Op.Mul && isConstant(below.args[0]) ? below.args[1] : below;
  const z = divisor.op === Op.Abs ? divisor.args[0] : divisor;
  const other = divisor === z ? abs(z) : z;
  if (other === divisor) return undefined;
  const terms = [...termsOf(above, (x) => x === z)].map(([term, coefficient]) => {
    const signed = without(term, other);
    const rest = signed ? mul(signed, select(z, 1, -1)) : without(term, divisor);
    return rest && mul(coefficient, rest);
  });
  if (!terms.every((term) => term !== undefined) || !terms.some((term) => dependsOnStep(term, z))) return undefined;
  return div(sum(terms), without(below, divisor) as Node);
}

const dependsOnStep = (x: Node, z: Node): boolean =>
  x.op === Op.Select ? x.args[0] === z : x.op === Op.Mul && x.args.some((arg) => dependsOnStep(arg, z));

export function quotientOf(above: Node, below: Node): Node {
  if (!hasExponential(below) || !isNonNegative(below) || rangeOf(below)[1] < Infinity) {
    return stepOf(above, below) ?? div(above, below);
  }
  if (!hasSum(below)) return div(above, below);
  return sum(summandsOf(above).map((term) => shareOf(term, below)));
}

const hasSum = (x: Node): boolean =>
  hasExponential(x) && (isSum(x) || ((x.op === Op.Mul || x.op === Op.Square) && x.args.some(hasSum)));

/** 1 − eᶻ and eᶻ − 1 keep their digits near z = 0, and so does 1 − (a + b) where b ends at 1 − a. */
export function differenceOf(a: Node, b: Node): Node {
  if (is(a, 1) && b.op === Op.Add && !hasRow(b)) return b.args.reduce(differenceOf, a);
  if (is(a, 1) && b.op === Op.Exp && !probitOf(b)) return neg(expm1(b.args[0]));
  return a.op === Op.Exp && is(b, 1) ? expm1(a.args[0]) : withSidesApart(sub(a, b));
}

export const sumOf = (a: Node, b: Node): Node => withSidesApart(add(a, b));

/** A covariate of 0 under a free power, as a dose in Hill's curve, has a finite log, so that its derivatives are 0. */
export function raised(base: Node, exponent: Node): Node {
  if (is(exponent, -1)) return quotientOf(node(1), base);
  const [common, perRow] = factorsOf(base);
  if (!hasTheta(exponent) || !hasRow(perRow) || hasTheta(perRow) || !isNonNegative(common)) return pow(base, exponent);
  return exp(mul(exponent, sum([log(common), max(log(perRow), -1e100)])));
}
