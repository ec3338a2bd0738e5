// An objective is a function of θ to maximise, such as the posterior density in the parameters as written.
import { cached } from "../../cached.js";
import { findModes, type Loaded, type Mode } from "../../kernel/integral.js";
import type { Points } from "../../kernel/memory.js";
import { evaluate } from "../../kernel/programs.js";
import { add, neg, sub, sum } from "../../model/graph/algebra.js";
import { type Node, node } from "../../model/graph/node.js";
import { splitByTheta } from "../../model/graph/terms.js";
import { total } from "../../model/graph/total.js";
import { compile } from "../../model/program/compile.js";
import { type Features, featuresOf } from "../../model/target/features.js";
import { type Joint, logIndicatorOf } from "../../model/target/joint.js";
import type { Problem } from "../../model/target/problem.js";
import { compileTarget, slopeOf, type Target } from "../../model/target/target.js";

/** A problem with what it runs on. Log-densities leave out `offset`. */
export interface LoadedProblem extends Omit<Loaded, "target"> {
  readonly problem: Problem;
  readonly offset: number;
  /** Where `points` are a summary, the rows that it stands for. */
  readonly rows?: Points;
}

/** The same problem on the rows themselves, for use far from the modes, where a summary does not hold. */
export const farFromModes = <S extends LoadedProblem>(loaded: S): S =>
  loaded.rows ? { ...loaded, points: loaded.rows } : loaded;

/** The log-likelihood plus one more term, in a problem's coordinates and on its inputs. */
export interface Objective extends Target {
  readonly problem: Problem;
  /** Whether it is known to have an upper bound. */
  readonly capped?: boolean;
}

/** −∞ where θ is ruled out, a discrete coordinate's limits included. */
export function supportIndicatorOf({ transforms, logIndicator }: Joint): Node {
  const limits = transforms.flatMap(({ coordinate: k, limits }) =>
    limits ? [sub(k, limits[0]), sub(limits[1], k)] : [],
  );
  return add(logIndicator, logIndicatorOf(limits));
}

/**
 * A `thorough` objective has the starting values for a search for distant modes. Without them it is quicker to compile.
 */
export function objectiveOf(problem: Problem, once: Node, thorough: boolean): Objective {
  const { transforms, logIndicator, logLikelihood, draws } = problem.joint;
  const parts = splitByTheta(
    sum([total(problem.perRow, problem.count), once, supportIndicatorOf(problem.joint), neg(problem.fixed)]),
  );
  const logDensity = add(parts.varying, parts.fixed);
  const pointwise = add(add(logLikelihood, once), logIndicator);
  const features: Features = thorough ? featuresOf(pointwise, transforms) : { ...problem.features, startsFromData: [] };
  return { problem, transforms, logDensity, features: { ...features, axes: [] }, draws: thorough ? draws : undefined };
}

export const likelihoodObjective = cached((problem: Problem) => objectiveOf(problem, node(0), false));

/** Likelihood times the prior's component in this branch. */
export const branchObjective = cached((problem: Problem) => objectiveOf(problem, problem.joint.logPrior, false));

const targetOf = cached((objective: Objective) =>
  compileTarget(objective, slopeOf(objective), objective.problem.given),
);

const logDensityProgram = cached(({ logDensity, problem }: Objective) =>
  compile([logDensity], { batched: true, given: problem.given }),
);

export function logDensitiesAt(
  objective: Objective,
  loaded: LoadedProblem,
  points: readonly Float64Array[],
): Float64Array {
  const thetas = points.flatMap((point) => [...point]);
  return evaluate(logDensityProgram(objective), {
    inputs: loaded.inputs,
    points: loaded.points,
    thetas,
    count: points.length,
  });
}

export function highestOf<T extends { logDensity: number }>(maxima: readonly (T | undefined)[]): T | undefined {
  return maxima.reduce(
    (best, maximum) => (maximum && (!best || maximum.logDensity > best.logDensity) ? maximum : best),
    undefined,
  );
}

/** The highest mode that local optimisation reaches from the starts, which must share their discrete coordinates. */
export function optimise(
  objective: Objective,
  loaded: LoadedProblem,
  starts: readonly Float64Array[],
  search = false,
): Mode | undefined {
  return highestOf(
    findModes({ inputs: loaded.inputs, points: loaded.points, target: targetOf(objective) }, starts, { search }),
  );
}

/** A copy of a point with one coordinate changed. */
export const moved = (point: Float64Array, coordinate: number, value: number): Float64Array =>
  point.map((old, k) => (k === coordinate ? value : old));
