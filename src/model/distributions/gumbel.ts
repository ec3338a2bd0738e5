import { exp, log, mul, neg, sub, sum } from "../graph/algebra.js";
import { REAL_LINE } from "../support.js";
import { exponentialDraw } from "./draws.js";
import { family, positive, real } from "./family.js";
import { logComplement, standardised } from "./forms.js";

export const gumbel = family({
  name: "gumbel",
  parameters: { mu: real, beta: positive },
  support: REAL_LINE,
  logDensity(x, { mu, beta }) {
    const z = standardised(x, mu, beta);
    return neg(sum([z, exp(neg(z)), log(beta)]));
  },
  draw: ({ mu, beta }) => sub(mu, mul(beta, log(exponentialDraw()))),
  logTails(x, { mu, beta }) {
    const below = neg(exp(neg(standardised(x, mu, beta))));
    return [below, logComplement(below)];
  },
});
