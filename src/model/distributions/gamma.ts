import { div, log, mul, sub } from "../graph/algebra.js";
import { openInterval } from "../support.js";
import { gammaDraw } from "./draws.js";
import { family, positive } from "./family.js";
import { logGammaTerm } from "./forms.js";
import { gammaTails } from "./incomplete.js";

export const gamma = family({
  name: "gamma",
  parameters: { shape: positive, rate: positive },
  support: openInterval(0, Infinity),
  logDensity: (x, { shape, rate }) => sub(logGammaTerm(shape, mul(rate, x)), log(x)),
  draw: ({ shape, rate }) => mul(div(1, rate), gammaDraw(shape)),
  logTails: (x, { shape, rate }) => gammaTails(shape, mul(rate, x)),
});
