// The law of the sufficient sum of n observations, for the families that have a single one.
import { binomial } from "../../../model/distributions/binomial.js";
import { gamma } from "../../../model/distributions/gamma.js";
import type { Law } from "../../../model/distributions/law.js";
import { negBinomial } from "../../../model/distributions/neg-binomial.js";
import { normal } from "../../../model/distributions/normal.js";
import { poisson } from "../../../model/distributions/poisson.js";
import { abs, add, div, log, mul, pow, sqrt, square, sub } from "../../../model/graph/algebra.js";
import { isConstant, type Node } from "../../../model/graph/node.js";

export interface Sum {
  /** What is summed of an observation. */
  term(y: Node): Node;
  readonly law: Law;
  readonly mean: Node;
  readonly variance: Node;
}

const itself = (y: Node): Node => y;

function successes(trials: Node, p: Node): Sum {
  const mean = mul(trials, p);
  return { term: itself, law: binomial.of({ trials, p }), mean, variance: mul(mean, sub(1, p)) };
}

function failures(mean: Node, size: Node): Sum {
  return { term: itself, law: negBinomial.of({ mean, size }), mean, variance: add(mean, div(square(mean), size)) };
}

function waiting(term: Sum["term"], shape: Node, rate: Node): Sum {
  return { term, law: gamma.of({ shape, rate }), mean: div(shape, rate), variance: div(shape, square(rate)) };
}

/** The sum under `law`, which is `likelihood` or a part of its family. What `likelihood` leaves unknown chooses the sum. */
export function sumOf(likelihood: Law, { args: [a, b] }: Law, n: Node): Sum | undefined {
  const { family } = likelihood;
  const [knowsFirst, knowsSecond] = likelihood.args.map(isConstant);
  if (family === "bernoulli") return successes(n, a);
  if (family === "binomial" && knowsFirst) return successes(mul(n, a), b);
  if (family === "geometric") return failures(div(mul(n, sub(1, a)), a), n);
  if (family === "neg_binomial" && knowsSecond) return failures(mul(n, a), mul(n, b));
  if (family === "poisson")
    return { term: itself, law: poisson.of({ rate: mul(n, a) }), mean: mul(n, a), variance: mul(n, a) };
  if (family === "exponential") return waiting(itself, n, a);
  if (family === "gamma" && knowsFirst) return waiting(itself, mul(n, a), b);
  if (family === "inv_gamma" && knowsFirst) return waiting((y) => div(1, y), mul(n, a), b);
  if (family === "weibull" && knowsFirst) return waiting((y) => pow(y, a), n, div(1, pow(b, a)));
  if (family === "laplace" && knowsFirst) return waiting((y) => abs(sub(y, a)), n, div(1, b));
  if (family === "half_normal") return waiting(square, mul(0.5, n), div(0.5, square(a)));
  if (family !== "normal" && family !== "lognormal") return undefined;
  const term = family === "normal" ? itself : log;
  if (knowsFirst) return waiting((y) => square(sub(term(y), a)), mul(0.5, n), div(0.5, square(b)));
  if (!knowsSecond) return undefined;
  const [mean, variance] = [mul(n, a), mul(n, square(b))];
  return { term, law: normal.of({ mu: mean, sigma: sqrt(variance) }), mean, variance };
}
