import { exp, log, sub } from "../graph/algebra.js";
import { openInterval } from "../support.js";
import { family, positive, real } from "./family.js";
import { normal } from "./normal.js";

export const lognormal = family({
  name: "lognormal",
  parameters: { mu: real, sigma: positive },
  support: openInterval(0, Infinity),
  logDensity: (x, args) => sub(normal.of(args).logDensity(log(x)), log(x)),
  draw: (args) => exp(normal.of(args).draw()),
});
