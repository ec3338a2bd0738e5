// A regression's log-density as a sum of parts, in each of which θ reaches the row only through one linear predictor.
import { add, div, mul, neg, select, sub } from "./algebra.js";
import { hasRow, hasTheta, isConstant, isMixed, type Node, node, nodesOf, Op } from "./node.js";
import { linearFormOf } from "./terms.js";

/** multiplier·summand, where the multiplier is the same in every row. With no predictor, the summand is free of θ. */
export interface Part {
  readonly multiplier: Node;
  readonly summand: Node;
  readonly predictor?: Node;
}

const ONE = node(1);
const MOST_PARTS = 100;

/** The smallest linear form through which alone an expression depends on θ. */
function predictorOf(x: Node): Node | undefined {
  const isOnlyWay = (through: Node): boolean =>
    nodesOf([x], (part) => part === through || !isMixed(part)).every((part) => isMixed(part) || !hasTheta(part));
  return nodesOf([x], (part) => !isMixed(part)).find((part) => isMixed(part) && isOnlyWay(part) && linearFormOf(part));
}

const linearParts = (x: Node): Part[] | undefined => {
  const form = linearFormOf(x);
  const terms = form && [[ONE, form.constant], ...form.coefficients];
  return terms?.map(([summand, multiplier]) => ({ multiplier, summand }));
};

function productOf(a: Part, b: Part): Part | undefined {
  if (a.predictor && b.predictor && a.predictor !== b.predictor) return undefined;
  const predictor = a.predictor ?? b.predictor;
  return { multiplier: mul(a.multiplier, b.multiplier), summand: mul(a.summand, b.summand), predictor };
}

function times(left?: readonly Part[], right?: readonly Part[]): Part[] | undefined {
  if (!left || !right || left.length * right.length > MOST_PARTS) return undefined;
  const products = left.flatMap((a) => right.map((b) => productOf(a, b)));
  return products.every((product) => product !== undefined) ? products : undefined;
}

const plus = (left?: readonly Part[], right?: readonly Part[]): Part[] | undefined =>
  left && right && [...left, ...right];

/** A choice that the row makes goes into the summands, so that a side which it does not take may be infinite. */
function chosen(test: Node, then: Node, otherwise: Node): Part[] | undefined {
  return plus(
    partsOf(then)?.map((part) => ({ ...part, summand: select(test, part.summand, 0) })),
    partsOf(otherwise)?.map((part) => ({ ...part, summand: select(test, 0, part.summand) })),
  );
}

/** `undefined` where two predictors, or a predictor and a parameter, meet in any way but a sum or a product. */
export function partsOf(x: Node): Part[] | undefined {
  if (!hasTheta(x)) return [{ multiplier: ONE, summand: x }];
  if (!hasRow(x)) return [{ multiplier: x, summand: ONE }];
  const linear = linearParts(x);
  if (linear) return linear;
  const [a, b, c] = x.args;
  if (x.op === Op.Mul) return times(partsOf(a), partsOf(b));
  if (x.op === Op.Add) return plus(partsOf(a), partsOf(b));
  if (x.op === Op.Sub) return plus(partsOf(a), partsOf(neg(b)));
  const predictor = predictorOf(x);
  if (predictor) return [{ multiplier: ONE, summand: x, predictor }];
  if (x.op === Op.Div && !isMixed(b)) return times(partsOf(a), partsOf(div(1, b)));
  if (x.op === Op.Select && !hasTheta(a)) return chosen(a, b, c);
  if (x.op !== Op.Deviance) return undefined;
  return plus(partsOf(sub(b, a)), hasTheta(a) ? partsOf(mul(a, c)) : chosen(neg(a), node(0), mul(a, c)));
}

/** Adds up the parts that have the same predictor, and the same multiplier up to a constant. */
export function gatheredParts(parts: readonly Part[]): Part[] {
  const all = new Map<string, Part>();
  for (const { multiplier: whole, summand, predictor } of parts) {
    const isScaled = whole.op === Op.Mul && isConstant(whole.args[0]);
    const [constant, multiplier] = !hasTheta(whole) ? [whole, ONE] : isScaled ? whole.args : [ONE, whole];
    const key = `${multiplier.id} ${predictor?.id}`;
    all.set(key, { multiplier, predictor, summand: add(all.get(key)?.summand ?? 0, mul(constant, summand)) });
  }
  return [...all.values()];
}
