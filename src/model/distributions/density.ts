import { expressionOf } from "../notation/expression.js";
import type { Family } from "./family.js";
import { normalised, rangeIn, variableOn } from "./normalised.js";

export const density: Family = {
  name: "density",
  parameters: ["logDensity", "lo", "hi"],
  bind(call, context) {
    const ends = rangeIn(call, context);
    const y = variableOn(ends.support);
    const shape = expressionOf(call.items[0], (name) => (name.name === context.variable ? y : context.scope(name)));
    return normalised(call, ends, y, shape);
  },
};
