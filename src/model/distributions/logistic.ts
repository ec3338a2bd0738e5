import { add, div, log, mul, neg, softplus, sub } from "../graph/algebra.js";
import { REAL_LINE } from "../support.js";
import { uniformDraw } from "./draws.js";
import { family, positive, real } from "./family.js";
import { standardised } from "./forms.js";

export const logistic = family({
  name: "logistic",
  parameters: { mu: real, s: positive },
  support: REAL_LINE,
  logDensity(x, { mu, s }) {
    const z = standardised(x, mu, s);
    return sub(sub(z, mul(2, softplus(z))), log(s));
  },
  draw({ mu, s }) {
    const u = uniformDraw();
    return add(mu, mul(s, log(div(u, sub(1, u)))));
  },
  logTails(x, { mu, s }) {
    const z = standardised(x, mu, s);
    return [neg(softplus(neg(z))), neg(softplus(z))];
  },
});
