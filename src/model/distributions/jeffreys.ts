import { log, mul, square } from "../graph/algebra.js";
import { differentiator } from "../graph/derivative.js";
import { dependenceOn } from "../graph/node.js";
import { modelError } from "../notation/syntax.js";
import { integrateOut } from "../target/expectation.js";
import type { Family } from "./family.js";
import { endsOf, normalised, variableOn } from "./normalised.js";

export const jeffreys: Family = {
  name: "jeffreys",
  parameters: ["lo", "hi"],
  bind(call, context) {
    const ends = endsOf(call, context);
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
    const logDensity = likelihood.logDensity(x);
    const [information] = integrateOut(x, support, logDensity, [square(differentiator(theta)(logDensity))]).means;
    return normalised(call, ends, theta, mul(0.5, log(information)));
  },
};
