// Independent draws from a posterior.

import { AsymbayesError } from "../../errors.js";
import { drawFrom } from "../../kernel/integral.js";
import { exp } from "../../kernel/math.js";
import { draw, emit, evaluate } from "../../kernel/programs.js";
import { LIMITS } from "../../limits.js";
import { logGammaDraw, uniformDraw } from "../../model/distributions/draws.js";
import { column, input } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import { definitionOf, type Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { expOfEach } from "../../model/program/each.js";
import { parametersProgram } from "../../model/target/problem.js";
import type { Draws } from "../../model/values.js";
import { readOptions, seed as seedCheck, wholeNumber } from "../../options.js";
import { rowsForClosedForms } from "../coordinates.js";
import { farFromModes } from "../maxima/objective.js";
import type { Solution } from "../solution.js";
import type { Fit } from "./fit.js";

export interface DrawOptions {
  /** The same seed gives the same draws everywhere. Default 1. */
  readonly seed?: number;
}

/** Points are turned into parameters this many at a time. */
const PIECE = 4096;

/** Gamma draws over their sum. They are drawn as logs, since at a small concentration all might underflow. */
function dirichletDraws(concentrations: Float64Array, n: number, seed: number): Float64Array[] {
  const logGamma = compile([], { emits: [logGammaDraw(input(0, [0, Infinity]))] });
  const symbols = Array.from(concentrations, (shape, symbol) => draw(logGamma, [shape], n, seed, symbol));
  const largest = new Float64Array(n).fill(-Infinity);
  const sums = new Float64Array(n);
  for (const logs of symbols) for (let i = 0; i < n; i++) largest[i] = Math.max(largest[i], logs[i]);
  for (const values of symbols) {
    values.set(expOfEach(values.map((log, i) => log - largest[i])));
    for (let i = 0; i < n; i++) sums[i] += values[i];
  }
  for (const values of symbols) for (let i = 0; i < n; i++) values[i] /= sums[i];
  return symbols;
}

/** The branch of the prior that each draw falls to. */
function branchesOfDraws(logShares: readonly number[], n: number, seed: number, stream: number): Float64Array {
  if (logShares.length === 1) return new Float64Array(n);
  const shares = logShares.map(exp);
  return draw(compile([], { emits: [uniformDraw()] }), [], n, seed, stream).map((rest) => {
    let branch = shares.length - 1;
    for (let left = rest; branch > 0 && left > shares[branch]; branch--) left -= shares[branch];
    return branch;
  });
}

/** A summary holds only around the modes. Where the draws cannot keep to those, they are taken on the rows. */
function pointsOf(solution: Solution, count: number, seed: number, stream: number): Float64Array {
  const tracking = { starts: solution.modes.map(({ point }) => point), only: true };
  const keepsNear = solution.rows && !solution.problem.joint.transforms[0]?.limits;
  const points =
    (keepsNear &&
      drawFrom({ ...solution, tracking }, count, seed, stream, [solution.logRest, solution.globalMode.logDensity])) ||
    drawFrom(farFromModes(solution), count, seed, stream);
  if (points) return points;
  const message =
    "The posterior is too irregular for independent draws. Use its means and quantiles, or tighter priors.";
  throw new AsymbayesError("CONVERGENCE", message);
}

/** A column for each parameter, from the solutions of the prior's branches. The streams count from `firstStream`. */
export function drawsFromSolutions(
  solutions: readonly Solution[],
  logShares: readonly number[],
  n: number,
  seed: number,
  firstStream = 0,
): Float64Array[] {
  const columns = solutions[0].problem.joint.theta.map(() => new Float64Array(n));
  const branches = branchesOfDraws(logShares, n, seed, firstStream);
  // Each branch has a stream for its coordinates, and each piece one for the parameters that are drawn given those.
  let stream = firstStream + solutions.length;
  solutions.forEach((solution, branch) => {
    const { problem, inputs } = solution;
    const dimension = problem.joint.transforms.length;
    const total = branches.reduce((count, each) => count + Number(each === branch), 0);
    const points = pointsOf(solution, total, seed, firstStream + 1 + branch);
    for (let first = 0, row = -1; first < total; first += PIECE) {
      const count = Math.min(PIECE, total - first);
      const thetas = points.subarray(first * dimension, (first + count) * dimension);
      const values = evaluate(parametersProgram(problem, "draw"), {
        inputs,
        points: rowsForClosedForms(solution),
        thetas,
        count,
        stream: [seed, ++stream],
      });
      for (let i = 0; i < count; i++) {
        row = branches.indexOf(branch, row + 1);
        for (let k = 0; k < columns.length; k++) columns[k][row] = values[i * (columns.length + 1) + k];
      }
    }
  });
  return columns;
}

/** A column for each scalar parameter. */
export function scalarDraws(fit: Fit, n: number, seed: number): Float64Array[] {
  const { solutions } = fit.evidence;
  return drawsFromSolutions(
    solutions,
    solutions.map((solution) => fit.shareOf([solution]).logValue),
    n,
    seed,
  );
}

/** A Dirichlet posterior is given by its concentrations. */
export function drawsOf(model: Model, fit: Fit | Float64Array, count: number, options?: DrawOptions): Draws {
  const n = wholeNumber(0, LIMITS.draws)(count, "n");
  const { seed } = readOptions(options, { seed: seedCheck });
  if (n * model.dimension > LIMITS.draws) {
    const most = Math.floor(LIMITS.draws / model.dimension);
    throw new AsymbayesError("LIMIT", `One call can give at most ${most} draws of this model. Use several seeds.`);
  }
  if (fit instanceof Float64Array) return { [model.parameters[0]]: dirichletDraws(fit, n, seed) };
  const { simplex } = definitionOf(model);
  const columns = scalarDraws(fit, n, seed);
  const scalars = fit.structure.parameters.map(({ name }) => name);
  const first = simplex ? columns.slice(1 - simplex.size) : [];
  const last = (): Float64Array =>
    first[0].map((_, i) =>
      Math.max(
        0,
        first.reduce((rest, p) => rest - p[i], 1),
      ),
    );
  const onDraws = substitution(
    new Map(fit.structure.parameters.map(({ leaf }, k) => [leaf, column(k, rangeOf(leaf))])),
  );
  const derived = fit.structure.derived.map(({ name, value }) => [
    name,
    emit(compile([], { emits: [onDraws(value)] }), 1, { points: { count: n, columns } })[0],
  ]);
  return Object.fromEntries([
    ...model.parameters.map((name) => [
      name,
      name === simplex?.name ? [...first, last()] : columns[scalars.indexOf(name)],
    ]),
    ...derived,
  ]);
}
