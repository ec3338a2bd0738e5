import type { BayesFactorDesign, BayesFactorDesignOptions } from "../../applications/testing/planning/factor-design.js";
import { bayesFactorDesign } from "../../background/stoppable.js";
import type { Model } from "../../model/model.js";
import { listOf, wholeNumber } from "../../options.js";
import { bySize, type FailedSize } from "../../simulation/curve.js";

export interface DesignCurveOptions extends Omit<BayesFactorDesignOptions, "n"> {
  /** The numbers of observations. */
  readonly sizes: ArrayLike<number>;
}

/**
 * `bayesFactorDesign` at each of several sizes. A size that fails gives its error, and does not discard the others.
 *
 * @example await designCurve(m, { null: { p: 0.5 }, design: { p: 0.6 }, threshold: 10, sizes: [10, 100, 1000] })
 */
export async function designCurve(
  model: Model,
  options: DesignCurveOptions,
): Promise<(BayesFactorDesign | FailedSize)[]> {
  const { sizes, ...rest } = { ...options };
  return bySize(listOf(wholeNumber(1))(sizes, "sizes"), (n) => bayesFactorDesign(model, { ...rest, n }));
}
