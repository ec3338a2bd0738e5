// The mode of the joint posterior density, in the parameters as written.
import { cached } from "../../cached.js";
import { AsymbayesError } from "../../errors.js";
import { LIMITS } from "../../limits.js";
import { componentsOf, logDensityAnywhere } from "../../model/distributions/law.js";
import { add, logAddExp, sum } from "../../model/graph/algebra.js";
import type { Structure } from "../../model/structure.js";
import type { Problem } from "../../model/target/problem.js";
import { inAllParameters, modesOf, parametersAt } from "../coordinates.js";
import { globalMaximum, isQuadratic, type Maximum } from "../maxima/maximum.js";
import { highestOf, type Objective, objectiveOf } from "../maxima/objective.js";
import type { Solution } from "../solution.js";
import type { Fit } from "./fit.js";

/** A maximum of the posterior density. Its log-density leaves out the fit's offset. */
export interface PosteriorMode extends Maximum {
  readonly solution: Solution;
  readonly theta: Float64Array;
}

/** Likelihood times prior over one branch. The prior's other components count too, if they are as discrete as its own. */
const objectivesOf = cached(({ parameters }: Structure) =>
  cached((problem: Problem): Objective => {
    const { branch, inCoordinates } = problem.joint;
    const priors = parameters.map(({ leaf, prior }, place) => {
      const { law: own, logWeight } = branch[place];
      return componentsOf(prior)
        .filter(({ law }) => law !== own && law.support.discrete === own.support.discrete)
        .map((other) => add(other.logWeight, logDensityAnywhere(other.law, leaf)))
        .reduce(logAddExp, add(logWeight, own.logDensity(leaf)));
    });
    return objectiveOf(problem, inCoordinates(sum(priors)), true);
  }),
);

/** A probability cannot be set against a density, so only the most probable choice of discrete parameters competes. */
function comparable(fit: Fit, solutions: readonly Solution[]): Solution[] {
  const kindOf = ({ problem }: Solution): string => `${problem.joint.branch.map(({ law }) => law.support.discrete)}`;
  const groups = [...new Set(solutions.map(kindOf))].map((kind) => {
    const members = solutions.filter((solution) => kindOf(solution) === kind);
    return { members, logDensity: fit.shareOf(members).logValue };
  });
  return highestOf(groups)?.members ?? [];
}

const startsOf = (solution: Solution): Float64Array[] => modesOf(solution).map(({ point }) => point);

/**
 * The highest point of the posterior density within some solutions' ranges. Its log-density is infinite where there is
 * none.
 */
export function posteriorModeOf(
  fit: Fit,
  solutions: readonly Solution[],
  find = globalMaximum,
): PosteriorMode | undefined {
  return highestOf(
    inAllParameters(comparable(fit, solutions), fit.data).map((solution) => {
      const objective = objectivesOf(fit.structure)(solution.problem);
      const maximum = find(objective, solution, startsOf(solution));
      if (!maximum) return undefined;
      const theta = parametersAt(solution, maximum.point).slice(0, -1);
      const regular = isQuadratic(objective, solution, maximum);
      return { ...maximum, regular, logDensity: fit.liftOf(solution) + maximum.logDensity, solution, theta };
    }),
  );
}

export function modeOf(fit: Fit, advice: string): PosteriorMode {
  if (fit.structure.indexed.length > 0)
    throw new AsymbayesError("CONDITION", `No joint mode is sought in a model with indexed parameters. ${advice}`);
  if (fit.structure.parameters.length > LIMITS.dimension)
    throw new AsymbayesError("CONDITION", `No joint mode is sought in over ${LIMITS.dimension} parameters. ${advice}`);
  const highest = posteriorModeOf(fit, fit.evidence.solutions);
  if (highest && highest.logDensity < Infinity && highest.theta.every(Number.isFinite)) return highest;
  const place = highest?.solution.problem.joint.places[highest.risesAlong ?? -1];
  const name = place === undefined ? "a parameter" : fit.structure.parameters[place].name;
  const message = `The posterior has no mode: its density rises without bound toward an end of the range of ${name}.`;
  throw new AsymbayesError("CONDITION", `${message} ${advice}`);
}
