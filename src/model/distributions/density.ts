import { dependenceOn, nodesOf } from "../graph/node.js";
import { expressionOf } from "../notation/expression.js";
import { definedness, type Family } from "./family.js";
import { normalised, rangeIn, variableOn } from "./normalised.js";

export const density: Family = {
  name: "density",
  parameters: ["logDensity", "lo", "hi"],
  bind(call, context) {
    const ends = rangeIn(call, context);
    const y = variableOn(ends.support);
    const shape = expressionOf(call.items[0], (name) => (name.name === context.variable ? y : context.scope(name)));
    const hasY = dependenceOn(y);
    const predictors = nodesOf([shape], (x) => !hasY(x)).filter((x) => !hasY(x));
    const requirements = [...ends.requirements, ...predictors.flatMap(definedness)];
    return { ...normalised(call, { ...ends, requirements }, y, shape), predictors, shape };
  },
};
