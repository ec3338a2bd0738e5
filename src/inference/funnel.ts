// A parameter whose prior has a free scale makes a funnel with that scale: its range shrinks to a point as the scale does.
// Counted in units of the scale it makes none, but then data that pins it down makes a narrow, curved ridge instead
// (Papaspiliopoulos, Roberts and Sköld 2007). So the data decides.
import { cached } from "../cached.js";
import { locationAndScaleOf } from "../model/distributions/law.js";
import { hasTheta, nodesOf, Op } from "../model/graph/node.js";
import type { Problem } from "../model/target/problem.js";
import type { Reparametrisation } from "../model/target/transform.js";
import { inverseSdOf } from "./resolution.js";
import type { Solution } from "./solution.js";

/** In more dimensions the sampler follows a funnel itself. */
const RULE_DIMENSIONS = 4;
/** Data that puts a parameter this many standard deviations from its prior's center leaves no mass in the funnel's neck. */
const PINNED = 8;

/** Standardises each parameter whose location and free scale are known from earlier coordinates, if there is one. */
export const withoutFunnels = cached(({ joint }: Problem): Reparametrisation | undefined => {
  const { transforms, places, branch, leaves } = joint;
  const found: "standardised"[] = [];
  for (const [k, place] of places.entries()) {
    const pair = locationAndScaleOf(branch[place].law);
    const parents = nodesOf(pair ?? []).filter(({ op }) => op === Op.Coordinate);
    const isKnown = parents.every((parent) => leaves.slice(0, k).includes(parent));
    if (pair && hasTheta(pair[1]) && isKnown && !transforms[k].bounded) found[place] = "standardised";
  }
  return found.length > 0 && transforms.length <= RULE_DIMENSIONS && !transforms[0].limits ? found : undefined;
});

/** Whether the neck holds mass, to judge by a mode in the standardised coordinates. */
export function fillsNeck({ problem, globalMode }: Solution, standardised: Reparametrisation): boolean {
  const isLoose = (place: number, k: number): boolean =>
    !standardised[place] || Math.abs(globalMode.point[k] * inverseSdOf(globalMode, k)) < PINNED;
  return globalMode.regular && problem.joint.places.every(isLoose);
}
