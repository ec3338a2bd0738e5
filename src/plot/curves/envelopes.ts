import { type CheckConditionsOptions, checkConditions } from "../../consistency/conditions/check.js";
import type { Envelope } from "../../consistency/conditions/convergence.js";
import { AsymbayesError } from "../../errors.js";
import { marginalModel } from "../../model/hyperparameters.js";
import type { Model } from "../../model/model.js";

export interface EnvelopeCurve {
  /** The parameter's name. */
  readonly parameter: string;
  /** K and its envelopes on a grid of θ. */
  readonly envelopes: readonly Envelope[];
}

const STEPS = 8;

/**
 * The envelopes of `checkConditions`, with enough values between them for a smooth curve. It throws `CONDITION` where
 * there are none.
 *
 * @example envelopeCurve(m, { truth: { mu: 0 }, delta: 0.1 })
 */
export function envelopeCurve(model: Model, options: CheckConditionsOptions): EnvelopeCurve {
  const coarse = checkConditions(model, options).envelopes.map(({ theta }) => theta);
  if (coarse.length === 0) {
    const cause =
      marginalModel(model).dimension > 1
        ? "Fu and Kass's envelopes are for a model with one parameter. Fix the others at numbers"
        : "No Q is proved to meet Fu and Kass's Condition 4 for this model, so K has no envelopes";
    throw new AsymbayesError("CONDITION", `${cause}.`);
  }
  const at = coarse
    .sort((a, b) => a - b)
    .flatMap((theta, k) =>
      k === 0
        ? theta
        : Array.from({ length: STEPS }, (_, j) => theta - ((theta - coarse[k - 1]) * j) / STEPS).reverse(),
    );
  return {
    parameter: marginalModel(model).parameters[0],
    envelopes: checkConditions(model, { ...options, at }).envelopes,
  };
}
