// The mode of the joint posterior density, in the parameters as written.
import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import { componentsOf, logDensityAnywhere } from "../../model/distributions/law.js";
import { add, logAddExp, sum } from "../../model/graph/algebra.js";
import type { Structure } from "../../model/structure.js";
import type { Problem } from "../../model/target/problem.js";
import { inAllParameters, modesOf, parametersAt } from "../coordinates.js";
import { highestPeak, isQuadratic, type Peak } from "../peaks/peak.js";
import { highestOf, type Surface, surfaceOf } from "../peaks/surface.js";
import type { Solution } from "../solution.js";
import type { Fit } from "./fit.js";

/** A peak of the posterior density. Its height leaves out the fit's offset. */
export interface Top extends Peak {
  readonly solution: Solution;
  readonly theta: Float64Array;
}

/** Likelihood times prior over one branch. The prior's other components count too, if they are as discrete as its own. */
const surfacesOf = cached(({ parameters }: Structure) =>
  cached((problem: Problem): Surface => {
    const { branch, inCoordinates } = problem.joint;
    const priors = parameters.map(({ leaf, prior }, place) => {
      const { law: own, logWeight } = branch[place];
      return componentsOf(prior)
        .filter(({ law }) => law !== own && law.support.discrete === own.support.discrete)
        .map((other) => add(other.logWeight, logDensityAnywhere(other.law, leaf)))
        .reduce(logAddExp, add(logWeight, own.logDensity(leaf)));
    });
    return surfaceOf(problem, inCoordinates(sum(priors)), true);
  }),
);

/** A probability cannot be set against a density, so only the most probable choice of discrete parameters competes. */
function comparable(fit: Fit, solutions: readonly Solution[]): Solution[] {
  const kindOf = ({ problem }: Solution): string => `${problem.joint.branch.map(({ law }) => law.support.discrete)}`;
  const groups = [...new Set(solutions.map(kindOf))].map((kind) => {
    const members = solutions.filter((solution) => kindOf(solution) === kind);
    return { members, height: fit.shareOf(members).logValue };
  });
  return highestOf(groups)?.members ?? [];
}

export const startsOf = (solution: Solution): Float64Array[] => modesOf(solution).map(({ point }) => point);

/** The highest point of the posterior density within some solutions' ranges. Its height is infinite where there is none. */
export function topOf(fit: Fit, solutions: readonly Solution[], find = highestPeak): Top | undefined {
  return highestOf(
    inAllParameters(comparable(fit, solutions), fit.data).map((solution) => {
      const surface = surfacesOf(fit.structure)(solution.problem);
      const peak = find(surface, solution, startsOf(solution));
      if (!peak) return undefined;
      const theta = parametersAt(solution, peak.point).slice(0, -1);
      const regular = isQuadratic(surface, solution, peak);
      return { ...peak, regular, height: fit.liftOf(solution) + peak.height, solution, theta };
    }),
  );
}

export function modeOf(fit: Fit, advice: string): Top {
  const top = topOf(fit, fit.evidence.solutions);
  if (top && top.height < Infinity && top.theta.every(Number.isFinite)) return top;
  const place = top?.solution.problem.joint.places[top.risesAlong ?? -1];
  const name = place === undefined ? "a parameter" : fit.structure.parameters[place].name;
  const message = `The posterior has no mode: its density rises without bound toward an end of the range of ${name}.`;
  throw new AsymbayesError("CONDITION", `${message} ${advice}`);
}
