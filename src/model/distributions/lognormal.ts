import { exp, log, logNormalCdf, neg, sub } from "../graph/algebra.js";
import { openInterval } from "../support.js";
import { family, positive, real } from "./family.js";
import { standardised } from "./forms.js";
import { normal } from "./normal.js";

export const lognormal = family({
  name: "lognormal",
  parameters: { mu: real, sigma: positive },
  support: openInterval(0, Infinity),
  logDensity: (x, args) => sub(normal.of(args).logDensity(log(x)), log(x)),
  draw: (args) => exp(normal.of(args).draw()),
  logTails(x, { mu, sigma }) {
    const z = standardised(log(x), mu, sigma);
    return [logNormalCdf(z), logNormalCdf(neg(z))];
  },
});
