import { add, div, log, mul, neg, sub } from "../graph/algebra.js";
import { difference } from "../graph/terms.js";
import { interval } from "../support.js";
import { uniformDraw } from "./draws.js";
import { family, real } from "./family.js";

export const uniform = family({
  name: "uniform",
  parameters: { a: real, b: real },
  support: ({ a, b }) => interval(a, b),
  logDensity: (_, { a, b }) => neg(log(difference(b, a))),
  draw: ({ a, b }) => add(a, mul(difference(b, a), uniformDraw())),
  logTails: (x, { a, b }) => [log(div(sub(x, a), difference(b, a))), log(div(sub(b, x), difference(b, a)))],
});
