// Independent draws from a posterior.

import { AsymbayesError } from "../../errors.js";
import { drawFrom, Method } from "../../kernel/integral.js";
import { exp } from "../../kernel/math.js";
import { draw, emit, evaluate } from "../../kernel/programs.js";
import { LIMITS } from "../../limits.js";
import { uniformDraw } from "../../model/distributions/draws.js";
import { column } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import type { Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { parametersProgram } from "../../model/target/problem.js";
import { type Draws, gathered } from "../../model/values.js";
import { readOptions, seed as seedCheck, wholeNumber } from "../../options.js";
import { rowsForClosedForms } from "../coordinates.js";
import { farFromModes } from "../maxima/objective.js";
import { projectionFor } from "../projection.js";
import type { Solution } from "../solution.js";
import type { Fit } from "./fit.js";
import { quantityNamed } from "./quantity.js";

export interface DrawOptions {
  /** The same seed gives the same draws everywhere. Default 1. */
  readonly seed?: number;
}

/** Points are turned into parameters this many at a time. */
const PIECE = 4096;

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

/** With so many rows, a polynomial around the mode may be quicker than their sum. */
const MANY_ROWS = 500;

const isNearlyNormal = ({ method, modes, points }: Solution): boolean =>
  (method === Method.GaussHermite || method === Method.SphericalRadial) &&
  modes.length === 1 &&
  points.count > MANY_ROWS;

/** A summary or a polynomial holds only around the modes. Where the draws cannot keep to those, they are taken on the rows. */
function pointsOf(solution: Solution, count: number, seed: number, stream: number): Float64Array {
  const tracking = { starts: solution.modes.map(({ point }) => point), only: true };
  const keepsNear = (solution.rows || isNearlyNormal(solution)) && !solution.problem.joint.transforms[0]?.limits;
  const points =
    (keepsNear &&
      drawFrom({ ...solution, tracking, projection: projectionFor(solution) }, count, seed, stream, [
        solution.logRest,
        solution.globalMode.logDensity,
      ])) ||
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

/** Checks the arguments of `draws`. */
export function readDrawOptions(model: Model, count: number, options?: DrawOptions): { n: number; seed: number } {
  const n = wholeNumber(0, LIMITS.draws)(count, "n");
  const { seed } = readOptions(options, { seed: seedCheck });
  if (n * model.dimension > LIMITS.draws) {
    const most = Math.floor(LIMITS.draws / model.dimension);
    throw new AsymbayesError("LIMIT", `One call can give at most ${most} draws of this model. Use several seeds.`);
  }
  return { n, seed };
}

export function drawsOf(model: Model, fit: Fit, count: number, options?: DrawOptions): Draws {
  const { n, seed } = readDrawOptions(model, count, options);
  const columns = scalarDraws(fit, n, seed);
  const { parameters } = fit.structure;
  const onDraws = substitution(new Map(parameters.map(({ leaf }, k) => [leaf, column(k, rangeOf(leaf))])));
  const drawsOfScalar = (name: string): Float64Array => {
    const { value, place, range } = quantityNamed(model, name, "name", true);
    if (value === parameters[place]?.leaf) return columns[place];
    const [values] = emit(compile([], { emits: [onDraws(value)] }), 1, { points: { count: n, columns } });
    // Rounding may take a difference just past the end of its range.
    return values.map((each) => Math.max(each, range[0]));
  };
  const names = [...model.parameters, ...model.derived];
  return Object.fromEntries(names.map((name) => [name, gathered(model, name, drawsOfScalar)]));
}
