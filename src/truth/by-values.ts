// A search only nears the θ of a law that is written out, and beside a singular point the model is regular. So what it
// finds is rounded, and taken only where it then gives the very expression that was written.
import { componentsOf, type Law, mapped } from "../model/distributions/law.js";
import { exp, sum } from "../model/graph/algebra.js";
import { is, isConstant, type Node, node, same } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { marginalModel } from "../model/hyperparameters.js";
import type { Model } from "../model/model.js";
import { namedTheta } from "../model/values.js";
import { readTruth, type Truth, type TruthSettings } from "./truth.js";

/** A search comes within this divergence of a truth in the family. */
export const NEAR = 1e-6;
const DECIMALS = [0, 1, 2, 3, 4, 5, 6];

/** Whether two laws give the same weight to each component. */
function isSameLaw(laws: readonly [Law, Law], x: Node): boolean {
  const isAlike = (a: Law, b: Law): boolean =>
    same(a.support.lower, b.support.lower) &&
    same(a.support.upper, b.support.upper) &&
    (a.args.length > 0 && a.family === b.family && `${a.support.values}` === `${b.support.values}`
      ? a.args.every((each, k) => same(each, b.args[k]))
      : same(a.logDensity(x), b.logDensity(x)));
  const sides = laws.map((law) => componentsOf(law).filter(({ logWeight }) => !is(logWeight, -Infinity)));
  return sides.flat().every(({ law }) => {
    const [first, second] = sides.map((parts) =>
      sum(parts.filter((part) => isAlike(part.law, law)).map(({ logWeight }) => exp(logWeight))),
    );
    return same(first, second) || ([first, second].every(isConstant) && Math.abs(first.value - second.value) < 1e-15);
  });
}

/** The same truth, given by values of the parameters; or `undefined` where none are found. */
export function truthByValues(model: Model, truth: Truth, { covariates }: TruthSettings): Truth | undefined {
  const { source, minima, divergence } = truth;
  if (!minima) return truth;
  if (divergence > NEAR) return undefined;
  const found = DECIMALS.flatMap((decimals) =>
    minima.map(({ theta }) => theta.map((value) => Number(value.toFixed(decimals)) + 0)),
  ).find((theta) => {
    const atTheta = substitution(new Map(source.at.map((each, k) => [each, node(theta[k])])));
    return isSameLaw([mapped(source.fitted, atTheta), source.law], source.x);
  });
  return found && readTruth(model, namedTheta(marginalModel(model), found), { covariates });
}
