import { add, deviance, factorialRest, neg } from "../graph/algebra.js";
import { wholeNumbers } from "../support.js";
import { poissonDraw } from "./draws.js";
import { family, nonNegative } from "./family.js";
import { gammaTails, swapped } from "./incomplete.js";

export const poisson = family({
  name: "poisson",
  parameters: { rate: nonNegative },
  support: wholeNumbers(),
  logDensity: (x, { rate }) => neg(add(deviance(x, rate), factorialRest(x))),
  draw: ({ rate }) => poissonDraw(rate),
  logTails: (x, { rate }) => swapped(gammaTails(add(x, 1), rate)),
});
