import { add, div, exp, mul, neg, select, sum } from "./algebra.js";
import { hasRow, hasTheta, type Node, node, Op } from "./node.js";

/** Σ coefficient·function, by the functions. These are the same in every row, and the coefficients are free of θ. */
export type Separated = ReadonlyMap<Node, Node>;

const ONE = node(1);
const MOST_TERMS = 8;

function gathered(terms: readonly (readonly [Node, Node])[]): Separated | undefined {
  const all = new Map<Node, Node>();
  for (const [f, coefficient] of terms) all.set(f, add(all.get(f) ?? 0, coefficient));
  return all.size <= MOST_TERMS ? all : undefined;
}

const times = (f: Node, g: Node): Node => (f === ONE ? g : g === ONE ? f : mul(f, g));
const product = (a: Separated, b: Separated): Separated | undefined =>
  gathered([...a].flatMap(([f, c]) => [...b].map(([g, d]) => [times(f, g), mul(c, d)] as const)));

/** exp(a + Σ cⱼ·fⱼ) = exp(a)·exp(Σ cⱼ·fⱼ), if no cⱼ differs between rows. */
function exponential(exponent: Separated): Separated | undefined {
  const varying = [...exponent].filter(([f]) => f !== ONE);
  if (varying.some(([, coefficient]) => hasRow(coefficient))) return undefined;
  return new Map([[exp(sum(varying.map(([f, coefficient]) => mul(coefficient, f)))), exp(exponent.get(ONE) ?? 0)]]);
}

/** A choice that the row alone makes goes into the coefficients. */
function chosen({ args: [test, ...sides] }: Node): Separated | undefined {
  const [a, b] = sides.map(separated);
  if (hasTheta(test) || !a || !b) return undefined;
  const functions = [...new Set([...a.keys(), ...b.keys()])];
  return gathered(functions.map((f) => [f, select(test, a.get(f) ?? 0, b.get(f) ?? 0)]));
}

/**
 * An expression in θ and the rows with its variables separated, as the log-density of an exponential family can be. Its
 * sum over any rows then needs only the sums of the coefficients. Squares are multiplied out, so digits may cancel.
 */
export function separated(x: Node): Separated | undefined {
  if (!hasTheta(x)) return new Map([[ONE, x]]);
  if (!hasRow(x)) return new Map([[x, ONE]]);
  if (x.op === Op.Select) return chosen(x);
  const [a, b] = x.args.map(separated);
  if (!a) return undefined;
  if (x.op === Op.Exp) return exponential(a);
  if (x.op === Op.Square) return product(a, a);
  if (!b) return undefined;
  if (x.op === Op.Add) return gathered([...a, ...b]);
  if (x.op === Op.Sub) return gathered([...a, ...[...b].map(([f, coefficient]) => [f, neg(coefficient)] as const)]);
  if (x.op === Op.Mul) return product(a, b);
  if (x.op !== Op.Div || b.size > 1) return undefined;
  const [[f, coefficient]] = b;
  return product(a, new Map([[f === ONE ? f : div(1, f), div(1, coefficient)]]));
}
