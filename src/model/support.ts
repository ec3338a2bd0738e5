import { sub } from "./graph/algebra.js";
import { type Interval, is, type Node, node, type Operand } from "./graph/node.js";
import { rangeOf } from "./graph/range.js";

export interface Support {
  readonly lower: Node;
  readonly upper: Node;
  /** Whether it has only whole numbers, or only `values`. */
  readonly discrete: boolean;
  /** Whether each end is left out. */
  readonly open: readonly [lower: boolean, upper: boolean];
  readonly values?: readonly number[];
}

export function interval(lower: Operand, upper: Operand): Support {
  return { lower: node(lower), upper: node(upper), discrete: false, open: [false, false] };
}

export const openInterval = (lower: Operand, upper: Operand): Support => ({
  ...interval(lower, upper),
  open: [true, true],
});
export const wholeNumbers = (upper: Operand = Infinity): Support => ({ ...interval(0, upper), discrete: true });

export const REAL_LINE: Support = interval(-Infinity, Infinity);

/** Expressions that are not negative where x is within the finite ends of a support. */
export function margins({ lower, upper }: Support, x: Node): Node[] {
  return [...(is(lower, -Infinity) ? [] : [sub(x, lower)]), ...(is(upper, Infinity) ? [] : [sub(upper, x)])];
}

/** An interval that holds the support at every θ. */
export const hullOf = ({ lower, upper }: Support): Interval => [rangeOf(lower)[0], rangeOf(upper)[1]];
