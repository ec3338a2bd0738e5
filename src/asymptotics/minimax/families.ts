// The laws of a sufficient statistic, by position: the coordinate ∫ √(nI) dθ, in which every law has a width of about 1.
import { logBinomialTerm, logGammaTerm } from "../../model/distributions/forms.js";
import { betaTails, gammaTails, swapped } from "../../model/distributions/incomplete.js";
import type { LogTails } from "../../model/distributions/law.js";
import { normal } from "../../model/distributions/normal.js";
import { poisson } from "../../model/distributions/poisson.js";
import { add, cos, div, exp, expm1, log1p, mul, neg, sin, sqrt, square, sub } from "../../model/graph/algebra.js";
import { type Node, node } from "../../model/graph/node.js";
import type { StandardLaw } from "../exact/statistic.js";

/** A family of laws of an outcome z. Every `size` is that of a `StandardLaw`. */
export interface Family {
  /** The position of the law with this argument. */
  positionOf(argument: number, size: number): number;
  /** The outcome that is best explained by the law at a position, and its derivative. */
  outcomeAt(position: number, size: number): [outcome: number, slope: number];
  logDensity(z: Node, position: Node, size: Node): Node;
  /** The width in position of the finest feature of a density, where that can be less than 1. */
  resolution?(size: number): number;
  /** Where the outcome is a count, which starts at 0. */
  readonly counts?: {
    most(size: number): number;
    /** The position of the law that explains z best. */
    bestPosition(z: number, size: number): number;
    /** The log-probability of z under that law. */
    logMaximum(z: Node, size: Node): Node;
    logTails(z: Node, position: Node, size: Node): LogTails;
  };
}

const angleAt = (position: Node, size: Node): Node => div(position, mul(2, sqrt(size)));

function chancesAt(position: Node, trials: Node): [p: Node, q: Node] {
  const angle = angleAt(position, trials);
  return [square(sin(angle)), square(cos(angle))];
}

const BINOMIAL: Family = {
  positionOf: (p, trials) => 2 * Math.sqrt(trials) * Math.atan2(Math.sqrt(p), Math.sqrt(1 - p)),
  outcomeAt(position, trials) {
    const angle = position / (2 * Math.sqrt(trials));
    return [trials * Math.sin(angle) ** 2, 0.5 * Math.sqrt(trials) * Math.sin(2 * angle)];
  },
  logDensity: (z, position, trials) => logBinomialTerm(z, sub(trials, z), ...chancesAt(position, trials), trials),
  counts: {
    most: (trials) => trials,
    bestPosition: (z, trials) => 2 * Math.sqrt(trials) * Math.atan2(Math.sqrt(z), Math.sqrt(trials - z)),
    logMaximum: (z, trials) => logBinomialTerm(z, sub(trials, z), div(z, trials), div(sub(trials, z), trials), trials),
    logTails: (z, position, trials) => swapped(betaTails(add(z, 1), sub(trials, z), ...chancesAt(position, trials))),
  },
};

const chancesOf = (odds: Node): [p: Node, q: Node] => [div(1, add(1, odds)), div(odds, add(1, odds))];

function oddsAt(position: Node, successes: Node): Node {
  const angle = angleAt(position, successes);
  return square(mul(0.5, sub(expm1(angle), expm1(neg(angle)))));
}

const logFailures = (z: Node, odds: Node, successes: Node): Node =>
  sub(logBinomialTerm(successes, z, ...chancesOf(odds)), log1p(div(z, successes)));

const positionOfOdds = (odds: number, successes: number): number =>
  2 * Math.sqrt(successes) * Math.asinh(Math.sqrt(odds));

const NEGATIVE_BINOMIAL: Family = {
  positionOf: positionOfOdds,
  outcomeAt(position, successes) {
    const angle = position / (2 * Math.sqrt(successes));
    return [successes * Math.sinh(angle) ** 2, 0.5 * Math.sqrt(successes) * Math.sinh(2 * angle)];
  },
  logDensity: (z, position, successes) => logFailures(z, oddsAt(position, successes), successes),
  resolution: (successes) => Math.sqrt(successes / (successes + 32)),
  counts: {
    most: () => Infinity,
    bestPosition: (z, successes) => positionOfOdds(z / successes, successes),
    logMaximum: (z, successes) => logFailures(z, div(z, successes), successes),
    logTails: (z, position, successes) => betaTails(successes, add(z, 1), ...chancesOf(oddsAt(position, successes))),
  },
};

const rateAt = (position: Node): Node => square(mul(0.5, position));

const POISSON: Family = {
  positionOf: (rate, n) => 2 * Math.sqrt(n * rate),
  outcomeAt: (position) => [(position / 2) ** 2, position / 2],
  logDensity: (z, position) => poisson.of({ rate: rateAt(position) }).logDensity(z),
  counts: {
    most: () => Infinity,
    bestPosition: (z) => 2 * Math.sqrt(z),
    logMaximum: (z) => poisson.of({ rate: z }).logDensity(z),
    logTails: (z, position) => swapped(gammaTails(add(z, 1), rateAt(position))),
  },
};

const NORMAL: Family = {
  positionOf: (mean, n) => Math.sqrt(n) * mean,
  outcomeAt: (position) => [position, 1],
  logDensity: (z, position) => normal.of({ mu: position, sigma: node(1) }).logDensity(z),
};

/** The outcome is the log of the variable. */
const GAMMA: Family = {
  positionOf: (rate, shape) => -Math.sqrt(shape) * Math.log(rate),
  outcomeAt: (position, shape) => [position / Math.sqrt(shape), 1 / Math.sqrt(shape)],
  logDensity: (z, position, shape) => logGammaTerm(shape, mul(shape, exp(sub(z, div(position, sqrt(shape)))))),
  resolution: (shape) => Math.min(1, Math.sqrt(shape)),
};

export const FAMILIES: Record<StandardLaw["name"], Family> = {
  binomial: BINOMIAL,
  "negative binomial": NEGATIVE_BINOMIAL,
  poisson: POISSON,
  normal: NORMAL,
  gamma: GAMMA,
};
