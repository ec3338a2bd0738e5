// Pieces that several log-densities share. The saddle-point forms (Loader 2000) keep their digits at any size
// of the counts or shapes, and sum over the data to a term of order 1 at the mode.
import { add, deviance, div, expm1, factorialRest, log, logGamma, mul, neg, sub, sum } from "../graph/algebra.js";
import { hasTheta, isConstant, type Node, type Operand } from "../graph/node.js";

/** Whether a shape is a number so small that the textbook formula, which is quicker, loses nothing. */
const isModest = (shape: Node): boolean => isConstant(shape) && shape.value < 100;

export const standardised = (x: Node, location: Operand, scale: Operand): Node => mul(sub(x, location), div(1, scale));

/** A shape, smoothly held below 1e100. A vague prior has mass where it would overflow, and by then it changes nothing. */
export const capped = (shape: Node): Node => (hasTheta(shape) ? div(1, add(div(1, shape), 1e-100)) : shape);

/** log(1 − eˣ) */
export const logComplement = (x: Node): Node => log(neg(expm1(x)));

/** log[(s + f)! / (s! f!) · pˢ qᶠ], for p + q = 1. */
export function logBinomialTerm(s: Operand, f: Operand, p: Node, q: Node, trials: Node = add(s, f)): Node {
  const coefficient = sub(factorialRest(trials), add(factorialRest(s), factorialRest(f)));
  return sub(coefficient, add(deviance(s, mul(trials, p)), deviance(f, mul(trials, q))));
}

/** log[yᵃ e⁻ʸ / Γ(a)] */
export function logGammaTerm(a: Node, y: Node): Node {
  if (isModest(a)) return sum([mul(a, log(y)), neg(y), neg(logGamma(a))]);
  return sub(sub(log(a), factorialRest(a)), deviance(a, y));
}

/** log[pᵃ qᵇ / B(a, b)], for p + q = 1. */
export function logBetaTerm(a: Node, b: Node, p: Node, q: Node): Node {
  if (!isModest(a) || !isModest(b)) return add(logBinomialTerm(a, b, p, q), sub(add(log(a), log(b)), log(add(a, b))));
  const logBeta = sub(add(logGamma(a), logGamma(b)), logGamma(add(a, b)));
  return sum([mul(a, log(p)), mul(b, log(q)), neg(logBeta)]);
}

/** log Γ(x) − x log x + x */
export const gammaRest = (x: Node): Node => sub(factorialRest(x), log(x));
