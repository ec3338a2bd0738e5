// Integrates out a parameter whose law given the rest is gamma or beta. In u, its log or its logit, the density is
// exp(A·u − B·eᵘ) or exp(A·u)/(1 + eᵘ)^(A + B), and the integral is its value at u = log(A/B) times a known factor.
import { logGammaDraw } from "../distributions/draws.js";
import { gammaRest } from "../distributions/forms.js";
import { add, div, exp, log, mul, neg, select, sigmoid, sqrt, sub, sum } from "../graph/algebra.js";
import { dependenceOn, type Node, node, nodesOf, Op } from "../graph/node.js";
import { coefficientOf, powerOf } from "../graph/power.js";
import { isBranch, sidesOf } from "../graph/steps.js";
import { drawnPerPoint, substitution } from "../graph/substitute.js";
import { gathered, termsOf } from "../graph/terms.js";
import { total } from "../graph/total.js";
import type { Conjugate, Eliminated, LogDensity, Marginal } from "./block.js";

/** The multiples of log λ, of log(1 − λ) and of λ in a log-density. λ is the parameter to its `power`. */
type Shape = readonly [log: Node, logComplement: Node, linear: Node];

const combined = (a: Shape, b: Shape, by: typeof add): Shape => [by(a[0], b[0]), by(a[1], b[1]), by(a[2], b[2])];
const scaled = (shape: Shape, by: Node): Shape => combined(shape, [by, by, by], mul);

/** `undefined` where the parameter enters in any other way. */
function shapeIn(expression: Node, leaf: Node, power: number): Shape | undefined {
  const depends = dependenceOn(leaf);
  const [zero, complement] = [node(0), sub(1, leaf)];
  const isInComplement = (x: Node): boolean => !nodesOf([x], (part) => part === complement).includes(leaf);
  const ofLog = (x: Node): Shape | undefined => {
    const isComplement = isInComplement(x);
    const exponent = powerOf(x, isComplement ? complement : leaf);
    if (Number.isNaN(exponent)) return undefined;
    return isComplement ? [zero, node(exponent), zero] : [node(exponent / power), zero, zero];
  };
  const of = (x: Node): Shape | undefined => {
    if (!depends(x)) return [zero, zero, zero];
    const [a, b] = x.args;
    const slope = coefficientOf(x, leaf, power);
    if (slope) return [zero, zero, slope];
    if (x.op === Op.Log || x.op === Op.Log1p) return ofLog(x.op === Op.Log ? a : add(1, a));
    const join = (first: Shape | undefined, second: Shape | undefined, by: typeof add): Shape | undefined =>
      first && second && combined(first, second, by);
    const times = (shape: Shape | undefined, free: Node): Shape | undefined =>
      shape && !depends(free) ? scaled(shape, free) : undefined;
    if (x.op === Op.Add || x.op === Op.Sub) return join(of(a), of(b), x.op === Op.Add ? add : sub);
    if (x.op === Op.Mul) return depends(a) ? times(of(a), b) : times(of(b), a);
    if (x.op === Op.Div) return times(of(a), div(1, b));
    if (x.op === Op.Select && !depends(a))
      return join(of(b), of(x.args[2]), (then, otherwise) => select(a, then, otherwise));
    return x.op === Op.Deviance ? join(of(b), times(ofLog(b), a), sub) : undefined;
  };
  return of(expression);
}

function vanishes(x: Node): boolean {
  const isZero = (term: Node): boolean => term.op === Op.Select && term.args.slice(1).every(vanishes);
  return [...termsOf(x, () => false)].every(([term, share]) => share === 0 || isZero(term));
}

/** Each step doubles the terms. */
const MOST_STEPS = 3;

/** A row's log-density as one term for each side of its steps. A rate that only one side uses is then plain to see. */
export function byCases(perRow: Node, stepsLeft = MOST_STEPS): Node {
  const split = stepsLeft > 0 && sidesOf(perRow, isBranch);
  if (!split) return perRow;
  const { test, sides } = split;
  const [then, otherwise] = sides.map((side) => [...termsOf(byCases(side, stepsLeft - 1))]);
  return sum([
    ...then.map(([term, share]) => select(test, mul(share, term), 0)),
    ...otherwise.map(([term, share]) => select(test, 0, mul(share, term))),
  ]);
}

export function isGammaOrBeta(logDensity: Node, leaf: Node, { conjugacy, power }: Conjugate): boolean {
  const shape = shapeIn(logDensity, leaf, power);
  return shape !== undefined && vanishes(shape[conjugacy === "gamma" ? 1 : 2]);
}

export function withoutGammaOrBeta({ perRow, once }: LogDensity, parameter: Eliminated, count: Node): Marginal {
  const { leaf, conjugacy, power } = parameter;
  const isGamma = conjugacy === "gamma";
  const [ofRow, ofRest] = [perRow, once].map((part) => shapeIn(part, leaf, power) as Shape);
  // A prior's a − 1 must get its 1 back exactly, or a tiny a is lost.
  const multiple = (k: number, more = 0): Node => add(total(ofRow[k], count), gathered(add(ofRest[k], more)));
  // The Jacobian of u adds to the powers.
  const a = multiple(0, power);
  const b = isGamma ? neg(multiple(2)) : multiple(1, 1);
  const valueAt = (u: Node): Node => (isGamma ? exp(mul(power, u)) : sigmoid(u));
  const center = valueAt(sub(log(a), log(b)));
  const jacobian = isGamma ? [center] : [center, sub(1, center)];
  const logWidth = isGamma ? gammaRest(a) : sub(add(gammaRest(a), gammaRest(b)), gammaRest(add(a, b)));
  const atCenter = substitution(new Map([[leaf, center]]));
  const conditional = {
    center: () => center,
    standardDeviation: () => jacobian.reduce(mul, sqrt(add(div(1, a), isGamma ? 0 : div(1, b)))),
    draw: () => drawnPerPoint(valueAt(sub(logGammaDraw(a), isGamma ? log(b) : logGammaDraw(b)))),
  };
  return {
    perRow: atCenter(perRow),
    once: sum([atCenter(once), ...jacobian.map(log), logWidth]),
    conditionals: new Map([[leaf, conditional]]),
    operands: [center, conditional.standardDeviation(), conditional.draw()],
  };
}
