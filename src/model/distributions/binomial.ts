import { sub } from "../graph/algebra.js";
import { wholeNumbers } from "../support.js";
import { binomialDraw } from "./draws.js";
import { family, probability, whole } from "./family.js";
import { logBinomialTerm } from "./forms.js";

export const binomial = family({
  name: "binomial",
  parameters: { trials: whole, p: probability },
  support: ({ trials }) => wholeNumbers(trials),
  logDensity: (x, { trials, p }) => logBinomialTerm(x, sub(trials, x), p, sub(1, p), trials),
  draw: ({ trials, p }) => binomialDraw(trials, p),
});
