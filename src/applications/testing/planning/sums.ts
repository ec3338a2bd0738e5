// The law of the sufficient sum of n observations, for the families that have a single one.
import { type StandardLaw, standardLawOf } from "../../../asymptotics/exact/statistic.js";
import { binomial } from "../../../model/distributions/binomial.js";
import { gamma } from "../../../model/distributions/gamma.js";
import type { Law } from "../../../model/distributions/law.js";
import { negBinomial } from "../../../model/distributions/neg-binomial.js";
import { normal } from "../../../model/distributions/normal.js";
import { poisson } from "../../../model/distributions/poisson.js";
import { add, div, mul, sqrt, square, sub } from "../../../model/graph/algebra.js";
import type { Node } from "../../../model/graph/node.js";

export interface Sum extends Pick<StandardLaw, "term"> {
  readonly law: Law;
  readonly mean: Node;
  readonly variance: Node;
}

const LAWS: Record<StandardLaw["name"], (size: Node, argument: Node) => Omit<Sum, "term">> = {
  binomial: (trials, p) => ({
    law: binomial.of({ trials, p }),
    mean: mul(trials, p),
    variance: mul(mul(trials, p), sub(1, p)),
  }),
  "negative binomial"(size, odds) {
    const mean = mul(size, odds);
    return { law: negBinomial.of({ mean, size }), mean, variance: mul(mean, add(1, odds)) };
  },
  poisson: (n, rate) => ({ law: poisson.of({ rate: mul(n, rate) }), mean: mul(n, rate), variance: mul(n, rate) }),
  normal: (n, mean) => ({ law: normal.of({ mu: mul(n, mean), sigma: sqrt(n) }), mean: mul(n, mean), variance: n }),
  gamma: (shape, rate) => ({
    law: gamma.of({ shape, rate }),
    mean: div(shape, rate),
    variance: div(shape, square(rate)),
  }),
};

/** The sum under `law`, which is `likelihood` or a part of its family. What `likelihood` leaves unknown chooses the sum. */
export function sumOf(likelihood: Law, { args }: Law, n: Node): Sum | undefined {
  const standard = standardLawOf(likelihood, n);
  return standard && { term: standard.term, ...LAWS[standard.name](standard.size, standard.argumentOf(args)) };
}
