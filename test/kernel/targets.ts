// Log-densities on ℝᵈ for the optimiser and the rules, with no model, data or closed form in between.

import { NO_POINTS } from "../../src/kernel/memory.js";
import { expressionOf } from "../../src/model/notation/expression.js";
import { parseDistribution } from "../../src/model/notation/parser.js";
import { REAL_LINE } from "../../src/model/support.js";
import { featuresOf } from "../../src/model/target/features.js";
import { compileTarget } from "../../src/model/target/target.js";
import { transformOf } from "../../src/model/target/transform.js";

/** `names` are the coordinates, a letter each. */
export function targetOf(names, formula, support = REAL_LINE) {
  const transforms = [...names].map((_, k) => transformOf(support, k));
  const logDensity = expressionOf(parseDistribution(formula), ({ name }) => transforms[names.indexOf(name)].value);
  const target = compileTarget({ transforms, logDensity, features: featuresOf(logDensity, transforms) });
  return { target, inputs: [], points: NO_POINTS };
}
