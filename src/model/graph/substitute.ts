import * as algebra from "./algebra.js";
import { draw, hasRow, make, memoised, type Node, Op, Symbolic, Varies } from "./node.js";
import { total } from "./total.js";

const BUILDERS: Partial<Record<Op | Symbolic, (...args: Node[]) => Node>> = {
  [Op.Add]: algebra.add,
  [Op.Sub]: algebra.sub,
  [Op.Mul]: algebra.mul,
  [Op.Div]: algebra.div,
  [Op.Max]: algebra.max,
  [Op.Min]: algebra.min,
  [Op.Square]: algebra.square,
  [Op.Sqrt]: algebra.sqrt,
  [Op.Abs]: algebra.abs,
  [Op.Exp]: algebra.exp,
  [Op.Log]: algebra.log,
  [Op.Log1p]: algebra.log1p,
  [Op.Select]: algebra.select,
  [Op.Deviance]: algebra.deviance,
  [Op.Total]: total,
  [Symbolic.LogAddExp]: algebra.logAddExp,
};

/** The operation of `x` on other arguments, as it stands. */
export function withArguments(x: Node, args: readonly Node[]): Node {
  if (args.every((arg, index) => arg === x.args[index])) return x;
  if (x.op === Op.Draw) return draw(x.value, args[0], args[1], hasRow(x) ? Varies.Row : Varies.Theta);
  return make(x.op, args, x.value, x.subroutine);
}

/** A function that puts other expressions in the place of some nodes, and leaves the rest as it stands. */
export const replacing = (replacements: ReadonlyMap<Node, Node>): ((x: Node) => Node) =>
  memoised<Node>((x, replace) => replacements.get(x) ?? withArguments(x, x.args.map(replace)));

/** A function that puts other expressions in the place of some nodes, and simplifies what results. */
export function substitution(replacements: ReadonlyMap<Node, Node>): (x: Node) => Node {
  return memoised((x, substitute) => {
    const replacement = replacements.get(x);
    if (replacement) return replacement;
    const args = x.args.map(substitute);
    const changed = args.some((arg, index) => arg !== x.args[index]);
    return (changed && BUILDERS[x.op]?.(...args)) || withArguments(x, args);
  });
}

/** Gives expressions whose random values are drawn at every θ of a batch, and not in every row. Shared ones stay shared. */
export const perPointDraws = (): ((x: Node) => Node) =>
  memoised<Node>((x, convert) => {
    const args = x.args.map(convert);
    return x.op === Op.Draw ? draw(x.value, args[0], args[1], Varies.Theta) : withArguments(x, args);
  });

export const drawnPerPoint = (expression: Node): Node => perPointDraws()(expression);
