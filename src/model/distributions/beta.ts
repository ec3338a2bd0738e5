import { add, log, sigmoid, sub } from "../graph/algebra.js";
import { openInterval } from "../support.js";
import { logGammaDraw } from "./draws.js";
import { family, positive } from "./family.js";
import { logBetaTerm } from "./forms.js";
import { betaTails } from "./incomplete.js";

export const beta = family({
  name: "beta",
  parameters: { a: positive, b: positive },
  support: openInterval(0, 1),
  logDensity: (x, { a, b }) => sub(logBetaTerm(a, b, x, sub(1, x)), add(log(x), log(sub(1, x)))),
  draw: ({ a, b }) => sigmoid(sub(logGammaDraw(a), logGammaDraw(b))),
  logTails: (x, { a, b }) => betaTails(a, b, x, sub(1, x)),
});
