import { abs, add, div, mul, square } from "../graph/algebra.js";
import { node } from "../graph/node.js";
import { interval } from "../support.js";
import { cauchy } from "./cauchy.js";
import { cauchyDraw } from "./draws.js";
import { family, positive } from "./family.js";
import { betaTails } from "./incomplete.js";

export const halfCauchy = family({
  name: "half_cauchy",
  parameters: { sigma: positive },
  support: interval(0, Infinity),
  logDensity: (x, { sigma }) => add(cauchy.of({ mu: node(0), sigma }).logDensity(x), Math.LN2),
  draw: ({ sigma }) => mul(sigma, abs(cauchyDraw())),
  logTails(x, { sigma }) {
    const ratio = square(div(x, sigma));
    return betaTails(0.5, 0.5, div(1, add(1, div(1, ratio))), div(1, add(1, ratio)));
  },
});
