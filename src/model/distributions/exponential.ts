import { div, log, mul, neg, sub } from "../graph/algebra.js";
import { interval } from "../support.js";
import { exponentialDraw } from "./draws.js";
import { family, positive } from "./family.js";
import { logComplement } from "./forms.js";

export const exponential = family({
  name: "exponential",
  parameters: { rate: positive },
  support: interval(0, Infinity),
  logDensity: (x, { rate }) => sub(log(rate), mul(rate, x)),
  draw: ({ rate }) => mul(div(1, rate), exponentialDraw()),
  logTails: (x, { rate }) => [logComplement(neg(mul(rate, x))), neg(mul(rate, x))],
});
