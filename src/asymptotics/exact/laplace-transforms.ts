// Laplace transforms of the sufficient statistics of conjugate pairs. Nothing else about the truth enters a Jensen gap.
import { abs, add, div, expm1, log1p, min, mul, neg, select, square, sub } from "../../model/graph/algebra.js";
import { type Node, node, type Operand } from "../../model/graph/node.js";

/** The transform of a statistic T ≥ 0 at one t. */
export interface LaplaceTransform {
  /** log E e^(−tT) */
  readonly logValue: Node;
  /** log E e^(−t(T − E T)), which keeps its digits as t → 0. */
  readonly centred: Node;
}

/** eˣ − 1 − x, by its series where the terms cancel. */
function expRest(x: Node): Node {
  let series = node(1);
  for (let k = 13; k > 2; k--) series = add(1, mul(mul(1 / k, x), series));
  return select(sub(0.25, abs(x)), mul(mul(0.5, square(x)), series), sub(expm1(x), x));
}

/** x − log(1 + x) */
const logRest = (x: Node): Node => expRest(log1p(x));

/** The sum of `count` independent copies. */
export const repeated = (count: Operand, { logValue, centred }: LaplaceTransform): LaplaceTransform => ({
  logValue: mul(count, logValue),
  centred: mul(count, centred),
});

export const independent = (a: LaplaceTransform, b: LaplaceTransform): LaplaceTransform => ({
  logValue: add(a.logValue, b.logValue),
  centred: add(a.centred, b.centred),
});

/** For p + q = 1. */
export const ofBernoulli = (t: Node, p: Node, q: Node): LaplaceTransform => ({
  logValue: log1p(mul(p, expm1(neg(t)))),
  centred: log1p(add(mul(q, expRest(min(mul(p, t), 700))), mul(p, expRest(neg(mul(q, t)))))),
});

export const ofPoisson = (t: Node, mean: Node): LaplaceTransform => ({
  logValue: mul(mean, expm1(neg(t))),
  centred: mul(mean, expRest(neg(t))),
});

export function ofGeometric(t: Node, mean: Node): LaplaceTransform {
  const x = neg(mul(mean, expm1(neg(t))));
  return { logValue: neg(log1p(x)), centred: add(mul(mean, expRest(neg(t))), logRest(x)) };
}

/** Of mean 1. */
export const ofExponential = (t: Node): LaplaceTransform => ({ logValue: neg(log1p(t)), centred: logRest(t) });

/** Half the square of a normal variable with variance 1, whose mean has the square `shift`. */
export function ofHalfSquare(t: Node, shift: Node): LaplaceTransform {
  const pull = mul(mul(0.5, shift), div(t, add(1, t)));
  return independent(repeated(0.5, ofExponential(t)), { logValue: neg(pull), centred: mul(pull, t) });
}
