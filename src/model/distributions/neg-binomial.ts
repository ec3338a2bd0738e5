import { add, div, log1p, mul, sub } from "../graph/algebra.js";
import { quotientOf } from "../graph/by-hand.js";
import { hasTheta, Op } from "../graph/node.js";
import { wholeNumbers } from "../support.js";
import { gammaDraw, poissonDraw } from "./draws.js";
import { family, nonNegative, positive } from "./family.js";
import { capped, logBinomialTerm } from "./forms.js";
import { betaTails } from "./incomplete.js";

export const negBinomial = family({
  name: "neg_binomial",
  parameters: { mean: nonNegative, size: positive },
  support: wholeNumbers(),
  logDensity(x, { mean, size: given }) {
    // A vague prior has mass where the size underflows. By then only zeros occur, whatever it is.
    const size = hasTheta(given) ? add(capped(given), 1e-100) : given;
    const both = add(mean, size);
    // Under a log link this is a logistic function, which shows that the density is log-concave.
    const share = quotientOf(mean, both);
    const rest = share.op === Op.Sigmoid ? sub(1, share) : div(size, both);
    return sub(logBinomialTerm(size, x, rest, share), log1p(div(x, size)));
  },
  draw: ({ mean, size }) => poissonDraw(mul(mean, div(gammaDraw(size), size))),
  logTails: (x, { mean, size }) => betaTails(size, add(x, 1), div(size, add(mean, size)), div(mean, add(mean, size))),
});
