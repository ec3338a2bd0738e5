import { add, log, log1pSquare, mul, neg } from "../graph/algebra.js";
import { REAL_LINE } from "../support.js";
import { cauchyDraw } from "./draws.js";
import { family, positive, real } from "./family.js";
import { standardised } from "./forms.js";
import { studentTails } from "./incomplete.js";

export const cauchy = family({
  name: "cauchy",
  parameters: { mu: real, sigma: positive },
  support: REAL_LINE,
  logDensity: (x, { mu, sigma }) => neg(add(log1pSquare(standardised(x, mu, sigma)), log(mul(Math.PI, sigma)))),
  draw: ({ mu, sigma }) => add(mu, mul(sigma, cauchyDraw())),
  logTails: (x, { mu, sigma }) => studentTails(1, standardised(x, mu, sigma)),
});
