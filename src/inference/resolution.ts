// A parameter with an end is integrated as its distance from that end. Where the end is far out and the posterior narrow,
// rounding turns the integrand into a staircase, whose steps may be too wide to show as noise.
import { AsymbayesError } from "../errors.js";
import { log } from "../kernel/math.js";
import { evaluate } from "../kernel/programs.js";
import { rangeOf } from "../model/graph/range.js";
import type { Structure } from "../model/structure.js";
import type { Solution } from "./solve.js";

/** Steps below the first of these are ordinary rounding. Past the second, the peak's width is itself a guess. */
const [FINEST, COARSEST] = [1e-13, 1e-4];

/** The widest such step at a solution's peak, as a share of the peak's width. It throws where that is too coarse. */
export function coarsenessOf({ parameters }: Structure, { problem, inputs, summit, logRest }: Solution): number {
  const { charts, places } = problem.joint;
  const steps = charts.map(({ bounded }, k) => {
    const step = Number.EPSILON * (1 + Math.abs(summit.point[k])) * summit.factor[k * charts.length + k];
    if (!(bounded && step > FINEST)) return 0;
    const { name, leaf } = parameters[places[k]];
    const end = rangeOf(leaf).find(Number.isFinite);
    // The tip of a funnel is as narrow, but holds no mass.
    if (!end || !(summit.logMass + log(1 + step) >= logRest - 5)) return 0;
    const value = evaluate(problem.parameters, { inputs, thetas: summit.point })[places[k]];
    if (Math.abs(value) > 1e-3 * Math.abs(end)) return 0;
    if (step <= COARSEST) return step;
    const cause = `The posterior of ${name} is too narrow for doubles in a range that ends at ${end}`;
    throw new AsymbayesError("CONVERGENCE", `${cause}. Narrow its prior's range, or give it a prior with no ends.`);
  });
  return Math.max(0, ...steps);
}
