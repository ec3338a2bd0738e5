import { add, log, mul, neg, sub } from "../graph/algebra.js";
import { interval } from "../support.js";
import { uniformDraw } from "./draws.js";
import { family, real } from "./family.js";

export const uniform = family({
  name: "uniform",
  parameters: { a: real, b: real },
  support: ({ a, b }) => interval(a, b),
  logDensity: (_, { a, b }) => neg(log(sub(b, a))),
  draw: ({ a, b }) => add(a, mul(sub(b, a), uniformDraw())),
});
