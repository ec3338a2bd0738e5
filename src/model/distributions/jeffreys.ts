import { log, mul, square, sub } from "../graph/algebra.js";
import { differentiator } from "../graph/derivative.js";
import { coordinate, dependenceOn } from "../graph/node.js";
import { rangeOf } from "../graph/range.js";
import { substitution } from "../graph/substitute.js";
import { modelError } from "../notation/syntax.js";
import { integrateOut } from "../target/expectation.js";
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
    const logDensity = likelihood.logDensity(x);
    const score = differentiator(theta)(logDensity);

    // The expectation is handed 1 − θ apart from θ, which has lost it near 1, where much of this prior can lie.
    const complement = sub(1, theta);
    const rest = coordinate(-1, rangeOf(complement));
    const apart = substitution(
      new Map([
        [complement, rest],
        [log(complement), log(rest)],
      ]),
    );
    const [information] = integrateOut(x, support, apart(logDensity), [square(apart(score))]).means;
    return normalised(call, ends, theta, mul(0.5, log(substitution(new Map([[rest, complement]]))(information))));
  },
};
