import { floor, neg, select, sub } from "../graph/algebra.js";
import { hasRow, hasTheta, isConfined, isConstant, memoised, type Node, nodesOf, Op } from "../graph/node.js";
import { isNonNegative, rangeOf } from "../graph/range.js";
import { difference } from "../graph/terms.js";
import { expressionOf, type Scope } from "../notation/expression.js";
import { type Call, modelError, type Syntax } from "../notation/syntax.js";
import type { Support } from "../support.js";
import type { Law, LogTails } from "./law.js";

/** What a distribution can ask about the statement that it stands in. */
export interface Context {
  readonly scope: Scope;
  /** The statement's left name. */
  readonly variable: string;
  /** How many names the statement has, and the nodes of those before this one. */
  readonly vector?: { readonly size: number; readonly earlier: readonly Node[] };
  lawOf(syntax: Syntax): Law;
  /** The likelihood, with leaves in the place of the statement's names, which must be all the parameters. */
  likelihoodAt(call: Call, theta: readonly Node[]): Law;
}

/** A distribution of the notation. */
export interface Family {
  readonly name: string;
  /** How to write it, for messages. */
  readonly parameters: readonly string[];
  /** Whether it is the law of several names. */
  readonly isVector?: boolean;
  bind(call: Call, context: Context): Law;
}

/** The values that an argument may take. */
export interface Domain {
  readonly words: string;
  readonly lower: number;
  readonly upper: number;
  holds(value: number): boolean;
}

function domain(words: string, lower: number, upper: number, holds: (value: number) => boolean): Domain {
  return { words, lower, upper, holds };
}

export const extended: Domain = domain("a number", -Infinity, Infinity, (x) => !Number.isNaN(x));
export const real: Domain = domain("finite", -Infinity, Infinity, Number.isFinite);
export const positive: Domain = domain("positive and finite", 0, Infinity, (x) => x > 0 && x < Infinity);
export const nonNegative: Domain = domain("0 or more, and finite", 0, Infinity, (x) => x >= 0 && x < Infinity);
export const probability: Domain = domain("between 0 and 1", 0, 1, (x) => x >= 0 && x <= 1);
export const positiveProbability: Domain = domain("above 0 and at most 1", 0, 1, (x) => x > 0 && x <= 1);
export const whole: Domain = domain(
  "a whole number",
  0,
  Infinity,
  (x) => Number.isInteger(x) && x >= 0 && x <= 2 ** 53,
);

export interface Argument {
  readonly value: Node;
  readonly requirements: Node[];
}

/** The least argument of each function that is not defined on the whole line. */
const LEAST_ARGUMENTS: ReadonlyMap<number, number> = new Map([
  [Op.Log, 0],
  [Op.Sqrt, 0],
  [Op.Log1p, -1],
]);

/** What the parameters and covariates must satisfy for an expression to be a number. A branch counts where it is taken. */
export function definedness(value: Node): Node[] {
  const marginsOf = memoised<Node[]>((x, of) => {
    const [a, b, c] = x.args;
    if (x.op === Op.Select)
      return [...of(a), ...of(b).map((margin) => select(a, margin, 0)), ...of(c).map((margin) => select(a, 0, margin))];
    const own = LEAST_ARGUMENTS.has(x.op) ? [sub(a, LEAST_ARGUMENTS.get(x.op) as number)] : [];
    return [...new Set([...x.args.flatMap(of), ...own])].filter((margin) => !isNonNegative(margin));
  });
  return marginsOf(value);
}

/** Reads an argument. What cannot be checked before θ and the data are known becomes a requirement. */
export function argumentOf(
  syntax: Syntax,
  scope: Scope,
  { words, lower, upper, holds }: Domain,
  label: string,
): Argument {
  const value = expressionOf(syntax, scope);
  const [least, most] = rangeOf(value);
  if (isConstant(value) ? !holds(value.value) : most < lower || least > upper) {
    throw modelError(syntax.place, `${label} must be ${words}${isConstant(value) ? `, not ${value.value}` : ""}.`);
  }
  if (nodesOf([value]).some((x) => Number.isNaN(x.value))) {
    throw modelError(
      syntax.place,
      `${label} has a part that is no number, such as a log or a power of a negative one.`,
    );
  }
  if (isConfined(value) && syntax.kind === "name" && (least < lower || most > upper)) {
    const advice = `Give ${syntax.name} another prior, or truncate it.`;
    throw modelError(
      syntax.place,
      `${label} must be ${words}, but the prior of ${syntax.name} goes beyond that. ${advice}`,
    );
  }
  const requirements = [...(least < lower ? [sub(value, lower)] : []), ...(most > upper ? [sub(upper, value)] : [])];
  if (holds === whole.holds && hasRow(value) && !hasTheta(value)) requirements.push(neg(sub(value, floor(value))));
  return { value, requirements: [...requirements, ...definedness(value)] };
}

/** Checks that an interval's ends are in order, or requires it. */
export function orderOf(call: Call, { lower, upper }: Support): Node[] {
  const [[least], [, most]] = [rangeOf(lower), rangeOf(upper)];
  if (!(least < most)) throw modelError(call.place, `The lower end of ${call.name} must be below its upper end.`);
  return rangeOf(lower)[1] <= rangeOf(upper)[0] ? [] : [difference(upper, lower)];
}

type Arguments<Name extends string> = Readonly<Record<Name, Node>>;

interface Definition<Name extends string> {
  readonly name: string;
  readonly parameters: Readonly<Record<Name, Domain>>;
  readonly support: Support | ((args: Arguments<Name>) => Support);
  logDensity(x: Node, args: Arguments<Name>): Node;
  draw(args: Arguments<Name>): Node;
  logTails?(x: Node, args: Arguments<Name>): LogTails;
  admits?(x: Node, args: Arguments<Name>): Node;
  readonly isImproper?: boolean;
}

export interface SimpleFamily<Name extends string> extends Family {
  /** The law for arguments that are known to be in range. */
  of(args: Arguments<Name>): Law;
}

/** Defines a distribution whose arguments are all numbers. */
export function family<Name extends string>(definition: Definition<Name>): SimpleFamily<Name> {
  const { name, support, logDensity, draw, logTails, admits, isImproper } = definition;
  const parameters = Object.keys(definition.parameters) as Name[];
  const of = (args: Arguments<Name>): Law => ({
    family: name,
    args: parameters.map((parameter) => args[parameter]),
    support: typeof support === "function" ? support(args) : support,
    requirements: [],
    logDensity: (x) => logDensity(x, args),
    draw: () => draw(args),
    logTails: logTails && ((x) => logTails(x, args)),
    admits: admits && ((x) => admits(x, args)),
    isImproper,
  });
  const bind = (call: Call, { scope }: Context): Law => {
    const read = parameters.map((parameter, i) =>
      argumentOf(call.items[i], scope, definition.parameters[parameter], `The ${parameter} of ${name}`),
    );
    const law = of(Object.fromEntries(parameters.map((parameter, i) => [parameter, read[i].value])) as Arguments<Name>);
    const order = law.support.discrete ? [] : orderOf(call, law.support);
    return { ...law, requirements: [...read.flatMap((argument) => argument.requirements), ...order] };
  };
  return { name, parameters, of, bind };
}
