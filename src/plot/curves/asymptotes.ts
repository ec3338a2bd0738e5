import { expansion } from "../../asymptotics/expansion.js";
import { learningCoefficient } from "../../asymptotics/learning/coefficient.js";
import { orNull } from "../../errors.js";
import type { Model } from "../../model/model.js";
import { readOptions } from "../../options.js";
import { TRUTH_CHECKS, type TruthOptions } from "../../truth/truth.js";
import { checkResults } from "../given.js";
import type { Missing } from "../pictures/estimates.js";
import type { RedundancyPoint } from "../pictures/redundancy.js";

/**
 * Adds to each point of a curve of D_n the expansion's next term or, where there is no expansion, the learning coefficient.
 *
 * @example plotRedundancy(withAsymptotes(m, await redundancyCurve(m, { truth, sizes }), { truth }))
 */
export function withAsymptotes(
  model: Model,
  curve: readonly (RedundancyPoint | Missing)[],
  options: TruthOptions,
): (RedundancyPoint | Missing)[] {
  checkResults(curve, "redundancyCurve", "n");
  const given = readOptions(options, TRUTH_CHECKS) as TruthOptions;
  const found = <T>(compute: () => T): T | null => orNull(compute, "CONDITION", "CONVERGENCE", "LIMIT");
  const regular = found(() => expansion(model, { ...given, n: 1 }));
  if (regular) return curve.map((point) => ({ ...point, nextTerm: regular.nextTerm && regular.nextTerm / point.n }));
  const growth = found(() => learningCoefficient(model, { ...given, tolerance: 0.01 }));
  return curve.map((point) => ({ ...point, growth }));
}
