import { abs, add, div, mul, square } from "../graph/algebra.js";
import { node } from "../graph/node.js";
import { interval } from "../support.js";
import { normalDraw } from "./draws.js";
import { family, positive } from "./family.js";
import { gammaTails } from "./incomplete.js";
import { normal } from "./normal.js";

export const halfNormal = family({
  name: "half_normal",
  parameters: { sigma: positive },
  support: interval(0, Infinity),
  logDensity: (x, { sigma }) => add(normal.of({ mu: node(0), sigma }).logDensity(x), Math.LN2),
  draw: ({ sigma }) => mul(sigma, abs(normalDraw())),
  logTails: (x, { sigma }) => gammaTails(0.5, mul(0.5, square(div(x, sigma)))),
});
