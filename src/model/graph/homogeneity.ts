// How an expression changes when some leaves are multiplied by powers of one λ > 0.
import { add, mul, sub } from "./algebra.js";
import { dependenceOnAny, memoised, type Node, node, Op } from "./node.js";
import { termsOf } from "./terms.js";

const isZero = (x: Node | null): boolean =>
  x !== null && [...termsOf(x, () => false).values()].every((coefficient) => coefficient === 0);

/** For leaves that are multiplied by λ to these powers, gives the c by which an expression grows by c·log λ, if it does. */
export function growthUnder(powers: ReadonlyMap<Node, number>): (x: Node) => Node | null {
  const moves = dependenceOnAny([...powers.keys()]);

  /** The power of λ by which an expression is multiplied. */
  const degreeOf: (x: Node) => Node | null = memoised<Node | null>((x) => {
    if (!moves(x) || powers.has(x)) return node(powers.get(x) ?? 0);
    if (x.op === Op.Exp) return growthOf(x.args[0]);
    const degrees = x.args.map(degreeOf);
    if (degrees.includes(null)) return null;
    const [a, b, c] = degrees as Node[];
    if (x.op === Op.Mul || x.op === Op.Div) return (x.op === Op.Mul ? add : sub)(a, b);
    if (x.op === Op.Square || x.op === Op.Sqrt) return mul(x.op === Op.Square ? 2 : 0.5, a);
    if (x.op === Op.Abs) return a;
    if (x.op === Op.Add || x.op === Op.Sub || x.op === Op.Max || x.op === Op.Min) return isZero(sub(a, b)) ? a : null;
    if (x.op === Op.Select) return isZero(sub(b, c)) ? b : null;
    return degrees.every(isZero) ? node(0) : null;
  });

  const growthOf: (x: Node) => Node | null = memoised<Node | null>((x) => {
    if (isZero(degreeOf(x))) return node(0);
    if (x.op === Op.Log) return degreeOf(x.args[0]);
    const [a, b] = x.args;
    if (x.op === Op.Mul && !x.args.every(moves)) {
      const growth = growthOf(moves(a) ? a : b);
      return growth && mul(moves(a) ? b : a, growth);
    }
    const [ofA, ofB] = x.op === Op.Add || x.op === Op.Sub ? x.args.map(growthOf) : [];
    return ofA && ofB ? (x.op === Op.Add ? add : sub)(ofA, ofB) : null;
  });
  return growthOf;
}
