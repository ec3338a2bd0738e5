import { abs, mul, neg, select, sub, sum } from "../graph/algebra.js";
import { hasRow, hasTheta, type Node, nodesOf, Op } from "../graph/node.js";
import { termsOf } from "../graph/terms.js";
import { modelError } from "../notation/syntax.js";
import { hullOf, interval } from "../support.js";
import { argumentOf, type Family, probability } from "./family.js";
import { type Law, logDensityAnywhere, predictorsOf } from "./law.js";
import { hasOneDensity } from "./mix.js";
import { logTailsOf } from "./tails.js";

/** event·log h + log S, where the log-density is written as the log of the hazard h plus that of the tail S. */
function byHazard(law: Law, event: Node, x: Node): Node | undefined {
  const logTail = law.logTails?.(x)[1];
  if (!logTail || law.support.discrete) return undefined;
  const terms = termsOf(sub(law.logDensity(x), logTail), () => false);
  if (![...termsOf(logTail, () => false).keys()].every((term) => terms.get(term) === 0)) return undefined;
  // A hazard of 0 is possible in a censored row, and the product of 0 with its log would be NaN.
  const mayBeInfinite = (part: Node): boolean => (part.op === Op.Log && part.args[0] !== x) || part.op === Op.Div;
  const ifSeen = (term: Node): Node =>
    nodesOf([term]).some(mayBeInfinite) ? select(sub(event, 0.5), term, 0) : mul(event, term);
  return sum([logTail, ...[...terms].flatMap(([term, share]) => (share === 0 ? [] : mul(share, ifSeen(term))))]);
}

/** Right-censored times: the density where the event was seen, and the probability of a later time where it was not. */
export const survival: Family = {
  name: "survival",
  parameters: ["A", "event"],
  bind({ items, place }, { scope, lawOf }) {
    const whole = lawOf(items[0]);
    const { value: event } = argumentOf(items[1], scope, probability, "The event of survival");
    if (hasTheta(event)) throw modelError(items[1].place, "The event of survival must be data: 1 or 0 in each row.");
    if (whole.measure !== undefined || !hasOneDensity(whole))
      throw modelError(place, "survival needs a plain distribution of the times, such as weibull(k, s).");
    const { support, admits } = whole;
    const moves = admits !== undefined || [support.lower, support.upper].some((end) => hasTheta(end) || hasRow(end));
    return {
      family: "survival",
      args: [],
      predictors: predictorsOf(whole),
      measure: "right-censored times",
      support: moves ? { ...interval(...hullOf(support)), discrete: support.discrete } : support,
      requirements: [...whole.requirements, neg(abs(mul(event, sub(event, 1))))],
      logDensity: (x) =>
        (!moves && byHazard(whole, event, x)) ||
        select(sub(event, 0.5), moves ? logDensityAnywhere(whole, x) : whole.logDensity(x), logTailsOf(whole, x)[1]),
      draw: whole.draw,
      lacksLaw: "survival does not say how the censoring arose. Use censor(A, lo, hi) where the limits are known",
    };
  },
};
