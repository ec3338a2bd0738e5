// Independent draws from a posterior.
import { AsymbayesError } from "../../errors.js";
import { drawFrom } from "../../kernel/integral.js";
import { exp as expOf } from "../../kernel/math.js";
import { draw, emit, evaluate } from "../../kernel/programs.js";
import { LIMITS } from "../../limits.js";
import { logGammaDraw, uniformDraw } from "../../model/distributions/draws.js";
import { exp, sub } from "../../model/graph/algebra.js";
import { column, input } from "../../model/graph/node.js";
import { definitionOf, type Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { readOptions, seed as seedCheck, wholeNumber } from "../../options.js";
import { farFromModes } from "../peaks/surface.js";
import type { Solution } from "../question.js";
import type { Fit } from "./fit.js";

export interface DrawOptions {
  /** The same seed gives the same draws everywhere. Default 1. */
  readonly seed?: number;
}

/** The draws of each parameter. A categorical one has a list, with the draws of each symbol's probability. */
export type Draws = Readonly<Record<string, Float64Array | readonly Float64Array[]>>;

/** Points are turned into parameters this many at a time. */
const PIECE = 4096;

/** Gamma draws over their sum. They are drawn as logs, since at a small concentration all might underflow. */
function dirichletDraws(concentrations: Float64Array, n: number, seed: number): Float64Array[] {
  const logGamma = compile([], { emits: [logGammaDraw(input(0, [0, Infinity]))] });
  const ratio = compile([], { emits: [exp(sub(column(0), column(1)))] });
  const symbols = Array.from(concentrations, (shape, symbol) => draw(logGamma, [shape], n, seed, symbol));
  const largest = new Float64Array(n).fill(-Infinity);
  const sums = new Float64Array(n);
  for (const logs of symbols) for (let i = 0; i < n; i++) largest[i] = Math.max(largest[i], logs[i]);
  for (const values of symbols) {
    values.set(emit(ratio, 1, { points: { count: n, columns: [values, largest] } })[0]);
    for (let i = 0; i < n; i++) sums[i] += values[i];
  }
  for (const values of symbols) for (let i = 0; i < n; i++) values[i] /= sums[i];
  return symbols;
}

/** For each branch of the prior, the draws that fall to it. */
function rowsByBranch(fit: Fit, n: number, seed: number): number[][] {
  const shares = fit.evidence.solutions.map((solution) => expOf(fit.shareOf([solution]).logValue));
  const rows = shares.map((): number[] => []);
  draw(compile([], { emits: [uniformDraw()] }), [], n, seed).forEach((rest, row) => {
    let branch = shares.length - 1;
    for (let left = rest; branch > 0 && left > shares[branch]; branch--) left -= shares[branch];
    rows[branch].push(row);
  });
  return rows;
}

/** Writes the parameters at a branch's points into the given rows. */
function place({ problem, inputs }: Solution, points: Float64Array, rows: number[], columns: Float64Array[]): void {
  const dimension = problem.joint.charts.length;
  for (let first = 0; first < rows.length; first += PIECE) {
    const count = Math.min(PIECE, rows.length - first);
    const thetas = points.subarray(first * dimension, (first + count) * dimension);
    const values = evaluate(problem.parameters, { inputs, thetas, count });
    columns.forEach((draws, k) => {
      for (let i = 0; i < count; i++) draws[rows[first + i]] = values[i * (columns.length + 1) + k];
    });
  }
}

/** A summary holds only around the modes. Where the draws cannot keep to those, they are taken on the rows. */
function pointsOf(solution: Solution, count: number, seed: number, stream: number): Float64Array {
  const tracking = { starts: solution.modes.map(({ point }) => point), only: true };
  const keepsNear = solution.rows && !solution.problem.joint.charts[0].limits;
  const points =
    (keepsNear &&
      drawFrom({ ...solution, tracking }, count, seed, stream, [solution.logRest, solution.summit.height])) ||
    drawFrom(farFromModes(solution), count, seed, stream);
  if (points) return points;
  const message =
    "The posterior is too irregular for independent draws. Use its means and quantiles, or tighter priors.";
  throw new AsymbayesError("CONVERGENCE", message);
}

/** A column for each scalar parameter. */
function scalarDraws(fit: Fit, n: number, seed: number): Float64Array[] {
  const columns = fit.structure.parameters.map(() => new Float64Array(n));
  rowsByBranch(fit, n, seed).forEach((rows, branch) => {
    const solution = fit.evidence.solutions[branch];
    place(solution, pointsOf(solution, rows.length, seed, 1 + branch), rows, columns);
  });
  return columns;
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
  return Object.fromEntries(
    model.parameters.map((name) => [
      name,
      name === simplex?.name ? [...first, last()] : columns[scalars.indexOf(name)],
    ]),
  );
}
