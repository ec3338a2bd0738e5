import { add, deviance, log, logNormalCdf, mul, neg, probitOf, select, softplus, sub } from "../graph/algebra.js";
import { isMixed, Op } from "../graph/node.js";
import { wholeNumbers } from "../support.js";
import { uniformDraw } from "./draws.js";
import { family, probability } from "./family.js";

export const bernoulli = family({
  name: "bernoulli",
  parameters: { p: probability },
  support: wholeNumbers(1),
  logDensity(x, { p }) {
    // In a logistic regression one softplus serves both outcomes.
    if (p.op === Op.Sigmoid && isMixed(p)) return neg(softplus(mul(sub(1, mul(2, x)), p.args[0])));
    const z = isMixed(p) && probitOf(p);
    if (z) return logNormalCdf(mul(sub(mul(2, x), 1), z));
    return neg(add(deviance(x, p), deviance(sub(1, x), sub(1, p))));
  },
  draw: ({ p }) => select(sub(p, uniformDraw()), 1, 0),
  logTails: (x, { p }) => [select(sub(x, 1), 0, log(sub(1, p))), select(sub(x, 1), -Infinity, log(p))],
});
