import { suggestion } from "../../spelling.js";
import {
  abs,
  cos,
  exp,
  expm1,
  log1p,
  logGamma,
  logit,
  logNormalCdf,
  max,
  min,
  mul,
  neg,
  select,
  sigmoid,
  sin,
  sqrt,
  sub,
} from "../graph/algebra.js";
import { differenceOf, logOf, quotientOf, raised, sumOf } from "../graph/by-hand.js";
import { isConstant, type Node, node, Op } from "../graph/node.js";
import { modelError, type Name, type Operator, type Syntax } from "./syntax.js";

export const CONSTANTS: ReadonlyMap<string, number> = new Map([
  ["pi", Math.PI],
  ["inf", Infinity],
]);

/** What is not negative only where a = b. */
const equality = (a: Node, b: Node): Node => neg(abs(sub(a, b)));

/** a where the condition is not 0. A comparison's own test picks the branch, so that its place can be solved for. */
function branch(condition: Node, a: Node, b: Node): Node {
  const [test, ...sides] = condition.args;
  if (condition.op !== Op.Select || !sides.every(isConstant)) return select(equality(condition, node(0)), b, a);
  const [then, otherwise] = sides.map(({ value }) => (value === 0 ? b : a));
  return select(test, then, otherwise);
}

type Builder = (...args: Node[]) => Node;

const UNARY: Readonly<Record<string, (x: Node) => Node>> = {
  exp,
  log: logOf,
  log10: (x) => mul(Math.LOG10E, logOf(x)),
  log1p,
  expm1,
  sqrt,
  abs,
  sin,
  cos,
  tanh: (x) => sub(sigmoid(mul(2, x)), sigmoid(mul(-2, x))),
  lgamma: logGamma,
  logit,
  inv_logit: sigmoid,
  Phi: (x) => exp(logNormalCdf(x)),
};

const FUNCTIONS = new Map<string, [arity: number, build: Builder]>([
  ...Object.entries(UNARY).map(([name, build]): [string, [number, Builder]] => [name, [1, build]]),
  ["min", [2, min]],
  ["max", [2, max]],
  ["if", [3, branch]],
]);

/** The names in R, Stan and BUGS. */
const ALIASES = {
  logistic: "inv_logit",
  plogis: "inv_logit",
  ilogit: "inv_logit",
  expit: "inv_logit",
  sigmoid: "inv_logit",
  qlogis: "logit",
  pnorm: "Phi",
  ln: "log",
  loggam: "lgamma",
  ifelse: "if",
  pmin: "min",
  pmax: "max",
  pow: "the operator ^",
  step: "a comparison such as (x >= 0)",
};

const OPERATORS: Readonly<Record<Operator, Builder>> = {
  "+": sumOf,
  "-": differenceOf,
  "*": mul,
  "/": quotientOf,
  "^": raised,
  ">=": (a, b) => select(sub(a, b), 1, 0),
  "<=": (a, b) => select(sub(b, a), 1, 0),
  "<": (a, b) => select(sub(a, b), 0, 1),
  ">": (a, b) => select(sub(b, a), 0, 1),
  "==": (a, b) => select(equality(a, b), 1, 0),
  "!=": (a, b) => select(equality(a, b), 0, 1),
};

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
    case "text":
      throw modelError(syntax.place, 'Text can only be compared with a column, as in group == "control".');
    case "call": {
      const { name, items, place } = syntax;
      const [arity, build] = FUNCTIONS.get(name) ?? [];
      if (!build)
        throw modelError(
          place,
          `There is no function ${name}.${suggestion(name, [...FUNCTIONS.keys(), "lag"], ALIASES)}`,
        );
      if (items.length !== arity)
        throw modelError(place, `${name} takes ${arity} argument${arity === 1 ? "" : "s"}, not ${items.length}.`);
      return build(...items.map(of));
    }
    default:
      return OPERATORS[syntax.kind](of(syntax.items[0]), of(syntax.items[1]));
  }
}
