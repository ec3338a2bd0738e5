// The law of the sufficient statistic of n observations, for likelihoods that have a single one.
import { binomial } from "../../model/distributions/binomial.js";
import { logBinomialTerm, logGammaTerm } from "../../model/distributions/forms.js";
import type { Law } from "../../model/distributions/law.js";
import { normal } from "../../model/distributions/normal.js";
import { poisson } from "../../model/distributions/poisson.js";
import { abs, add, div, exp, log, log1p, mul, neg, pow, sqrt, square, sub } from "../../model/graph/algebra.js";
import { is, isConstant, type Node, node } from "../../model/graph/node.js";

/** A statistic as a draw from a textbook family with one argument: a chance, the odds of a failure, a rate or a standardised mean. */
export interface StandardLaw {
  readonly name: "binomial" | "negative binomial" | "poisson" | "normal" | "gamma";
  /** The trials, successes, observations or shape. */
  readonly size: Node;
  argumentOf(args: readonly Node[]): Node;
  /** What the draw sums of each observation. */
  term(y: Node): Node;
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

type Term = StandardLaw["term"];

const itself: Term = (y) => y;

function successes(trials: Node, p: Node, term = itself): Statistic {
  return {
    standard: { name: "binomial", size: trials, argumentOf: (args) => args.at(-1) as Node, term },
    logDensity: (k, args) => binomial.of({ trials, p: args.at(-1) as Node }).logDensity(k),
    center: mul(trials, p),
    sd: sqrt(mul(mul(trials, p), sub(1, p))),
    most: trials,
  };
}

/** `chances` gives the chances of a success and a failure. */
function failures(size: Node, truth: readonly Node[], chances: (args: readonly Node[]) => [Node, Node]): Statistic {
  const oddsOf = (args: readonly Node[]): Node => div(chances(args)[1], chances(args)[0]);
  const center = mul(size, oddsOf(truth));
  return {
    standard: { name: "negative binomial", size, argumentOf: oddsOf, term: itself },
    logDensity: (k, args) => sub(logBinomialTerm(size, k, ...chances(args)), log1p(div(k, size))),
    center,
    sd: sqrt(div(center, chances(truth)[0])),
    most: node(Infinity),
  };
}

function events(n: Node, rate: Node): Statistic {
  return {
    standard: { name: "poisson", size: n, argumentOf: (args) => args[0], term: itself },
    logDensity: (k, args) => poisson.of({ rate: mul(n, args[0]) }).logDensity(k),
    center: mul(n, rate),
    sd: sqrt(mul(n, rate)),
    most: node(Infinity),
  };
}

/** The sample mean less the true mean. */
function drift(n: Node, [mean, sigma]: readonly Node[], term: Term): Statistic {
  const sd = div(sigma, sqrt(n));
  return {
    standard: { name: "normal", size: n, argumentOf: (args) => div(args[0], sigma), term: (y) => div(term(y), sigma) },
    logDensity: (z, args) => normal.of({ mu: sub(args[0], mean), sigma: sd }).logDensity(z),
    center: node(0),
    sd,
  };
}

/** The log of a gamma variable over its true mean. `speed` gives its rate over the true one, and `term` has the true rate 1. */
function logWaiting(shape: Node, speed: (args: readonly Node[]) => Node, term: Term): Statistic {
  return {
    standard: { name: "gamma", size: shape, argumentOf: speed, term },
    logDensity: (z, args) => logGammaTerm(shape, mul(mul(shape, exp(z)), speed(args))),
    center: node(0),
    sd: div(1, sqrt(shape)),
  };
}

/** `truth` holds the likelihood's arguments at θ₀. */
export function statisticOf({ family, args, support }: Law, truth: readonly Node[], n: Node): Statistic | undefined {
  const [first, second] = truth;
  const isKnown = args.map(isConstant);
  if (family === "bernoulli") return successes(n, first);
  if (family === "discrete" && support.values?.length === 2) {
    const [failure, success] = support.values;
    return successes(n, second, (y) => div(sub(y, failure), success - failure));
  }
  if (family === "binomial" && isKnown[0]) return successes(mul(n, first), second);
  if (family === "geometric") return failures(n, truth, ([p]) => [p, sub(1, p)]);
  if (family === "neg_binomial" && isKnown[1])
    return failures(mul(n, second), truth, ([mean]) => [div(second, add(mean, second)), div(mean, add(mean, second))]);
  if (family === "poisson") return events(n, first);
  /** Where `term` is a gamma variable whose rate is a power of the argument in a place. */
  const waiting = (shape: Node, place: number, power: Node | number, term: Term): Statistic =>
    logWaiting(
      shape,
      (at) => (power === 1 ? div(at[place], truth[place]) : pow(div(truth[place], at[place]), neg(power))),
      (y) => mul(pow(truth[place], power), term(y)),
    );
  if (family === "exponential") return waiting(n, 0, 1, itself);
  if (family === "beta" && is(args[1], 1)) return waiting(n, 0, 1, (y) => neg(log(y)));
  if (family === "beta" && is(args[0], 1)) return waiting(n, 1, 1, (y) => neg(log1p(neg(y))));
  if (family === "gamma" && isKnown[0]) return waiting(mul(n, first), 1, 1, itself);
  if (family === "inv_gamma" && isKnown[0]) return waiting(mul(n, first), 1, 1, (y) => div(1, y));
  if (family === "weibull" && isKnown[0]) return waiting(n, 1, neg(first), (y) => pow(y, first));
  if (family === "laplace" && isKnown[0]) return waiting(n, 1, -1, (y) => abs(sub(y, first)));
  if (family === "half_normal") return waiting(mul(0.5, n), 0, -2, (y) => mul(0.5, square(y)));
  if (family !== "normal" && family !== "lognormal") return undefined;
  const term = family === "normal" ? itself : log;
  if (isKnown[1]) return drift(n, truth, term);
  return isKnown[0] ? waiting(mul(0.5, n), 1, -2, (y) => mul(0.5, square(sub(term(y), first)))) : undefined;
}

/** The statistic's family, with its argument in the units of a likelihood whose unknown arguments are 1. */
export function standardLawOf(likelihood: Law, n: Node): StandardLaw | undefined {
  const units = likelihood.args.map((argument) => (isConstant(argument) ? argument : node(1)));
  return statisticOf(likelihood, units, n)?.standard;
}
