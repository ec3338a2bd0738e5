import { add, div, factorialRest, log, log1p, log1pSquare, mul, neg, sqrt, sub, sum } from "../graph/algebra.js";
import { LOG_SQRT_2PI } from "../graph/constants.js";
import { REAL_LINE } from "../support.js";
import { gammaDraw, normalDraw } from "./draws.js";
import { family, positive, real } from "./family.js";
import { capped, standardised } from "./forms.js";
import { studentTails } from "./incomplete.js";

export const studentT = family({
  name: "student_t",
  parameters: { nu: positive, mu: real, sigma: positive },
  support: REAL_LINE,
  logDensity(x, { nu: given, mu, sigma }) {
    const nu = capped(given);
    const half = mul(0.5, nu);
    const power = add(half, 0.5);
    // log Γ(half + ½) − log Γ(half) − ½ log(half), with nothing large to cancel as nu grows.
    const gammas = sum([factorialRest(power), neg(factorialRest(half)), mul(sub(half, 0.5), log1p(div(1, nu))), -0.5]);
    const decay = mul(power, log1pSquare(standardised(x, mu, mul(sigma, sqrt(nu)))));
    return sub(sub(gammas, add(log(sigma), LOG_SQRT_2PI)), decay);
  },
  draw({ nu, mu, sigma }) {
    const half = mul(0.5, nu);
    return add(mu, mul(mul(sigma, sqrt(half)), div(normalDraw(), sqrt(gammaDraw(half)))));
  },
  logTails: (x, { nu, mu, sigma }) => studentTails(nu, standardised(x, mu, sigma)),
});
