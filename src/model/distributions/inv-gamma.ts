import { div, log, mul, sub } from "../graph/algebra.js";
import { openInterval } from "../support.js";
import { gammaDraw } from "./draws.js";
import { family, positive } from "./family.js";
import { logGammaTerm } from "./forms.js";
import { gammaTails, swapped } from "./incomplete.js";

export const invGamma = family({
  name: "inv_gamma",
  parameters: { shape: positive, scale: positive },
  support: openInterval(0, Infinity),
  logDensity: (x, { shape, scale }) => sub(logGammaTerm(shape, mul(scale, div(1, x))), log(x)),
  draw: ({ shape, scale }) => div(scale, gammaDraw(shape)),
  logTails: (x, { shape, scale }) => swapped(gammaTails(shape, div(scale, x))),
});
