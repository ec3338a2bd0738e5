import { add, div, log1p, mul, sub } from "../graph/algebra.js";
import { wholeNumbers } from "../support.js";
import { gammaDraw, poissonDraw } from "./draws.js";
import { family, nonNegative, positive } from "./family.js";
import { capped, logBinomialTerm } from "./forms.js";

export const negBinomial = family({
  name: "neg_binomial",
  parameters: { mean: nonNegative, size: positive },
  support: wholeNumbers(),
  logDensity(x, { mean, size: given }) {
    const size = capped(given);
    const both = add(mean, size);
    return sub(logBinomialTerm(size, x, div(size, both), div(mean, both)), log1p(div(x, size)));
  },
  draw: ({ mean, size }) => poissonDraw(mul(mean, div(gammaDraw(size), size))),
});
