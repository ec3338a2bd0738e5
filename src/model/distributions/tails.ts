// The log tails of any law, at any value.
import { add, floor, logAddExp, max, min, neg, select, sub } from "../graph/algebra.js";
import { is, type Node, node } from "../graph/node.js";
import { integrateOut } from "../target/expectation.js";
import { type Law, type LogTails, withGaps } from "./law.js";
import { variableOn } from "./normalised.js";

/** By quadrature, for a law that has no formula. */
function integratedTails(law: Law, x: Node): LogTails {
  const { support } = law;
  const y = variableOn(support);
  const logMass = (lower: Node, upper: Node): Node =>
    integrateOut(y, { ...support, lower, upper }, withGaps(law, y)).logIntegral;
  return [logMass(support.lower, x), logMass(support.discrete ? add(x, 1) : x, support.upper)];
}

function mixedTails(parts: NonNullable<Law["components"]>, x: Node): LogTails {
  const tails = parts.map(({ logWeight, law }) => logTailsOf(law, x).map((tail) => add(logWeight, tail)));
  const side = (k: number): Node => tails.map((both) => both[k]).reduce(logAddExp);
  return [side(0), side(1)];
}

/** log P(X ≤ x) and log P(X > x), for x within the support or not. */
export function logTailsOf(law: Law, value: Node): LogTails {
  if (law.components) return mixedTails(law.components, value);
  const { lower, upper, discrete, values } = law.support;
  const x = discrete && !values ? floor(value) : value;
  const within = min(max(x, lower), upper);
  let [below, above] = law.logTails?.(within) ?? integratedTails(law, within);
  if (!is(upper, Infinity)) [below, above] = [select(sub(x, upper), 0, below), select(sub(x, upper), -Infinity, above)];
  if (is(lower, -Infinity)) return [below, above];
  if (discrete) return [select(sub(x, lower), below, -Infinity), select(sub(x, lower), above, 0)];
  return [select(sub(lower, x), -Infinity, below), select(sub(lower, x), 0, above)];
}

/** log P(X ≥ x) */
export function logAtOrAbove(law: Law, x: Node): Node {
  const { discrete, values } = law.support;
  if (!discrete) return logTailsOf(law, x)[1];
  if (!values) return logTailsOf(law, sub(neg(floor(neg(x))), 1))[1];
  const previous = values.reduce(
    (last: Node, value) => max(last, select(sub(value, x), -Infinity, value)),
    node(-Infinity),
  );
  return logTailsOf(law, previous)[1];
}
