// The law of the sufficient statistic of n observations, for likelihoods that have a single one.
import { binomial } from "../../model/distributions/binomial.js";
import { logBinomialTerm, logGammaTerm } from "../../model/distributions/forms.js";
import type { Law } from "../../model/distributions/law.js";
import { normal } from "../../model/distributions/normal.js";
import { poisson } from "../../model/distributions/poisson.js";
import { div, exp, log1p, mul, pow, sqrt, square, sub } from "../../model/graph/algebra.js";
import { isConstant, type Node, node } from "../../model/graph/node.js";

/** A statistic as a draw from a textbook family with one argument: a chance, a rate or a standardised mean. */
export interface StandardLaw {
  readonly name: "binomial" | "negative binomial" | "poisson" | "normal" | "gamma";
  /** The trials, successes, observations or shape. */
  readonly size: Node;
  argumentOf(args: readonly Node[]): Node;
}

export interface Statistic {
  readonly standard: StandardLaw;
  /** Its log-density at z, where the likelihood has these arguments. */
  logDensity(z: Node, args: readonly Node[]): Node;
  /** Roughly its mean and standard deviation under the truth. */
  readonly center: Node;
  readonly sd: Node;
  /** The greatest value of a count, which starts at 0. Any other statistic ranges over the whole line. */
  readonly most?: Node;
}

function successes(trials: Node, p: Node): Statistic {
  return {
    standard: { name: "binomial", size: trials, argumentOf: (args) => args.at(-1) as Node },
    logDensity: (k, args) => binomial.of({ trials, p: args.at(-1) as Node }).logDensity(k),
    center: mul(trials, p),
    sd: sqrt(mul(mul(trials, p), sub(1, p))),
    most: trials,
  };
}

function failures(n: Node, p: Node): Statistic {
  const center = div(mul(n, sub(1, p)), p);
  return {
    standard: { name: "negative binomial", size: n, argumentOf: ([chance]) => chance },
    logDensity: (k, [chance]) => sub(logBinomialTerm(n, k, chance, sub(1, chance)), log1p(div(k, n))),
    center,
    sd: sqrt(div(center, p)),
    most: node(Infinity),
  };
}

function events(n: Node, rate: Node): Statistic {
  return {
    standard: { name: "poisson", size: n, argumentOf: (args) => args[0] },
    logDensity: (k, args) => poisson.of({ rate: mul(n, args[0]) }).logDensity(k),
    center: mul(n, rate),
    sd: sqrt(mul(n, rate)),
    most: node(Infinity),
  };
}

/** The sample mean less the true mean. */
function drift(n: Node, [mean, sigma]: readonly Node[]): Statistic {
  const sd = div(sigma, sqrt(n));
  return {
    standard: { name: "normal", size: n, argumentOf: (args) => div(args[0], sigma) },
    logDensity: (z, args) => normal.of({ mu: sub(args[0], mean), sigma: sd }).logDensity(z),
    center: node(0),
    sd,
  };
}

/** The log of a gamma variable over its true mean. `speed` gives its rate over the true one. */
function logWaiting(shape: Node, speed: (args: readonly Node[]) => Node): Statistic {
  return {
    standard: { name: "gamma", size: shape, argumentOf: speed },
    logDensity: (z, args) => logGammaTerm(shape, mul(mul(shape, exp(z)), speed(args))),
    center: node(0),
    sd: div(1, sqrt(shape)),
  };
}

/** `truth` holds the likelihood's arguments at θ₀. */
export function statisticOf({ family, args }: Law, truth: readonly Node[], n: Node): Statistic | undefined {
  const [first, second] = truth;
  const isKnown = args.map(isConstant);
  if (family === "bernoulli") return successes(n, first);
  if (family === "binomial" && isKnown[0]) return successes(mul(n, first), second);
  if (family === "geometric") return failures(n, first);
  if (family === "poisson") return events(n, first);
  if (family === "exponential") return logWaiting(n, ([rate]) => div(rate, first));
  if ((family === "gamma" || family === "inv_gamma") && isKnown[0])
    return logWaiting(mul(n, first), ([, rate]) => div(rate, second));
  if (family === "weibull" && isKnown[0]) return logWaiting(n, ([, scale]) => pow(div(second, scale), first));
  if (family === "laplace" && isKnown[0]) return logWaiting(n, ([, b]) => div(second, b));
  if (family === "half_normal") return logWaiting(mul(0.5, n), ([sd]) => square(div(first, sd)));
  if (family !== "normal" && family !== "lognormal") return undefined;
  if (isKnown[1]) return drift(n, truth);
  return isKnown[0] ? logWaiting(mul(0.5, n), ([, sd]) => square(div(second, sd))) : undefined;
}
