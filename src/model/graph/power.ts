import { dependenceOn, type Node, node, Op } from "./node.js";
import { substitution } from "./substitute.js";
import { termsOf } from "./terms.js";

/** The k for which an expression is c·leafᵏ with c free of the positive leaf, or NaN. */
export function powerOf(expression: Node, leaf: Node): number {
  const depends = dependenceOn(leaf);
  const ofLog = (x: Node): number => (!depends(x) ? 0 : x.op === Op.Log ? power(x.args[0]) : NaN);
  const power = (x: Node): number => {
    if (x === leaf) return 1;
    if (!depends(x)) return 0;
    const [a, b] = x.args;
    if (x.op === Op.Mul) return power(a) + power(b);
    if (x.op === Op.Div) return power(a) - power(b);
    if (x.op === Op.Sqrt) return power(a) / 2;
    if (x.op === Op.Square) return power(a) * 2;
    if (x.op !== Op.Exp) return NaN;
    return [...termsOf(a)].reduce((sum, [term, coefficient]) => sum + coefficient * ofLog(term), 0);
  };
  return power(expression);
}

/** The c of an expression that is c·leaf^`power`, however it is spelt. */
export function coefficientOf(expression: Node, leaf: Node, power: number): Node | undefined {
  return powerOf(expression, leaf) === power ? substitution(new Map([[leaf, node(1)]]))(expression) : undefined;
}
