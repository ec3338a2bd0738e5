// The θ at which a derived quantity lies beyond a cut, as pieces that do not overlap and have smooth walls. The set is
// split where the quantity has a kink or a step, as the distance from a box has, and where a denominator changes sign.

import { cached } from "../../cached.js";
import { checkLimit, LIMITS } from "../../limits.js";
import {
  add,
  div,
  exp,
  expm1,
  log,
  logit,
  logNormalCdf,
  max,
  min,
  mul,
  neg,
  select,
  sqrt,
  square,
  sub,
} from "../../model/graph/algebra.js";
import { LOG_SQRT_2PI } from "../../model/graph/constants.js";
import { hasTheta, type Interval, input, is, type Node, node, nodesOf, Op } from "../../model/graph/node.js";
import { isNonNegative, rangeOf, signOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import type { Quantity, Side } from "./quantity.js";
import { type Piece, withSolvedWalls } from "./solved-walls.js";

const ZERO = node(0);
/** Keeps a bound inside the domain of a logarithm, and a strict inequality strict. */
const TINY = 1e-300;

const flipped = (side: number): Side => -side as Side;

function intersection(a: readonly Piece[], b: readonly Piece[]): Piece[] {
  checkLimit(a.length * b.length, LIMITS.pieces, "smooth pieces in the tail of a derived quantity");
  return a.flatMap((first) => b.map((second) => [...new Set([...first, ...second])]));
}

function wall(margin: Node): Piece[] {
  return isNonNegative(margin) ? [[]] : rangeOf(margin)[1] < 0 ? [] : [[margin]];
}

/** The pieces of `then` where a test is not negative, and those of `otherwise` where it is. */
const byCases = (test: Node, then: readonly Piece[], otherwise: readonly Piece[]): Piece[] => [
  ...intersection(piecesWhere(test, ZERO, 1), then),
  ...intersection(piecesWhere(test, node(-TINY), -1), otherwise),
];

/** What an operation with a kink or a step is where a test is not negative, and what it is elsewhere. */
function casesOf({ op, args: [a, b, c] }: Node): [test: Node, then: Node, otherwise: Node] | undefined {
  if (op === Op.Abs) return [a, a, neg(a)];
  if (op === Op.Select) return [a, b, c];
  return op === Op.Max ? [sub(a, b), a, b] : op === Op.Min ? [sub(a, b), b, a] : undefined;
}

/** An expression over one denominator, which holds all those that may change sign. */
function fractionOf(x: Node): [numerator: Node, denominator: Node] {
  if (!hasTheta(x) || ![Op.Add, Op.Sub, Op.Mul, Op.Div].includes(x.op as Op)) return [x, node(1)];
  const [[a, b], [c, d]] = x.args.map(fractionOf);
  if (x.op === Op.Mul) return [mul(a, c), mul(b, d)];
  if (x.op === Op.Div) return signOf(c) === 0 && hasTheta(c) ? [mul(a, d), mul(b, c)] : [div(mul(a, d), c), b];
  const join = x.op === Op.Add ? add : sub;
  return b === d ? [join(a, c), b] : [join(mul(a, d), mul(c, b)), mul(b, d)];
}

/** The z of a log Φ(z), by Newton's method in the nearer tail. log Φ is concave, so it never overshoots from below. */
function normalQuantile(logProbability: Node): Node {
  const isUpper = add(logProbability, Math.LN2);
  const target = select(isUpper, log(neg(expm1(logProbability))), logProbability);
  let z = neg(sqrt(mul(-2, target)));
  for (let step = 0; step < 7; step++) {
    const inverseSlope = exp(add(logNormalCdf(z), add(mul(0.5, square(z)), LOG_SQRT_2PI)));
    z = add(z, mul(sub(target, logNormalCdf(z)), inverseSlope));
  }
  return select(isUpper, neg(z), z);
}

/** Where x is monotone in the one argument that holds θ: the same inequality for that argument. */
function unwrapped(x: Node, bound: Node, side: Side): Piece[] | undefined {
  const [inner, ...more] = x.args.filter(hasTheta);
  const other = x.args.find((arg) => arg !== inner) as Node;
  if (more.length > 0) return undefined;
  if (x.op === Op.Abs || x.op === Op.Square) {
    const radius = x.op === Op.Abs ? max(bound, 0) : sqrt(max(bound, 0));
    const [above, below] = [piecesWhere(inner, radius, side), piecesWhere(inner, neg(radius), flipped(side))];
    return side > 0 ? [...above, ...below] : intersection(wall(bound), intersection(above, below));
  }
  const isFirst = inner === x.args[0];
  const scaled = (value: Node): Piece[] | undefined =>
    signOf(other) === 0 ? undefined : piecesWhere(inner, value, (side * signOf(other)) as Side);
  const ofPositive = (value: Node): Piece[] =>
    intersection(side > 0 ? [[]] : wall(bound), piecesWhere(inner, value, side));
  const steps: Partial<Record<number, () => Piece[] | undefined>> = {
    [Op.Add]: () => piecesWhere(inner, sub(bound, other), side),
    [Op.Sub]: () =>
      isFirst ? piecesWhere(inner, add(bound, other), side) : piecesWhere(inner, sub(other, bound), flipped(side)),
    [Op.Mul]: () => scaled(div(bound, other)),
    [Op.Div]: () => (isFirst ? scaled(mul(bound, other)) : undefined),
    [Op.Log]: () => piecesWhere(inner, exp(bound), side),
    [Op.Exp]: () => ofPositive(log(max(bound, TINY))),
    [Op.LogNormalCdf]: () => piecesWhere(inner, normalQuantile(min(bound, -TINY)), side),
    [Op.Sqrt]: () => ofPositive(square(max(bound, 0))),
    [Op.Sigmoid]: () => ofPositive(logit(min(max(bound, TINY), 1 - Number.EPSILON))),
  };
  return steps[x.op]?.();
}

/** The θ at which x is at least a bound that is free of θ, or for the lower side at most that. */
function piecesWhere(x: Node, bound: Node, side: Side): Piece[] {
  const margin = side > 0 ? sub(x, bound) : sub(bound, x);
  if (!hasTheta(x) || isNonNegative(margin)) return wall(margin);
  const inside = unwrapped(x, bound, side);
  if (inside) return inside;
  if (x.op === Op.Max || x.op === Op.Min) {
    const [first, second] = x.args.map((arg) => piecesWhere(arg, bound, side));
    if ((x.op === Op.Max) === side < 0) return intersection(first, second);
    return [...first, ...intersection(piecesWhere(x.args[0], bound, flipped(side)), second)];
  }
  const outermost = nodesOf([x]).findLast((part) => hasTheta(part) && casesOf(part));
  const [test, ...values] = (outermost && casesOf(outermost)) ?? [];
  if (outermost && test) {
    const [then, otherwise] = values.map((value) =>
      piecesWhere(substitution(new Map([[outermost, value]]))(x), bound, side),
    );
    return byCases(test, then, otherwise);
  }
  const [numerator, denominator] = fractionOf(x);
  if (is(denominator, 1)) return wall(margin);
  const cleared = sub(numerator, mul(bound, denominator));
  return byCases(denominator, piecesWhere(cleared, ZERO, side), piecesWhere(cleared, ZERO, flipped(side)));
}

/** Pieces, each of which gives its walls for the nodes that hold the bounds. */
export type Region = readonly ((...bounds: Node[]) => Piece)[];

/** Each bound stands for any in its range. With `solved`, the pieces are made ready to be integrated over. */
function regionOf({ value, structure }: Quantity, bounds: readonly [Node, Side][], solved: boolean): Region {
  const pieces = bounds.map(([bound, side]) => piecesWhere(value, bound, side)).reduce(intersection);
  return (solved ? pieces.flatMap((piece) => withSolvedWalls(structure, piece)) : pieces).map(
    (piece) =>
      (...given) =>
        piece.map(substitution(new Map(bounds.map(([bound], k) => [bound, given[k]])))),
  );
}

/** By the sign of the cut. A wall such as a − cut·b bounds b only where that is known. */
export const rangeOfCut = (sign: number): Interval => [sign < 0 ? -Infinity : 0, sign > 0 ? Infinity : 0];

/** The tail beyond any cut that has this sign. */
export const tailRegion = cached((quantity: Quantity, side: Side, sign: number, solved: boolean) =>
  regionOf(quantity, [[sign === 0 ? node(0) : input(0, rangeOfCut(sign)), side]], solved),
);

/** The θ at which a quantity lies between any lower and upper bound. */
export const intervalRegion = cached((quantity: Quantity): Region => {
  const bounds = ([1, -1] as const).map((side, k): [Node, Side] => [input(k), side]);
  return regionOf(quantity, bounds, true);
});
