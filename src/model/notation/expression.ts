import { suggestion } from "../../spelling.js";
import { abs, cos, exp, expm1, log1p, logGamma, logit, mul, neg, sigmoid, sin, sqrt } from "../graph/algebra.js";
import { differenceOf, logOf, quotientOf, raised, sumOf } from "../graph/by-hand.js";
import { type Node, node } from "../graph/node.js";
import { modelError, type Name, type Syntax } from "./syntax.js";

export const CONSTANTS: ReadonlyMap<string, number> = new Map([
  ["pi", Math.PI],
  ["inf", Infinity],
]);

const FUNCTIONS: ReadonlyMap<string, (x: Node) => Node> = new Map(
  Object.entries({ exp, log: logOf, log1p, expm1, sqrt, abs, sin, cos, lgamma: logGamma, logit, inv_logit: sigmoid }),
);
const OPERATORS = { "+": sumOf, "-": differenceOf, "*": mul, "/": quotientOf, "^": raised };

/** Gives the node that a name stands for, or throws. */
export type Scope = (name: Name) => Node;

export function expressionOf(syntax: Syntax, scope: Scope): Node {
  const of = (item: Syntax): Node => expressionOf(item, scope);
  switch (syntax.kind) {
    case "number":
      return node(syntax.value);
    case "name":
      return CONSTANTS.has(syntax.name) ? node(CONSTANTS.get(syntax.name) as number) : scope(syntax);
    case "negation":
      return neg(of(syntax.items[0]));
    case "list":
      throw modelError(syntax.place, "Expected a number here, not a list.");
    case "call": {
      const { name, items, place } = syntax;
      const apply = FUNCTIONS.get(name);
      if (!apply) throw modelError(place, `There is no function ${name}.${suggestion(name, [...FUNCTIONS.keys()])}`);
      if (items.length !== 1) throw modelError(place, `${name} takes 1 argument, not ${items.length}.`);
      return apply(of(items[0]));
    }
    default:
      return OPERATORS[syntax.kind](of(syntax.items[0]), of(syntax.items[1]));
  }
}
