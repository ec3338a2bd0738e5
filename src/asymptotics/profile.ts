import { AsymbayesError, orNull } from "../errors.js";
import { marginalModel } from "../model/hyperparameters.js";
import type { Model } from "../model/model.js";
import { namedTheta, readTheta, type Theta } from "../model/values.js";
import { callback, listOf, optional, readOptions, wholeNumber } from "../options.js";
import type { PointOptions } from "../simulation/options.js";
import { capacity } from "./minimax/capacity.js";
import { type MinimaxOptions, minimaxRedundancy } from "./minimax/redundancy.js";
import { CHECKS, type Redundancy, type RedundancyOptions, redundancy } from "./redundancy.js";

export interface RedundancyProfileOptions extends Omit<RedundancyOptions, "truth">, PointOptions<ProfilePoint> {
  /** The values of θ₀. */
  readonly truths: readonly Theta[];
}

export type ProfilePoint = {
  /** The θ₀ of this point. */
  readonly truth: Theta;
} & (
  | Redundancy
  | {
      /** Why D_n could not be computed there. */
      readonly failure: AsymbayesError;
    }
);

export interface RedundancyProfile {
  /** The number of observations. */
  readonly n: number;
  /** The value of `minimaxRedundancy`, or null where that cannot be had. */
  readonly minimax: number | null;
  /** The value of `capacity` to within 1e-4, or null where that cannot be had. */
  readonly capacity: number | null;
  /** D_n and its expansion at each θ₀. One that fails gives its error, and does not discard the others. */
  readonly points: ProfilePoint[];
}

const { truth: _, ...SETTINGS } = CHECKS;

/**
 * D_n as a function of θ₀. Under Jeffreys' prior it is nearly level, at the minimax value.
 *
 * @example await redundancyProfile(m, { truths: [{ p: 0.1 }, { p: 0.5 }], n: 1000 })
 */
export async function redundancyProfile(whole: Model, options: RedundancyProfileOptions): Promise<RedundancyProfile> {
  const model = marginalModel(whole);
  const { truths, onPoint, ...settings } = readOptions(options, {
    ...SETTINGS,
    truths: listOf((truth, name) => ({ ...(truth as Theta), ...namedTheta(model, readTheta(model, truth, name)) })),
    n: wholeNumber(1),
    onPoint: optional(callback<(point: ProfilePoint) => void>()),
  });
  const { n, covariates } = settings;
  const points: ProfilePoint[] = [];
  for (const truth of truths) {
    try {
      points.push({ truth, ...(await redundancy(whole, { ...settings, truth } as RedundancyOptions)) });
    } catch (failure) {
      if (!(failure instanceof AsymbayesError)) throw failure;
      points.push({ truth, failure });
    }
    onPoint?.(points[points.length - 1]);
  }
  return {
    n,
    minimax: orNull(
      () => minimaxRedundancy(whole, { n, covariates } as MinimaxOptions).value,
      "CONDITION",
      "CONVERGENCE",
      "LIMIT",
    ),
    capacity: orNull(() => capacity(whole, { n, tolerance: 1e-4 }).value, "CONDITION", "CONVERGENCE", "LIMIT"),
    points,
  };
}
