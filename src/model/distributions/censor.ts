import { max, min, select, sub } from "../graph/algebra.js";
import { hasTheta, is } from "../graph/node.js";
import { modelError } from "../notation/syntax.js";
import { hullOf, interval } from "../support.js";
import { type Family, orderOf } from "./family.js";
import { logDensityAnywhere, predictorsOf } from "./law.js";
import { hasOneDensity } from "./mix.js";
import { endsOf } from "./normalised.js";
import { logAtOrAbove, logTailsOf } from "./tails.js";

/** A draw that is moved to the nearer end if it lies outside. An end has the probability at and beyond it. */
export const censor: Family = {
  name: "censor",
  parameters: ["A", "lo", "hi"],
  bind(call, context) {
    const whole = context.lawOf(call.items[0]);
    const ends = endsOf(call, context);
    const { lower, upper } = ends;
    if (hasTheta(lower) || hasTheta(upper)) throw modelError(call.place, "The ends of censor must be numbers or data.");
    if (whole.measure !== undefined || !hasOneDensity(whole))
      throw modelError(call.place, "censor needs a plain distribution, such as normal(mu, s).");
    const { discrete } = whole.support;
    if (discrete && ![lower, upper].every(({ value }) => value === Math.floor(value)))
      throw modelError(call.place, "A count must be censored at whole numbers.");
    const [least, most] = hullOf(whole.support);
    const clamped = (x: Parameters<typeof max>[0]) => min(max(x, lower), upper);
    return {
      family: "censor",
      args: [],
      predictors: predictorsOf(whole),
      measure: discrete ? undefined : "values with probabilities at the ends",
      censored: { whole, ends },
      support: { ...interval(clamped(least), clamped(most)), discrete },
      requirements: [...whole.requirements, ...orderOf(call, ends)],
      logDensity(x) {
        const inside = logDensityAnywhere(whole, x);
        const belowUpper = is(upper, Infinity) ? inside : select(sub(x, upper), logAtOrAbove(whole, upper), inside);
        return is(lower, -Infinity) ? belowUpper : select(sub(lower, x), logTailsOf(whole, lower)[0], belowUpper);
      },
      draw: () => clamped(whole.draw()),
    };
  },
};
