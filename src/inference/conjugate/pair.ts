// What the conjugate pairs share. For every θ the evidence is likelihood × prior / posterior. At the posterior mean,
// and in saddle-point form (Loader 2000), no two large terms of that identity cancel.
import { abs, add, mul, sub } from "../../model/graph/algebra.js";
import { make, memoised, type Node, Op } from "../../model/graph/node.js";

/** A pair's results as expressions in sums over the rows. Each is NaN or infinite where it does not exist. */
export interface ClosedForm {
  /** The log-likelihood at some θ. */
  readonly logLikelihood: Node;
  /** The sum of the sizes of its terms, where they differ in sign. */
  readonly likelihoodSize?: Node;
  /** The log of that likelihood over the evidence. */
  readonly logRatio: Node;
  /** The greatest log-likelihood. */
  readonly logMaximum: Node;
  /** Laplace's approximation less the log evidence. */
  readonly laplaceError: Node;
}

/** The rounding error of an expression, as a share of its `sizeOf`. */
export const ROUNDING = 16 * Number.EPSILON;

/** The sum of the sizes of an expression's terms. A deviance also feels the rounding of its arguments. */
export function sizeOf(expression: Node): Node {
  return memoised<Node>((x, size) => {
    const [a, b] = x.args;
    if (x.op === Op.Add || x.op === Op.Sub) return add(size(a), size(b));
    if (x.op === Op.Mul) return mul(size(a), size(b));
    if (x.op === Op.Total) return make(Op.Total, [size(a), b]);
    if (x.op === Op.FactorialRest) return add(x, 1);
    return x.op === Op.Deviance ? add(x, abs(sub(a, b))) : abs(x);
  })(expression);
}
