// f(a₀ + δ) − f(a₀) as an expression in δ, which keeps its digits however small δ is.
import { add, div, expm1, log1p, mul, neg, sigmoid, sub } from "../../model/graph/algebra.js";
import { is, memoised, type Node, node, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";

/** A leaf's value before and after. */
export interface Move {
  readonly before: Node;
  readonly after: Node;
  readonly change: Node;
}

/** An operation that has no rule here is subtracted as it stands. */
export function changeOf(expression: Node, moves: ReadonlyMap<Node, Move>): Node {
  const [before, after] = (["before", "after"] as const).map((time) =>
    substitution(new Map([...moves].map(([leaf, move]) => [leaf, move[time]]))),
  );
  return memoised<Node>((x, change) => {
    const move = moves.get(x);
    if (move) return move.change;
    if (x.args.every((argument) => is(change(argument), 0))) return node(0);
    const [a, b] = x.args;
    const ofSquare = (): Node => mul(change(a), add(before(a), after(a)));
    if (x.op === Op.Deviance && is(change(a), 0))
      return sub(change(b), mul(before(a), log1p(div(change(b), before(b)))));
    switch (x.op) {
      case Op.Add:
        return add(change(a), change(b));
      case Op.Sub:
        return sub(change(a), change(b));
      case Op.Mul:
        return add(mul(change(a), after(b)), mul(before(a), change(b)));
      case Op.Div:
        return div(sub(change(a), mul(before(x), change(b))), after(b));
      case Op.Square:
        return ofSquare();
      case Op.Exp:
        return mul(before(x), expm1(change(a)));
      case Op.Log:
        return log1p(div(change(a), before(a)));
      case Op.Log1p:
        return log1p(div(change(a), add(1, before(a))));
      case Op.Log1pSquare:
        return log1p(div(ofSquare(), add(1, mul(before(a), before(a)))));
      case Op.Softplus:
        return log1p(mul(sigmoid(before(a)), expm1(change(a))));
      case Op.Sigmoid:
        return mul(mul(before(x), sigmoid(neg(after(a)))), expm1(change(a)));
      default:
        return sub(after(x), before(x));
    }
  })(expression);
}
