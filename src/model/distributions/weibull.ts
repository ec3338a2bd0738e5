import { div, exp, log, mul, neg, sub, sum } from "../graph/algebra.js";
import { openInterval } from "../support.js";
import { exponentialDraw } from "./draws.js";
import { family, positive } from "./family.js";
import { logComplement } from "./forms.js";

export const weibull = family({
  name: "weibull",
  parameters: { shape: positive, scale: positive },
  support: openInterval(0, Infinity),
  logDensity(x, { shape, scale }) {
    const z = mul(shape, sub(log(x), log(scale)));
    return sum([z, neg(exp(z)), log(shape), neg(log(x))]);
  },
  draw: ({ shape, scale }) => mul(scale, exp(mul(div(1, shape), log(exponentialDraw())))),
  logTails(x, { shape, scale }) {
    const above = neg(exp(mul(shape, sub(log(x), log(scale)))));
    return [logComplement(above), above];
  },
});
