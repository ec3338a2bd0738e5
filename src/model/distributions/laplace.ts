import { abs, add, div, log, mul, neg, select, sub } from "../graph/algebra.js";
import { REAL_LINE } from "../support.js";
import { exponentialDraw } from "./draws.js";
import { family, positive, real } from "./family.js";
import { logComplement, standardised } from "./forms.js";

export const laplace = family({
  name: "laplace",
  parameters: { mu: real, b: positive },
  support: REAL_LINE,
  logDensity: (x, { mu, b }) => neg(add(mul(abs(sub(x, mu)), div(1, b)), log(mul(2, b)))),
  draw: ({ mu, b }) => add(mu, mul(b, sub(exponentialDraw(), exponentialDraw()))),
  logTails(x, { mu, b }) {
    const z = standardised(x, mu, b);
    const far = sub(neg(abs(z)), Math.LN2);
    return [select(z, logComplement(far), far), select(z, far, logComplement(far))];
  },
});
