import type { Node } from "../graph/node.js";
import { dependenceOn, nodesOf } from "../graph/node.js";
import { expressionOf } from "../notation/expression.js";
import type { Syntax } from "../notation/syntax.js";
import type { Context } from "./family.js";
import { definedness, type Family } from "./family.js";
import { normalised, rangeIn, variableOn } from "./normalised.js";

/** Reads an expression in which the statement's own name stands for `y`. */
export function readShape(
  syntax: Syntax,
  y: Node,
  { variable, scope }: Context,
): { shape: Node; predictors: Node[]; requirements: Node[] } {
  const shape = expressionOf(syntax, (name) => (name.name === variable ? y : scope(name)));
  const hasY = dependenceOn(y);
  const predictors = nodesOf([shape], (x) => !hasY(x)).filter((x) => !hasY(x));
  return { shape, predictors, requirements: definedness(shape).filter((margin) => !hasY(margin)) };
}

export const density: Family = {
  name: "density",
  parameters: ["logDensity", "lo", "hi"],
  bind(call, context) {
    const ends = rangeIn(call, context);
    const y = variableOn(ends.support);
    const { shape, predictors, requirements } = readShape(call.items[0], y, context);
    return {
      ...normalised(call, { ...ends, requirements: [...ends.requirements, ...requirements] }, y, shape),
      predictors,
      shape,
    };
  },
};
