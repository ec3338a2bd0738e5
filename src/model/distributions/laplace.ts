import { abs, add, div, log, mul, neg, sub } from "../graph/algebra.js";
import { REAL_LINE } from "../support.js";
import { exponentialDraw } from "./draws.js";
import { family, positive, real } from "./family.js";

export const laplace = family({
  name: "laplace",
  parameters: { mu: real, b: positive },
  support: REAL_LINE,
  logDensity: (x, { mu, b }) => neg(add(mul(abs(sub(x, mu)), div(1, b)), log(mul(2, b)))),
  draw: ({ mu, b }) => add(mu, mul(b, sub(exponentialDraw(), exponentialDraw()))),
});
