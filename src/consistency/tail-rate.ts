// Fu and Kass's Theorem 2.1, in the form that needs neither one parameter nor a monotone K.

import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import type { Side } from "../inference/posterior/marginal.js";
import type { Quantity } from "../inference/posterior/quantity.js";
import { marginalModel } from "../model/hyperparameters.js";
import type { Model } from "../model/model.js";
import { namedTheta, type Theta } from "../model/values.js";
import { finiteNumber, later, optional, positiveNumber, readOptions } from "../options.js";
import { priorAt } from "../truth/prior.js";
import { readAbstractTruth, TRUTH_CHECKS, type Truth, type TruthOptions } from "../truth/truth.js";
import { cutOf } from "./cut.js";
import { infimumBeyond } from "./derived-infimum.js";
import { type Infimum, infimumOf } from "./infimum.js";
import { readQuantity } from "./quantity.js";

export interface TailRateOptions extends TruthOptions {
  /** The name of a parameter or of a derived quantity. */
  readonly parameter: string;
  /** The tails begin this far from the center. */
  readonly epsilon: number;
  /** Default: the parameter's true value, or in a misspecified model its value at the θ closest to the truth. */
  readonly center?: number;
}

export interface TailRate {
  /** The value that the tails are measured from. */
  readonly center: number;
  /** The limit of −(1/n) log P(parameter > center + ε | data). An empty tail has `Infinity`. */
  readonly upper: number;
  /** The same for P(parameter < center − ε | data). */
  readonly lower: number;
  /** The lesser of the two, which is the rate of both tails together. */
  readonly rate: number;
  /** The θ that attains `upper`, or null where that is infinite. A parameter in it may be a limit, such as 0. */
  readonly upperTheta: Theta | null;
  /** The same for `lower`. */
  readonly lowerTheta: Theta | null;
  /** The least divergence within the prior's support, which has been taken off the exponents. */
  readonly divergence: number;
  /** The θ that attains `divergence`. */
  readonly theta: Theta;
}

/** Where the posterior settles. */
const closestOf = cached((truth: Truth): Required<Infimum> => {
  const { standings } = priorAt(truth.source.structure, truth.theta);
  const isCharged = standings.every((standing) => standing !== "zero" && standing !== "discrete");
  if (isCharged && (!truth.minima || truth.minima[0].stationary)) return truth;
  const { divergence, theta } = infimumOf(truth);
  if (theta) return { divergence, theta };
  const message = "The divergence from the truth is infinite at every θ that the prior allows, so there is no rate.";
  throw new AsymbayesError("CONDITION", `${message} Widen the prior.`);
});

/** The exponent of one tail, and the θ that attains it. */
export function exponentOf(truth: Truth, quantity: Quantity, center: number, epsilon: number, side: Side): Infimum {
  const cut = cutOf(quantity, center, epsilon, side);
  const { divergence, theta } = quantity.isDerived
    ? infimumBeyond(truth, quantity, side, cut)
    : infimumOf(truth, { quantity, side, cut, inside: cut + (side * epsilon) / 16 });
  return { divergence: Math.max(0, divergence - closestOf(truth).divergence), theta };
}

/**
 * How fast the posterior probability beyond center ± ε falls with n: as e^(−n·rate). The exponent of a tail is the
 * least divergence from the truth within it, over all parameters, less the least within the whole prior's support.
 *
 * @example tailRate(m, { truth: { mu: 0, sigma: 1 }, parameter: "mu", epsilon: 0.5 }).rate
 */
export function tailRate(whole: Model, options: TailRateOptions): TailRate {
  const model = marginalModel(whole);
  const checks = { ...TRUTH_CHECKS, parameter: later, epsilon: positiveNumber, center: optional(finiteNumber) };
  const checked = readOptions(options, checks);
  const quantity = readQuantity(whole, checked.parameter);
  const truth = readAbstractTruth(model, checked.truth, checked);
  const closest = closestOf(truth);
  const center = checked.center ?? quantity.at(truth.minima ? closest.theta : truth.theta);
  const [upper, lower] = ([1, -1] as const).map((side) => exponentOf(truth, quantity, center, checked.epsilon, side));
  return {
    center,
    upper: upper.divergence,
    lower: lower.divergence,
    rate: Math.min(upper.divergence, lower.divergence),
    upperTheta: upper.theta ? namedTheta(model, upper.theta) : null,
    lowerTheta: lower.theta ? namedTheta(model, lower.theta) : null,
    divergence: closest.divergence,
    theta: namedTheta(model, closest.theta),
  };
}
