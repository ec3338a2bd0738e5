// Bernoulli(p) under a uniform prior, summed over the number of heads with nothing from the library.
import { model } from "../../../src/index.js";

export const COIN = model("x ~ bernoulli(p); p ~ beta(1, 1)");

/** For each number of heads, its probability and log p(xⁿ|θ)/m(xⁿ) as a function of θ. */
export function outcomes(n, p) {
  let logChoices = 0;
  return Array.from({ length: n + 1 }, (_, heads) => {
    if (heads > 0) logChoices += Math.log((n - heads + 1) / heads);
    const own = logChoices;
    const logMass = (q) => own + (heads && heads * Math.log(q)) + (n - heads && (n - heads) * Math.log1p(-q));
    return { heads, probability: Math.exp(logMass(p)), logRatio: (q = p) => logMass(q) + Math.log(n + 1) };
  });
}

export const meanOver = (list, f) => list.reduce((sum, outcome) => sum + outcome.probability * f(outcome), 0);
