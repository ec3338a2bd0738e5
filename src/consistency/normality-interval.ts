// The integrals behind Fu and Kass's (1.1): each simulated sample's posterior mass of an interval about its centre.
import { limitOf } from "../asymptotics/limit.js";
import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { beyond } from "../inference/posterior/marginal.js";
import { intervalRegion, type Region } from "../inference/posterior/pieces.js";
import type { Quantity } from "../inference/posterior/quantity.js";
import { evaluate } from "../kernel/programs.js";
import { add, mul, sum } from "../model/graph/algebra.js";
import { differentiator } from "../model/graph/derivative.js";
import { hasTheta, input, type Node } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { total } from "../model/graph/total.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import type { Problem } from "../model/target/problem.js";
import type { Measurement } from "../simulation/experiment.js";
import type { Plan } from "../simulation/plan.js";
import { compileRatio, coordinatesIn } from "../simulation/ratio.js";
import { rulesOf } from "../simulation/sampling.js";
import { modesOf, populationOf } from "../truth/population.js";
import type { Truth } from "../truth/truth.js";
import { dot, inverseOf, times } from "../truth/vectors.js";
import { checkSolved } from "./quantity.js";

/** An end further out than this many standard deviations would overflow, and leaves no more mass beyond it. */
const FAR = 1e100;

/** The sum of each entry of the score over the rows. */
export function scoreSums({ likelihoodAt, observed }: Structure, theta: readonly Node[], count: Node): Node[] {
  const logDensity = likelihoodAt(theta).logDensity(observed);
  return theta.map((leaf) => total(differentiator(leaf)(logDensity), count));
}

/** Gives a quantity's gradient at a θ. */
const gradientProgram = cached(({ structure, value }: Quantity) =>
  compile(structure.parameters.map(({ leaf }) => differentiator(leaf)(value))),
);

/** The smooth pieces of an interval. A Taylor form holds only near θ₀, and takes only those that reach there. */
function piecesOf(quantity: Quantity, nearOnly: readonly number[] | undefined): Region {
  if (!quantity.isDerived) return [(lower, upper) => [beyond(quantity, lower, 1), beyond(quantity, upper, -1)]];
  const pieces = intervalRegion(quantity);
  if (!nearOnly) return pieces;
  const value = quantity.at(nearOnly);
  const inputs = [-1, 1].map((side) => value + side * (1e-9 * Math.abs(value) + 1e-12));
  return pieces.filter((wallsAt) => {
    const walls = compile(wallsAt(input(0), input(1)).filter(hasTheta));
    return !evaluate(walls, { inputs, thetas: nearOnly }).some((margin) => margin < -1e-6 * (1 + Math.abs(value)));
  });
}

/** After θ₀ their inputs are the two ends less the centre, and the centre's slope in each sum of the score. */
const intervalProblems = (structure: Structure, quantity: Quantity, pieces: Region, taylor: boolean): Problem[] =>
  pieces.flatMap((wallsAt) =>
    compileRatio(structure, {
      taylor,
      constrain(inputs, theta) {
        const [lower, upper] = [inputs.add(), inputs.add()];
        const atTruth = substitution(new Map(structure.parameters.map(({ leaf }, k) => [leaf, theta[k]])));
        const center = add(
          atTruth(quantity.value),
          sum(scoreSums(structure, theta, inputs.count).map((each) => mul(inputs.add(), each))),
        );
        return [...wallsAt(add(center, lower), add(center, upper))];
      },
    }),
  );

/** A parameter's problems serve every truth. */
const plainProblems = cached((structure: Structure) =>
  cached((quantity: Quantity, taylor: boolean) =>
    intervalProblems(structure, quantity, piecesOf(quantity, undefined), taylor),
  ),
);

/** The integrals over an interval of a quantity, whose normal limit is that of the delta method. */
export function withinInterval(
  truth: Truth,
  quantity: Quantity,
  plan: Plan,
  { n, interval, tolerance }: { n: number; interval: readonly number[]; tolerance: number },
): Measurement[] {
  const { theta, source } = truth;
  const gradient = evaluate(gradientProgram(quantity), { thetas: theta });
  const slopes = times(inverseOf(limitOf(truth).whitening.matrix), gradient);
  const sd = Math.sqrt(dot(slopes, gradient) / n);
  if (!(sd > 0 && sd < Infinity)) {
    const cause = `The gradient of ${quantity.name} is zero or undefined at θ₀, so its posterior has no normal limit`;
    throw new AsymbayesError("CONDITION", `${cause}.`);
  }
  if (quantity.isDerived) checkSolved(quantity, intervalRegion(quantity));
  const ends = interval.map((end) => Math.max(-FAR, Math.min(end, FAR)) * sd);
  const values = [...theta, ...ends, ...slopes.map((entry) => entry / n)];
  const problems =
    quantity.isDerived && plan.taylor
      ? intervalProblems(source.structure, quantity, piecesOf(quantity, theta), true)
      : plainProblems(source.structure)(quantity, plan.taylor);
  return problems.map((problem): Measurement => {
    // The interval may hold further modes. A Taylor form has only one, and is no use far from it.
    const population = populationOf(problem, rulesOf(truth).fine, n, values);
    const middle = [
      coordinatesIn(population, theta).map((value) => (plan.taylor && Number.isFinite(value) ? value : 0)),
    ];
    const modes = plan.taylor ? [] : modesOf(population, middle);
    const starts = modes.length > (quantity.isDerived ? 0 : 1) ? modes.map(({ point }) => point) : middle;
    return { problem, values, tolerance, tracking: plan.measurements[0].tracking && { starts, only: true } };
  });
}
