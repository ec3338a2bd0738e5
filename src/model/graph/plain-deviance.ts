import { log, mul, sub, sum } from "./algebra.js";
import { shareOf } from "./curvature.js";
import { hasTheta, type Node, nodesOf, Op } from "./node.js";
import { termsOf } from "./terms.js";

const varyingPart = (x: Node): Node =>
  sum([...termsOf(x, (part) => !hasTheta(part))].flatMap(([term, share]) => (hasTheta(term) ? mul(share, term) : [])));

/**
 * A log-density up to a constant, with each deviance of fixed x written as m − x·log m. Under a log or a logit link that
 * is far quicker, and its terms of size x·log x cancel only to their rounding.
 */
export function withPlainDeviances(logDensity: Node): Node {
  const terms = [...termsOf(logDensity, (part) => !hasTheta(part))].filter(([term]) => hasTheta(term));
  const means = nodesOf([logDensity]).flatMap(({ op, args }) =>
    op === Op.Deviance && !hasTheta(args[0]) ? args[1] : [],
  );
  // The means of the successes and of the failures add up to the trials.
  const paired = new Set(
    means.flatMap((mean) => means.flatMap((other) => (other === shareOf(mean)?.complement ? [mean, other] : []))),
  );
  const plain = (term: Node): Node => {
    const [x, mean] = term.args;
    if (term.op !== Op.Deviance || hasTheta(x)) return term;
    return sub(paired.has(mean) ? 0 : mean, mul(x, varyingPart(log(mean))));
  };
  return sum(terms.map(([term, share]) => mul(share, plain(term))));
}
