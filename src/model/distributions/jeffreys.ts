import { sub } from "../graph/algebra.js";
import { dependenceOn } from "../graph/node.js";
import { substitution } from "../graph/substitute.js";
import { modelError } from "../notation/syntax.js";
import { openEndOf } from "../target/ends.js";
import { fisherOf } from "../target/fisher.js";
import { transformOf } from "../target/transform.js";
import type { Family } from "./family.js";
import { normalised, rangeIn, variableOn } from "./normalised.js";

export const jeffreys: Family = {
  name: "jeffreys",
  parameters: ["lo", "hi"],
  bind(call, context) {
    const ends = rangeIn(call, context);
    const theta = variableOn(ends.support);
    const likelihood = context.likelihoodAt(call, theta);
    const { support } = likelihood;
    if ([support.lower, support.upper].some(dependenceOn(theta))) {
      throw modelError(
        call.place,
        "Jeffreys' prior needs a likelihood whose support does not move with the parameter.",
      );
    }
    const x = variableOn(support);
    const transform = transformOf(ends.support, 0);
    const logDensity = substitution(new Map([[theta, transform.value]]))(likelihood.logDensity(x));
    const { logRoot } = fisherOf(x, support, logDensity, [transform]);
    if (openEndOf(logRoot, [transform], [0.37])?.level) {
      throw modelError(call.place, "This jeffreys does not integrate, so it is improper. Give it a narrower range.");
    }
    const shape = sub(logRoot, transform.logJacobian);
    return normalised(
      call,
      ends,
      theta,
      substitution(new Map([[transform.coordinate, transform.inverse(theta)]]))(shape),
    );
  },
};
