import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { type Data, type DataOptions, readData } from "../inference/data.js";
import { defaultTolerance } from "../inference/evidence.js";
import { Integral } from "../inference/integral.js";
import { complementOf, Fit, type Ratio, sumOf } from "../inference/posterior/fit.js";
import { beyond, past, tailOf } from "../inference/posterior/marginal.js";
import type { Quantity } from "../inference/posterior/quantity.js";
import { NO_POINTS } from "../kernel/memory.js";
import type { Model } from "../model/model.js";
import { standaloneLaw } from "../model/standalone.js";
import { withAncestors } from "../model/structure.js";
import { later, optional, positiveNumber, readOptions, satisfying } from "../options.js";
import { subjectOf } from "./subject.js";

export interface BayesFactorOptions extends DataOptions {
  /** The parameter's name. */
  readonly parameter: string;
  /** The hypothesis is lower ≤ parameter ≤ upper. Default −∞, for a one-sided test. */
  readonly lower?: number;
  /** Default ∞. At least one end is needed. */
  readonly upper?: number;
  /** The error in `logBayesFactor` to reach. Default 1e-6 up to three parameters, and 1e-3 above. */
  readonly tolerance?: number;
}

/** The logs of the probabilities that the parameter lies inside the interval, and outside it. */
export interface Split {
  /** The log probability of the interval. */
  readonly logInside: number;
  /** The log probability of the rest. */
  readonly logOutside: number;
}

export interface BayesFactor {
  /** For the interval against the rest: the log of its posterior odds over its prior odds. */
  readonly logBayesFactor: number;
  /** Its estimated error. */
  readonly error: number;
  /** Under the prior. */
  readonly prior: Split;
  /** Given the data. */
  readonly posterior: Split;
  /** The number of observations. */
  readonly n: number;
}

const end = satisfying<number>("a number", (value) => typeof value === "number" && !Number.isNaN(value));

const CHECKS = {
  parameter: later,
  lower: optional(end, -Infinity),
  upper: optional(end, Infinity),
  counts: later,
  tolerance: optional(positiveNumber),
};

const intervalIntegral = cached(
  (quantity: Quantity) =>
    new Integral(quantity.structure, (inputs) => ({
      constraints: [beyond(quantity, inputs.add(), 1), beyond(quantity, inputs.add(), -1)],
      eliminates: () => true,
    })),
);

/** The lesser of the two probabilities is integrated, and the greater follows from it. */
function splitOf(fit: Fit, quantity: Quantity, lower: number, upper: number): Split & { error: number } {
  const outside = sumOf(
    tailOf(fit, quantity, past(quantity, lower, -1), -1),
    tailOf(fit, quantity, past(quantity, upper, 1), 1),
  );
  const insideOf = (): Ratio => {
    if (outside.logValue < -Math.LN2) return complementOf(outside);
    if (lower === -Infinity) return tailOf(fit, quantity, upper, -1);
    if (upper === Infinity) return tailOf(fit, quantity, lower, 1);
    return fit.evaluate(intervalIntegral(quantity), [lower, upper], "the probability of the interval");
  };
  const inside = insideOf();
  return { logInside: inside.logValue, logOutside: outside.logValue, error: inside.error + outside.error };
}

/** The prior odds do not depend on an improper prior that the quantity's own does not use, so a proper one may stand in. */
const underProperPriors = cached((quantity: Quantity): Quantity => {
  const { parameters } = quantity.structure;
  const used = withAncestors(parameters, [quantity.value]);
  const proper = parameters.map((parameter) => {
    const { name, leaf, prior } = parameter;
    if (!prior.isImproper) return parameter;
    if (used.includes(parameter))
      throw new AsymbayesError(
        "CONDITION",
        `The prior of ${name} is improper, so there are no prior odds. Use posteriorTail.`,
      );
    return { name, leaf, prior: standaloneLaw(prior.family === "flat" ? "normal(0, 1)" : "lognormal(0, 1)") };
  });
  return { ...quantity, structure: { ...quantity.structure, parameters: proper } };
});

/**
 * The Bayes factor for a parameter lying in an interval, or on one side of a value, against its lying elsewhere.
 * Each hypothesis has the model's prior, restricted to it.
 *
 * @example bayesFactor(m, data, { parameter: "mu", lower: 0 }).logBayesFactor
 */
export function bayesFactor(whole: Model, data: Data, options: BayesFactorOptions): BayesFactor {
  const { parameter, lower, upper, counts, tolerance } = readOptions(options, CHECKS);
  if (!(lower <= upper) || !(Number.isFinite(lower) || Number.isFinite(upper))) {
    throw new AsymbayesError("OPTION", "Give a finite lower, a finite upper, or both with lower at most upper.");
  }
  const { model, quantity, observations } = subjectOf(whole, parameter, readData(whole, data, counts));
  // The factor is made of four ratios of two integrals each.
  const given = (of: Quantity, seen: typeof observations) =>
    splitOf(new Fit(of.structure, seen, (tolerance ?? defaultTolerance(model)) / 8), of, lower, upper);
  const { error: priorError, ...prior } = given(underProperPriors(quantity), { n: 0, points: NO_POINTS });
  if (prior.logInside === -Infinity || prior.logOutside === -Infinity) {
    const message = `The prior gives this range of ${parameter} probability ${prior.logOutside === -Infinity ? 1 : 0}`;
    const advice = "Change the range; for a single value, compare a model in which it is fixed.";
    throw new AsymbayesError("CONDITION", `${message}, so there are no odds. ${advice}`);
  }
  const { error, ...posterior } = given(quantity, observations);
  const logOdds = ({ logInside, logOutside }: Split): number => logInside - logOutside;
  return {
    logBayesFactor: logOdds(posterior) - logOdds(prior),
    error: error + priorError,
    prior,
    posterior,
    n: observations.n,
  };
}
