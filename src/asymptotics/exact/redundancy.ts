import type { Bounded } from "../../bounded.js";
import { definitionOf, type Model } from "../../model/model.js";
import { symbolRows } from "../../truth/symbols.js";
import type { Truth } from "../../truth/truth.js";
import { conjugateRedundancy } from "./conjugate.js";
import { tabulatedRedundancy } from "./count-tables.js";
import { regressionRedundancy } from "./regression.js";
import { summedRedundancy } from "./summed.js";

/**
 * D_n with no sampling error, at a θ₀ as `readTheta` gives it. It is `undefined` where the model has neither a closed
 * form nor a statistic that can be summed over quickly, and where θ₀ is out of the likelihood's range.
 */
export function exactRedundancy(model: Model, theta: readonly number[], n: number): Bounded | undefined {
  if (n === 0) return { value: 0, error: 0 };
  const definition = definitionOf(model);
  const { structure, simplex: { concentrations } = {} } = definition;
  if (concentrations)
    return conjugateRedundancy(definition, [], n, symbolRows({ concentrations, probabilities: theta }));
  return conjugateRedundancy(definition, theta, n) ?? (structure && summedRedundancy(structure, theta, n));
}

/** The tables of counts that take about as long as a simulation would, and those that a caller who insists may wait for. */
const [USUAL_EFFORT, GREATEST_EFFORT] = [12_000, 250_000];

/** For rows with several columns: D_n less n times the least divergence, where it has an exact form within reach. */
export function exactExcessOnRows(truth: Truth, n: number, insists: boolean): Bounded | undefined {
  const effort = insists ? GREATEST_EFFORT : USUAL_EFFORT;
  return regressionRedundancy(truth, n, effort) ?? tabulatedRedundancy(truth, n, effort);
}
