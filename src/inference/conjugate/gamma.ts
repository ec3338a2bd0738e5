// Likelihoods of the form φ^events · exp(−φ·exposure), under a gamma prior on φ: Poisson and exponential rates here,
// and a normal's precision in ./normal.ts.

import { exponential } from "../../model/distributions/exponential.js";
import { gammaRest, logGammaTerm } from "../../model/distributions/forms.js";
import { poisson } from "../../model/distributions/poisson.js";
import { abs, add, deviance, div, log, mul, select, sub } from "../../model/graph/algebra.js";
import { LOG_SQRT_2PI } from "../../model/graph/constants.js";
import { coordinate, isConstant, type Node, node } from "../../model/graph/node.js";
import { coefficientOf } from "../../model/graph/power.js";
import { substitution } from "../../model/graph/substitute.js";
import { smallest, total } from "../../model/graph/total.js";
import type { Parameter, Structure } from "../../model/structure.js";
import type { ClosedForm } from "./pair.js";

/** A gamma law for φ, which is a parameter to the `power` 1, or −1 under `inv_gamma`. */
export interface GammaPrior {
  readonly shape: Node;
  readonly rate: Node;
  readonly power: number;
}

export function gammaPrior({ prior: { family, args } }: Parameter): GammaPrior | undefined {
  if (!args.every(isConstant)) return undefined;
  if (family === "exponential") return { shape: node(1), rate: args[0], power: 1 };
  if (family !== "gamma" && family !== "inv_gamma") return undefined;
  return { shape: args[0], rate: args[1], power: family === "gamma" ? 1 : -1 };
}

/** The posterior mean of φ, and the log of the likelihood there over the evidence. */
export function gammaUpdate({ shape, rate }: GammaPrior, events: Node, exposure: Node): { mean: Node; logRatio: Node } {
  const mean = div(add(shape, events), add(rate, exposure));
  return {
    mean,
    logRatio: add(deviance(shape, mul(rate, mean)), sub(gammaRest(shape), gammaRest(add(shape, events)))),
  };
}

/** `tilt` is the power of φ that other parameters add to the posterior density at their mode. */
export function gammaLaplaceError({ shape, power }: GammaPrior, events: Node, tilt = 0): Node {
  const exponent = add(add(events, tilt - power), shape);
  return add(logGammaTerm(add(shape, events), exponent), sub(LOG_SQRT_2PI, mul(0.5, log(exponent))));
}

export interface RatePair {
  readonly prior: GammaPrior;
  /** The likelihood's rate over φ: a number, or an expression in the covariates. */
  readonly factor: Node;
}

export function ratePair({ likelihood, parameters }: Structure): RatePair | undefined {
  if (parameters.length !== 1 || !["poisson", "exponential"].includes(likelihood.family)) return undefined;
  const prior = gammaPrior(parameters[0]);
  const factor = prior && coefficientOf(likelihood.args[0], parameters[0].leaf, prior.power);
  return factor && { prior, factor };
}

export function rateForm(structure: Structure, count: Node): ClosedForm | undefined {
  const pair = ratePair(structure);
  if (!pair) return undefined;
  const { prior, factor } = pair;
  const { likelihood, observed } = structure;
  const isCount = likelihood.family === "poisson";
  const inRow = isCount ? [observed, factor] : [node(1), mul(factor, observed)];
  const [events, exposure] = inRow.map((each) => total(each, count));

  const phi = coordinate(0, [0, Infinity]);
  const sum = total((isCount ? poisson : exponential).of({ rate: mul(factor, phi) }).logDensity(observed), count);
  const at = (value: Node): Node => substitution(new Map([[phi, value]]))(sum);
  const { mean, logRatio } = gammaUpdate(prior, events, exposure);
  return {
    logLikelihood: select(smallest(factor) as Node, at(mean), NaN),
    likelihoodSize: isCount ? undefined : add(events, abs(at(mean))),
    logRatio,
    logMaximum: at(div(events, exposure)),
    laplaceError: gammaLaplaceError(prior, events),
  };
}
