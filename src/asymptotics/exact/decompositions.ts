// For a conjugate pair, log p/m is linear in the sufficient statistic T but for a term log Γ(a + T) or −log(b + T).
// So D_n is its value at E T, less the Jensen gap of that term. By the integrals of Malmstén and Frullani,
//   E log Γ(a + T) − log Γ(a + E T) = ∫ e^(−at) (E e^(−tT) − e^(−t E T)) / (1 − e^(−t)) dt/t,
// and the gap of −log(b + T) is the same without the divisor. The integrand is positive and smooth at any n.
import { type BetaPair, twoSymbols } from "../../inference/conjugate/beta.js";
import { dirichletRegret, symbolsInRows } from "../../inference/conjugate/dirichlet.js";
import { type GammaPrior, gammaUpdate } from "../../inference/conjugate/gamma.js";
import type { NormalPair } from "../../inference/conjugate/normal.js";
import { add, deviance, div, exp, expm1, log1p, min, mul, neg, square, sub, sum } from "../../model/graph/algebra.js";
import { column, type Node, node } from "../../model/graph/node.js";
import { smallest } from "../../model/graph/total.js";
import { chanceColumns } from "../../truth/symbols.js";
import {
  independent,
  type LaplaceTransform,
  ofBernoulli,
  ofExponential,
  ofGeometric,
  ofHalfSquare,
  ofPoisson,
  repeated,
} from "./laplace-transforms.js";

/** D_n = `atMean` − ∫ `jensenGap`(t) dt/t over t > 0. */
export interface Decomposition {
  readonly atMean: Node;
  jensenGap(t: Node): Node;
  /** The gap is a power series in t below 1/`fastest`, and falls at least like exp(−`slowest`·t). */
  readonly fastest: Node;
  readonly slowest: Node;
}

const ofLog = (t: Node, start: Node, { logValue, centred }: LaplaceTransform): Node =>
  mul(exp(sub(logValue, mul(start, t))), neg(expm1(neg(centred))));

const ofLogGamma = (t: Node, start: Node, transform: LaplaceTransform): Node =>
  div(ofLog(t, start, transform), neg(expm1(neg(t))));

/** On the rows of `symbolRows`. */
export function categoricalDecomposition(n: Node): Decomposition {
  const [p, q] = chanceColumns();
  const over = symbolsInRows(mul(n, p));
  return {
    atMean: dirichletRegret(over),
    jensenGap: (t) => over((a) => ofLogGamma(t, a, repeated(n, ofBernoulli(t, p, q)))),
    fastest: over(add),
    slowest: smallest(column(0)) as Node,
  };
}

export function betaDecomposition(pair: BetaPair, n: Node, p: Node): Decomposition {
  const { a, b } = pair;
  const q = sub(1, p);
  if (!pair.trials) {
    const mean = div(q, p);
    return {
      atMean: dirichletRegret(twoSymbols(pair, n, mul(n, mean))),
      // The gaps of log Γ(b + T) and log Γ(a + b + n + T), which may both be large, are taken together.
      jensenGap: (t) => mul(ofLogGamma(t, b, repeated(n, ofGeometric(t, mean))), neg(expm1(neg(mul(add(a, n), t))))),
      fastest: sum([a, b, div(n, p)]),
      slowest: b,
    };
  }
  const trials = mul(n, pair.trials);
  const ofSymbol = (t: Node, start: Node, own: Node, other: Node): Node =>
    ofLogGamma(t, start, repeated(trials, ofBernoulli(t, own, other)));
  return {
    atMean: dirichletRegret(twoSymbols(pair, mul(trials, p), mul(trials, q))),
    jensenGap: (t) => add(ofSymbol(t, a, p, q), ofSymbol(t, b, q, p)),
    fastest: sum([a, b, trials]),
    slowest: min(a, b),
  };
}

/** The log of the greatest likelihood over the evidence. */
function gammaRegret(prior: GammaPrior, events: Node, exposure: Node): Node {
  const { mean, logRatio } = gammaUpdate(prior, events, exposure);
  return add(logRatio, deviance(events, mul(exposure, mean)));
}

/** `factor` is the rate of an observation over φ. */
export function poissonDecomposition(prior: GammaPrior, n: Node, rate: Node, factor: Node): Decomposition {
  const events = mul(n, rate);
  return {
    atMean: gammaRegret(prior, events, mul(n, factor)),
    jensenGap: (t) => ofLogGamma(t, prior.shape, ofPoisson(t, events)),
    fastest: sum([1, prior.shape, events]),
    slowest: prior.shape,
  };
}

/** For an exposure with the mean `events` + `surplus`, in units in which the true φ is 1. */
function exposureDecomposition(
  prior: GammaPrior,
  phi: Node,
  events: Node,
  surplus: Node,
  of: (t: Node) => LaplaceTransform,
): Decomposition {
  const rate = mul(prior.rate, phi);
  const exposure = add(events, surplus);
  const { mean, logRatio } = gammaUpdate({ ...prior, rate }, events, exposure);
  return {
    atMean: sum([logRatio, deviance(events, mul(events, mean)), mul(surplus, mean)]),
    jensenGap: (t) => mul(add(prior.shape, events), ofLog(t, rate, of(t))),
    fastest: sum([1, rate, exposure]),
    slowest: rate,
  };
}

export const exponentialDecomposition = (prior: GammaPrior, n: Node, phi: Node): Decomposition =>
  exposureDecomposition(prior, phi, n, node(0), (t) => repeated(n, ofExponential(t)));

export function normalDecomposition(
  { sigma, center, priorSd, precision }: NormalPair,
  n: Node,
  mean: Node,
  sd: Node,
): Decomposition {
  // The data's information on the mean over the prior's, and the square of the prior's error in standard errors.
  const gain = priorSd ? mul(n, square(div(priorSd, sigma))) : node(0);
  const shift = priorSd ? mul(n, square(div(sub(mean, center), sd))) : node(0);
  const kept = div(1, add(1, gain));
  const narrowing = mul(0.5, log1p(gain));
  const surplus = mul(0.5, sub(mul(kept, shift), mul(kept, gain)));
  if (!precision)
    return { atMean: add(narrowing, surplus), jensenGap: () => node(0), fastest: node(1), slowest: node(1) };
  const decomposition = exposureDecomposition(precision, square(div(sigma, sd)), mul(0.5, n), surplus, (t) =>
    independent(repeated(mul(0.5, sub(n, 1)), ofExponential(t)), ofHalfSquare(mul(kept, t), shift)),
  );
  return { ...decomposition, atMean: add(narrowing, decomposition.atMean) };
}
