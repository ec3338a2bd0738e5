import { Draw } from "../../../assembly/random/draw.js";
import { apply } from "../../kernel/math.js";
import { type Interval, LINE, type Node, Op } from "./node.js";

const INCREASING: ReadonlySet<number> = new Set([Op.Exp, Op.Expm1, Op.Sigmoid, Op.Softplus, Op.Floor]);

function product([a, b]: Interval, [c, d]: Interval): Interval {
  // An infinite end is never reached, so zero times it is zero.
  const corners = [a * c || 0, a * d || 0, b * c || 0, b * d || 0];
  return [Math.min(...corners), Math.max(...corners)];
}

function reciprocal([lower, upper]: Interval): Interval {
  if (lower >= 0) return [1 / upper, 1 / Math.abs(lower)];
  return upper <= 0 ? [-1 / Math.abs(upper), 1 / lower] : LINE;
}

function magnitude([lower, upper]: Interval): Interval {
  return [Math.max(lower, -upper, 0), Math.max(-lower, upper)];
}

function image(op: Op, [lower, upper]: Interval, least = -Infinity): Interval {
  return [apply(op, Math.max(lower, least)), apply(op, Math.max(upper, least))];
}

function compute(x: Node): Interval {
  const [a, b, c] = x.args.map(rangeOf);
  if (INCREASING.has(x.op)) return image(x.op as Op, a);
  switch (x.op) {
    case Op.Add:
      return [a[0] + b[0], a[1] + b[1]];
    case Op.Sub:
      return [a[0] - b[1], a[1] - b[0]];
    case Op.Mul:
      return product(a, b);
    case Op.Div:
      return product(a, reciprocal(b));
    case Op.Max:
      return [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
    case Op.Min:
      return [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
    case Op.Select:
      return [Math.min(b[0], c[0]), Math.max(b[1], c[1])];
    case Op.Abs:
      return magnitude(a);
    case Op.Square:
    case Op.Log1pSquare:
      return image(x.op, magnitude(a));
    case Op.Sqrt:
    case Op.Log:
      return image(x.op, a, 0);
    case Op.Log1p:
      return image(x.op, a, -1);
    case Op.LogNormalCdf:
      return [-Infinity, 0];
    case Op.Sin:
    case Op.Cos:
      return [-1, 1];
    case Op.Largest:
      return a;
    case Op.Total:
      return product(a, [0, Infinity]);
    case Op.Draw:
      if (x.value === Draw.Uniform) return [0, 1];
      return [Draw.Normal, Draw.LogGamma, Draw.Cauchy].includes(x.value) ? LINE : [0, Infinity];
    default:
      return LINE;
  }
}

/** An interval that holds every value of the node that is not NaN. It may be wider than need be. */
export function rangeOf(x: Node): Interval {
  if (!x.range) {
    const [lower, upper] = compute(x);
    x.range = [Number.isNaN(lower) ? -Infinity : lower, Number.isNaN(upper) ? Infinity : upper];
  }
  return x.range;
}

export const isNonNegative = (x: Node): boolean => rangeOf(x)[0] >= 0;

/** 1 or −1 where the node never has the other sign, else 0. */
export function signOf(x: Node): number {
  return isNonNegative(x) ? 1 : rangeOf(x)[1] <= 0 ? -1 : 0;
}
