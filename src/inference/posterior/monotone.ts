// A quantile commutes with a monotone function. A survival probability that comes extremely near 0 is hard to integrate
// up to, and the log of its cumulative hazard is not.
import { cached } from "../../cached.js";
import { evaluate } from "../../kernel/programs.js";
import { input, isConstant, type Node, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import { type Quantity, quantityOf } from "./quantity.js";

const RISING: ReadonlySet<number> = new Set([
  Op.Exp,
  Op.Expm1,
  Op.Log,
  Op.Log1p,
  Op.Sqrt,
  Op.Sigmoid,
  Op.Softplus,
  Op.LogNormalCdf,
]);

/** The operand in which an operation is monotone, and 1 if it rises or −1 if it falls. */
function operandOf({ op, args }: Node): [Node, number] | undefined {
  const [a, b] = args;
  if (RISING.has(op)) return [a, 1];
  if (op === Op.Mul && isConstant(a)) return [b, Math.sign(a.value)];
  if ((op === Op.Add || op === Op.Sub) && isConstant(b)) return [a, 1];
  if ((op === Op.Add || op === Op.Sub) && isConstant(a)) return [b, op === Op.Add ? 1 : -1];
  return undefined;
}

export interface MonotoneForm {
  readonly inner: Quantity;
  readonly isRising: boolean;
  /** The quantity at a value of `inner`. */
  at(value: number): number;
}

/** A derived quantity as a monotone function of a plainer one, if it is that. */
export const monotoneFormOf = cached(({ structure, name, value }: Quantity): MonotoneForm | undefined => {
  let [inner, direction] = [value, 1];
  for (let step = operandOf(inner); step; step = operandOf(inner)) [inner, direction] = [step[0], direction * step[1]];
  if (inner === value) return undefined;
  const program = compile([substitution(new Map([[inner, input(0)]]))(value)]);
  return {
    inner: quantityOf(structure, name, inner),
    isRising: direction > 0,
    at: (x) => evaluate(program, { inputs: [x] })[0],
  };
});
