// The constant of Clarke and Barron's expansion (Theorem 2.1), and the conditions that it rests on.
import type { Matrix } from "ml-matrix";
import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { logSumExp } from "../kernel/math.js";
import { logRatioVariance, type Minimum, MOST_CANDIDATES, minimaOf, separation } from "../truth/closest.js";
import { type Information, type Whitening, whiten } from "../truth/information.js";
import { priorAt, type Standing } from "../truth/prior.js";
import { hasRule } from "../truth/table.js";
import { informationOf, type Truth, whiteningAt } from "../truth/truth.js";

export interface Limit {
  readonly I: Matrix;
  readonly J: Matrix;
  readonly whitening: Whitening;
  /** log w(θ₀) */
  readonly logPrior: number;
  /** Its estimated error. */
  readonly priorError: number;
  /** tr(I·J⁻¹) */
  readonly trace: number;
  /** The other θ that give the same law as θ₀. */
  readonly equivalents: readonly (readonly number[])[];
  /** The log of the factor by which they raise w/√det J. */
  readonly logMultiplicity: number;
}

export const REFUSALS: Record<Exclude<Standing, "positive">, (name: string, value: number) => string> = {
  discrete: (name) => `the prior of ${name} is discrete. With an atom at θ₀, D_n tends to −log w(θ₀)`,
  atom: (name, value) => `the prior of ${name} has an atom at ${value}, so ${name} adds no log n to D_n`,
  zero: (name, value) =>
    `the prior's density is zero or unbounded at ${name} = ${value}. Where it excludes θ₀, D_n grows like n`,
  edge: (name, value) => `${name} = ${value} lies on the boundary of the prior's range, and θ₀ must be interior`,
  jump: (name, value) => `the prior's density jumps at ${name} = ${value}, and it must be continuous there`,
};

export const BEYOND_DOUBLES = "I could not be computed, as doubles cannot hold the values that the truth gives";

export function refusal(cause: string): AsymbayesError {
  return new AsymbayesError(
    "CONDITION",
    `The expansion does not apply: ${cause}. redundancy still gives D_n, and learningCoefficient how it grows.`,
  );
}

export function singularity({ source }: Truth, direction: readonly number[]): string {
  const largest = Math.max(...direction.map(Math.abs));
  const moves = source.structure.parameters.flatMap(({ name }, k) =>
    Math.abs(direction[k]) > 1e-6 * largest ? [`${name} by ${Number((direction[k] / largest).toPrecision(3))}`] : [],
  );
  return `J is singular at θ₀. To first order, the law stays the same on moving ${moves.join(" and ")}`;
}

/** The minima that are as close to the truth as θ₀ is, and lie apart from it and from each other. */
export function tiesOf({ source, values, theta, minima }: Truth, { table, divergence }: Information): Minimum[] {
  const ties: Minimum[] = [];
  for (const other of minima ?? minimaOf(source, values, table, theta)) {
    const isKnown = [{ theta }, ...ties].some((known) => separation(table, other.theta, known.theta) < 1e-4);
    // A far minimum at an end of the range is only approached.
    const slack = other.stationary || separation(table, other.theta, theta) < 0.1 ? 1e-11 : 1e-7;
    if (other.information.divergence < divergence + slack && !isKnown) ties.push(other);
  }
  return ties;
}

/** The checks at one θ that gives the closest law. */
function localLimit(
  truth: Truth,
  theta: readonly number[],
  information?: Information,
): Omit<Limit, "equivalents" | "logMultiplicity"> {
  const { structure } = truth.source;
  // A search ends just beside a 0, at which the prior may have a pole.
  const isNearZero = (k: number): boolean => theta[k] * theta[k] * (information?.J.get(k, k) || Infinity) < 1e-24;
  const prior = priorAt(
    structure,
    theta.map((value, k) => (truth.minima && isNearZero(k) ? 0 : value)),
  );
  for (const [k, standing] of prior.standings.entries()) {
    if (standing !== "positive") throw refusal(REFUSALS[standing](structure.parameters[k].name, theta[k]));
  }
  if (!information && !hasRule(truth.source, truth.values)) throw refusal(BEYOND_DOUBLES);
  if (!information?.I)
    throw refusal("the Fisher information I is infinite at θ₀, or so nearly that its integral does not settle");
  const { I, J } = information;
  const whitening = whiteningAt(truth, theta, information);
  if ("flat" in whitening) throw refusal(singularity(truth, whitening.flat));
  const trace = I === J ? theta.length : whitening.matrix.mmul(I).mmul(whitening.matrix.transpose()).trace();
  return { I, J, whitening, trace, logPrior: prior.logDensity, priorError: prior.error };
}

/** What the theorem says of a truth, apart from n. It throws `CONDITION` where the theorem says nothing. */
export const limitOf = cached((truth: Truth): Limit => {
  const { source, theta, minima } = truth;
  if (theta.length === 0) throw refusal("the model has no parameter");
  if (source.jumps && !source.structure.parameters.some(({ prior }) => prior.support.discrete)) {
    throw refusal("the support of the likelihood moves with θ, so the divergence is not twice differentiable");
  }
  const information = informationOf(truth);
  const own = localLimit(truth, theta, information);
  if (minima?.[0].flat) throw refusal(singularity(truth, minima[0].flat));
  if (minima && !minima[0].stationary)
    throw refusal("the θ closest to the truth lies on the boundary of the prior's range");

  const { table } = information as Information;
  const equivalents: (readonly number[])[] = [];
  const logShare = ({ logPrior, whitening }: typeof own): number => logPrior - 0.5 * whitening.logDeterminant;
  const logShares = [0];
  for (const other of tiesOf(truth, information as Information)) {
    if (other.flat || "flat" in whiten(other.information.J))
      throw refusal("J is singular at another θ with the same law");
    if (!other.stationary) throw refusal("another θ with the same law lies on the boundary of the prior's range");
    if (minima && logRatioVariance(source, table, other.theta, theta) > 1e-10) {
      throw refusal(
        "two different laws of the family are equally close to the truth, so the posterior does not settle",
      );
    }
    equivalents.push(other.theta);
    logShares.push(logShare(localLimit(truth, other.theta, other.information)) - logShare(own));
  }
  const logMultiplicity = logSumExp(logShares);
  // The search lists the heaviest first, so where its list is full, the lightest shows what it has left out.
  if (logShares.length >= MOST_CANDIDATES - 1 && Math.min(...logShares) > logMultiplicity - 14) {
    throw refusal(`about ${MOST_CANDIDATES} or more θ give the same law. Narrow the priors`);
  }
  return { ...own, equivalents, logMultiplicity };
});
