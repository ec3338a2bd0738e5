import { add, log, logNormalCdf, mul, neg, square, sub } from "../graph/algebra.js";
import { LOG_SQRT_2PI } from "../graph/constants.js";
import { REAL_LINE } from "../support.js";
import { normalDraw } from "./draws.js";
import { family, positive, real } from "./family.js";
import { standardised } from "./forms.js";

export const normal = family({
  name: "normal",
  parameters: { mu: real, sigma: positive },
  support: REAL_LINE,
  logDensity: (x, { mu, sigma }) => sub(mul(-0.5, square(standardised(x, mu, sigma))), add(log(sigma), LOG_SQRT_2PI)),
  draw: ({ mu, sigma }) => add(mu, mul(sigma, normalDraw())),
  logTails(x, { mu, sigma }) {
    const z = standardised(x, mu, sigma);
    return [logNormalCdf(z), logNormalCdf(neg(z))];
  },
});
