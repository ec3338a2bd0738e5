// The nonlinear parameters of a regression: a rate, a period, a change point. Given these, the others enter linearly.
import { componentsOf, type Law, predictorsOf } from "../distributions/law.js";
import { hasRow, hasTheta, is, isMixed, memoised, type Node, nodesOf, Op } from "../graph/node.js";
import { factorsOf, linearFormOf } from "../graph/terms.js";

/** The places of the parameters in some expressions, in the order in which they are met. */
export const placesIn = (nodes: readonly Node[]): number[] =>
  nodesOf(nodes).flatMap((x) => (x.op === Op.Coordinate && x.value >= 0 ? [x.value] : []));

/** The places of the parameters that cannot be taken out of the covariates' functions as coefficients. */
export const placesInFeatures = (expression: Node): number[] =>
  memoised<number[]>((x, of) => {
    if (!isMixed(x)) return [];
    const [, perRow] = factorsOf(x);
    const isLinear =
      perRow.op === Op.Add || perRow.op === Op.Sub || (perRow.op === Op.Mul && !perRow.args.every(isMixed));
    const isChoice = perRow.op === Op.Select && !hasTheta(perRow.args[0]);
    if (isLinear || isChoice) return [...new Set(perRow.args.flatMap((arg) => of(arg)))];
    if (perRow.op === Op.Div && !perRow.args.every(isMixed) && isMixed(perRow.args[0])) return of(perRow.args[0]);
    return placesIn([perRow]);
  })(expression);

const LINKS: ReadonlySet<number> = new Set([
  Op.Mul,
  Op.Div,
  Op.Exp,
  Op.Expm1,
  Op.Sigmoid,
  Op.Softplus,
  Op.LogNormalCdf,
]);

/** A generalised linear model's predictor, without its link and its exposure. */
function withoutLink(x: Node): Node {
  const mixed = x.args.filter(isMixed);
  return LINKS.has(x.op) && mixed.length === 1 ? withoutLink(mixed[0]) : x;
}

/** The parameter by which a sum moves a covariate, as the center of a bump or a change point does. */
const shiftIn = ({ op, args }: Node): Node[] =>
  (op === Op.Add || op === Op.Sub) && args.some((arg) => hasRow(arg) && !hasTheta(arg))
    ? args.filter((arg) => arg.op === Op.Coordinate)
    : [];

/**
 * Their places. Those that multiply a covariate in a sine or cosine come first, and then those that shift one. The data
 * sets a grid on these, and given them the rest is smooth.
 */
export function nonlinearPlaces(likelihood: Law): number[] {
  const places = componentsOf(likelihood).flatMap(({ law, logWeight }) => {
    const isOnLine = is(law.support.lower, -Infinity) && is(law.support.upper, Infinity);
    const predictors = predictorsOf(law).map((x) => (isOnLine ? x : withoutLink(x)));
    return [withoutLink(logWeight), ...predictors].flatMap(placesInFeatures);
  });
  const phases = nodesOf(predictorsOf(likelihood)).flatMap((x) => (x.op === Op.Sin || x.op === Op.Cos ? x.args : []));
  const frequencies = phases.flatMap((phase) => placesIn([...(linearFormOf(phase)?.coefficients.values() ?? [phase])]));
  const shifts = placesIn(nodesOf(predictorsOf(likelihood)).flatMap(shiftIn));
  return [...new Set([...[...frequencies, ...shifts].filter((place) => places.includes(place)), ...places])];
}
