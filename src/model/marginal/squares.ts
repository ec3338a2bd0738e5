// Reads a log-density as a sum of squares that are affine in some parameters, which makes these jointly normal.

import { add, div, mul, neg, select, sqrt, sum } from "../graph/algebra.js";
import { withExponent } from "../graph/by-hand.js";
import { dependenceOnAny, hasTheta, type Node, node, Op, Varies } from "../graph/node.js";
import { signOf } from "../graph/range.js";
import { factorsOf, termsOf } from "../graph/terms.js";

/** scale·(Σ entryⱼ·βⱼ + the last entry). Neither the scale nor the entries depend on β. */
export interface Residual {
  readonly scale: Node;
  readonly entries: readonly Node[];
}

/** The log-density is rest − ½ Σ residual². */
export interface Squares {
  readonly residuals: readonly Residual[];
  readonly rest: Node;
}

type Test = (x: Node) => boolean;

/** A product as its factors that are free of β, and the one that is not. */
function splitProduct(x: Node, depends: Test): [free: Node, dependent: Node] {
  const [a, b] = x.args;
  const isProduct = (x.op === Op.Mul && !x.args.every(depends)) || (x.op === Op.Div && !depends(b));
  if (!isProduct) return [node(1), x];
  const [free, dependent] = splitProduct(depends(a) ? a : b, depends);
  return [x.op === Op.Div ? div(free, b) : mul(free, depends(a) ? b : a), dependent];
}

/** The slopes of an affine expression in the leaves, and then its constant. */
function entriesOf(expression: Node, leaves: readonly Node[], depends: Test): Node[] | undefined {
  const entries: Node[] = new Array(leaves.length + 1).fill(node(0));
  const gather = (x: Node, multiple: Node): boolean => {
    const place = depends(x) ? leaves.indexOf(x) : leaves.length;
    if (place >= 0) {
      entries[place] = add(entries[place], place < leaves.length ? multiple : mul(multiple, x));
      return true;
    }
    if (x.op === Op.Add || x.op === Op.Sub) {
      return gather(x.args[0], multiple) && gather(x.args[1], x.op === Op.Add ? multiple : neg(multiple));
    }
    if (x.op === Op.Select && !depends(x.args[0])) {
      const [then, otherwise] = x.args.slice(1).map((side) => entriesOf(side, leaves, depends));
      if (!then || !otherwise) return false;
      for (const j of entries.keys())
        entries[j] = add(entries[j], mul(multiple, select(x.args[0], then[j], otherwise[j])));
      return true;
    }
    const [free, dependent] = splitProduct(x, depends);
    return dependent !== x && gather(dependent, mul(multiple, free));
  };
  return gather(expression, node(1)) ? entries : undefined;
}

/** `undefined` where the leaves enter the log-density in any other way. */
export function squaresIn(logDensity: Node, leaves: readonly Node[]): Squares | undefined {
  const depends = dependenceOnAny(leaves);
  const residuals: Residual[] = [];
  const rest: Node[] = [];
  for (const [term, coefficient] of termsOf(logDensity, (x) => !depends(x))) {
    if (!depends(term)) {
      rest.push(mul(coefficient, term));
      continue;
    }
    const [factor, squared] = splitProduct(term, depends);
    const precision = mul(-2 * coefficient, factor);
    if (squared.op !== Op.Square || signOf(precision) <= 0) return undefined;
    const [scale, affine] = splitProduct(squared.args[0], depends);
    const entries = entriesOf(affine, leaves, depends);
    if (!entries) return undefined;
    residuals.push({ scale: mul(sqrt(precision), scale), entries });
  }
  return { residuals, rest: sum(rest) };
}

type Term = readonly [coefficient: Node, feature: Node];

/** An entry as Σ coefficient·feature. A sum is taken apart only if that frees all its features of θ. */
export function featuresIn(entry: Node): Term[] {
  const [common, perRow] = factorsOf(entry);
  if ((perRow.op !== Op.Add && perRow.op !== Op.Sub) || perRow.varies === Varies.Row) return [[common, perRow]];
  const [first, second] = perRow.args.map(featuresIn);
  const terms = [...first, ...second.map(([c, feature]): Term => [perRow.op === Op.Add ? c : neg(c), feature])];
  if (terms.some(([, feature]) => hasTheta(feature))) return [[common, perRow]];
  return terms.map(([coefficient, feature]) => [mul(common, coefficient), feature]);
}

/** A scale is one of these in its transform, and may lie far below the least double. */
export function scaleOf(whole: Node): { scale: Node; logScale: Node } {
  const [scale, logScale] = withExponent(whole, [Op.Exp, Op.Sigmoid]);
  return { scale, logScale };
}
