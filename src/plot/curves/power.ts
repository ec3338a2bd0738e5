import type { TestDesign, TestDesignOptions } from "../../applications/testing/design.js";
import { testDesign } from "../../background/stoppable.js";
import type { Model } from "../../model/model.js";
import { listOf, wholeNumber } from "../../options.js";
import { bySize, type FailedSize } from "../../simulation/curve.js";

export interface PowerCurveOptions extends Omit<TestDesignOptions, "n"> {
  /** The numbers of observations. */
  readonly sizes: ArrayLike<number>;
}

/**
 * `testDesign` at each of several sizes. A size that fails gives its error, and does not discard the others.
 *
 * @example await powerCurve(m, { null: { p: 0.5 }, sizes: [10, 100, 1000] })
 */
export async function powerCurve(model: Model, options: PowerCurveOptions): Promise<(TestDesign | FailedSize)[]> {
  const { sizes, ...rest } = { ...options };
  return bySize(listOf(wholeNumber(1))(sizes, "sizes"), (n) => testDesign(model, { ...rest, n }));
}
