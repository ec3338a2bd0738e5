import { AsymbayesError, orNull } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import type { Model } from "../../model/model.js";
import { later, optional, positiveNumber, readOptions, wholeNumber } from "../../options.js";
import { leastFavourable } from "./least-favourable.js";
import { rangeOf } from "./range.js";
import { minimaxRedundancy } from "./redundancy.js";

export interface CapacityOptions {
  /** The number of observations, from 1 to 2⁵³. */
  readonly n: number;
  /** The error in `value` to reach. Default 1e-6. */
  readonly tolerance?: number;
}

export interface Capacity {
  /** The least worst-case D_n over the range of the prior, in nats. */
  readonly value: number;
  /** A bound on its error: half the gap between a lower and an upper bound. */
  readonly error: number;
  /** The least favourable prior. Under it, D_n is at most `value` + `error` at every θ. */
  readonly prior: {
    /** The values of the parameter, in ascending order. One that is only approached may be infinite. */
    readonly points: number[];
    /** Their probabilities. */
    readonly weights: number[];
  };
  /** The value of `minimaxRedundancy`, or null where there is none. */
  readonly expansion: number | null;
  /** The name of the parameter. */
  readonly parameter: string;
  /** The number of observations. */
  readonly n: number;
}

/** Nearer to rounding, its ripples would pass for peaks and swell the grid without end. */
const FINEST = 1e-12;

/** A model with covariates is refused for what it is, and not for giving their law. */
export const CHECKS = { n: wholeNumber(1), tolerance: optional(positiveNumber, 1e-6), covariates: later };

/**
 * The minimax redundancy at this n, which is the capacity of the channel from θ to the sample, and the prior that
 * attains it. It is for one parameter with one sufficient statistic.
 *
 * @example capacity(model("x ~ bernoulli(p); p ~ uniform(0, 1)"), { n: 10 }).value
 */
export function capacity(model: Model, options: CapacityOptions): Capacity {
  const { n, tolerance } = readOptions(options, CHECKS);
  const range = rangeOf(model, n, "capacity");
  const length = range.ends[1] - range.ends[0];
  const width = length / (range.family.resolution?.(range.size) ?? 1);
  if (width > LIMITS.capacityWidth || range.size < 0.01) {
    const cause = `The range of ${range.name} is ${length.toPrecision(3)} standard errors wide, and the laws in it need more than the ${LIMITS.capacityWidth} steps that capacity takes`;
    throw new AsymbayesError("LIMIT", `${cause}. The expansion from minimaxRedundancy is close to it there.`);
  }
  const { prior, lower, upper } = leastFavourable(range, 2 * Math.min(Math.max(tolerance, FINEST), 1e-4));
  const [value, error] = [Math.max(0, 0.5 * (lower + upper)), 0.5 * (upper - lower) + range.rounding];
  if (!(error <= tolerance)) {
    const message = `The bounds on the capacity leave an error of ${error.toPrecision(2)}. Raise the tolerance.`;
    throw new AsymbayesError("CONVERGENCE", message, { estimate: value, error });
  }
  const atoms = range.thetasAt(prior.positions).map((point, j) => ({ point, weight: prior.weights[j] }));
  atoms.sort((a, b) => a.point - b.point);
  return {
    value,
    error,
    prior: { points: atoms.map(({ point }) => point), weights: atoms.map(({ weight }) => weight) },
    expansion: orNull(() => minimaxRedundancy(model, { n }).value, "CONDITION", "CONVERGENCE"),
    parameter: range.name,
    n,
  };
}
