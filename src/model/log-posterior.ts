import { logDensityAnywhere } from "./distributions/law.js";
import { sum } from "./graph/algebra.js";
import { input, type Node } from "./graph/node.js";
import { total } from "./graph/total.js";
import type { Structure } from "./structure.js";

/** The log of likelihood times prior, in the parameters as written. Its first input is n. */
export function logPosteriorOf({ likelihood, observed, parameters }: Structure): Node {
  const priors = parameters.map(({ prior, leaf }) => logDensityAnywhere(prior, leaf));
  return sum([total(likelihood.logDensity(observed), input(0, [0, Infinity])), ...priors]);
}
