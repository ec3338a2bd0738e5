// Where the likelihood levels off, as Student's does in ν, a heavy prior leaves the posterior without a mean, though
// the tail may lie too low for any integral to notice it. Nor does sampling notice an integral that is only just infinite.

import { cached } from "../../cached.js";
import { findModes, type Mode } from "../../kernel/integral.js";
import { log } from "../../kernel/math.js";
import { evaluate } from "../../kernel/programs.js";
import { isConstant, nodesOf } from "../../model/graph/node.js";
import type { Structure } from "../../model/structure.js";
import type { Problem } from "../../model/target/problem.js";
import { inAllParameters, parametersAt } from "../coordinates.js";
import type { Observations } from "../data.js";
import { branchObjective, farFromModes, logDensitiesAt, moved } from "../maxima/objective.js";
import { inverseSdOf } from "../resolution.js";
import type { Solution } from "../solution.js";
import type { Fit } from "./fit.js";
import { firstInfiniteOrder } from "./growth.js";
import { heldIntegral } from "./marginal.js";
import type { Quantity } from "./quantity.js";

const DISTANCES = [1e40, 1e70, 1e100];
/** More data makes no tail heavier, so one that is light on this many rows needs no optimisation on the rest. */
const FEW_ROWS = 128;

const least = (powers: readonly number[]): number => Math.min(...powers.filter((power) => !Number.isNaN(power)));

/**
 * The exponent p with which a density falls like distance⁻ᵖ, from the logs of both. It is NaN where there is no such
 * power law.
 */
function powerOf(logs: readonly number[], logDensities: ArrayLike<number>): number {
  const [near, far] = [0, 1].map((i) => (logDensities[i] - logDensities[i + 1]) / (logs[i + 1] - logs[i]));
  return Math.abs(near - far) < 1e-4 ? far : NaN;
}

/** That exponent for the joint density, with the other parameters at their mode. */
function powerAlongAxis(solution: Solution, quantity: Quantity, direction: number): number {
  const { problem, globalMode } = solution;
  const k = problem.joint.places.indexOf(quantity.place);
  const isLogarithmic = problem.joint.transforms[k].bounded;
  const points = DISTANCES.map((far) => moved(globalMode.point, k, direction * (isLogarithmic ? log(far) : far)));
  const logs = points.map((point) => log(Math.abs(quantity.at(parametersAt(solution, point)))));
  return logs[0] > 80 ? powerOf(logs, logDensitiesAt(branchObjective(problem), farFromModes(solution), points)) : NaN;
}

/** Whether doubles resolve a mode's standard deviation, which they cannot where two huge parameters cancel. */
const isResolved = (mode: Mode): boolean =>
  mode.point.every((value, k) => Math.abs(value * inverseSdOf(mode, k)) < 1e12);

/**
 * That exponent for the marginal density, by Laplace's method: the other parameters are optimised at each distance, and
 * their standard deviations count too. This is done along two ridges. One starts at their mode, and on the other the
 * positive parameters are as large as the quantity.
 */
function powersAlongRidges(
  { problem, globalMode }: Solution,
  held: Problem,
  { n, points }: Observations,
  { atoms }: Quantity,
  direction: number,
): number[] {
  const near = held.joint.places.map((place) => globalMode.point[problem.joint.places.indexOf(place)]);
  return [false, true].map((grows) => {
    const logDensities = DISTANCES.map((far) => {
      const given = [n, direction * far, atoms?.only ? 1 : -1];
      const statistics = evaluate(held.statistics, { inputs: given, points });
      const start = near.map((value, k) => (grows && held.joint.transforms[k].bounded ? log(far) : value));
      if (start.length === 0) return statistics[0];
      const [mode] = findModes({ target: held.target, inputs: [...given, ...statistics], points }, [start]);
      return mode && isResolved(mode) ? statistics[0] + mode.logMass : NaN;
    });
    return powerOf(DISTANCES.map(log), logDensities);
  });
}

/** Whether a prior depends on another parameter. */
const isHierarchical = cached(({ parameters }: Structure) =>
  parameters.some(({ prior, leaf }) => {
    const used = nodesOf([prior.logDensity(leaf)]);
    return parameters.some((other) => other.leaf !== leaf && used.includes(other.leaf));
  }),
);

const solutionsOf = cached(({ evidence, data }: Fit) => inAllParameters(evidence.solutions, data));

/** The least exponent p for which the density is seen to fall like distance⁻ᵖ. A moment of order k needs p > k + 1. */
export function tailPowerOf(fit: Fit, quantity: Quantity): number {
  const { structure, data } = fit;
  // A log-concave density has every moment of its coordinates.
  const isLogConcave = fit.evidence.solutions.every(({ problem }) => problem.features.concave);
  // So has a parameter with a fixed normal prior.
  const prior = quantity.isDerived ? undefined : structure.parameters[quantity.place].prior;
  if (prior?.family === "normal" && prior.args.every(isConstant)) return Infinity;
  if (isLogConcave && prior && !quantity.range.some(Number.isFinite)) return Infinity;
  const solutions = solutionsOf(fit);
  // With too many parameters to take jointly, it is left to the integrals to diverge.
  if (solutions.length === 0) return Infinity;
  if (quantity.isDerived || structure.indexed.length > 0) return firstInfiniteOrder(solutions, quantity) + 1;
  const directions = quantity.range.filter((end) => !Number.isFinite(end)).map(Math.sign);
  const onAxes = least(
    directions.flatMap((direction) => solutions.map((solution) => powerAlongAxis(solution, quantity, direction))),
  );
  // In other models quadrature follows a ridge itself.
  if (structure.parameters.length <= 3 && !isHierarchical(structure)) return onAxes;

  const problems = heldIntegral(quantity, false).problems(data.n === 0, { marginal: true });
  const onRidges = (rows: Observations): number =>
    least(
      directions.flatMap((direction) =>
        problems.flatMap((held) => powersAlongRidges(solutions[0], held, rows, quantity, direction)),
      ),
    );
  const columns = data.points.columns.map((column) => column.subarray(0, FEW_ROWS));
  const isLight = data.points.count > FEW_ROWS && onRidges({ n: FEW_ROWS, points: { count: FEW_ROWS, columns } }) > 4;
  return isLight ? onAxes : Math.min(onAxes, onRidges(data));
}
