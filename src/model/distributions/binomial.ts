import { abs, add, sub } from "../graph/algebra.js";
import { wholeNumbers } from "../support.js";
import { binomialDraw } from "./draws.js";
import { family, probability, whole } from "./family.js";
import { logBinomialTerm } from "./forms.js";
import { betaTails } from "./incomplete.js";

export const binomial = family({
  name: "binomial",
  parameters: { trials: whole, p: probability },
  support: ({ trials }) => wholeNumbers(trials),
  // `abs` tells the simplifier that log(trials·p) can be taken apart, so that a tiny p does not underflow.
  logDensity: (x, { trials, p }) => logBinomialTerm(x, sub(trials, x), p, sub(1, p), abs(trials)),
  draw: ({ trials, p }) => binomialDraw(trials, p),
  logTails: (x, { trials, p }) => betaTails(sub(trials, x), add(x, 1), sub(1, p), p),
});
