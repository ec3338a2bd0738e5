// Keeps a continuous series on a grid, which makes it a finite Markov chain (Nyström's method). The grid is even in
// asinh of the series' unconstraining transform, so it is a trapezoid rule whose error falls exponentially.
import { exp, log } from "../../kernel/math.js";
import { emit } from "../../kernel/programs.js";
import { logDensityAnywhere } from "../../model/distributions/law.js";
import { add, exp as expOf, mul, neg, sub } from "../../model/graph/algebra.js";
import { column } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import { applyToEach, expOfEach } from "../../model/program/each.js";
import type { Observed } from "../../model/structure.js";
import { hullOf, interval } from "../../model/support.js";
import { transformOf } from "../../model/target/transform.js";
import type { LineRule } from "../rows/gauss.js";
import { branched, type Step } from "../rows/nodes.js";

/** A path that strays further than so many standard deviations has heavy tails. */
const LIGHT = 5.5;
/** How far the grid reaches under light tails and under heavy ones, in standard deviations. */
const [NEAR, FAR] = [11, 1e4];

/** A grid of `size` values for a series that has gone along `path`. */
export function gridOf({ law }: Observed, path: Float64Array, size: number): LineRule {
  const { coordinate, value, logJacobian, inverse } = transformOf(interval(...hullOf(law.support)), 0);
  const sorted = applyToEach(inverse, path).sort();
  const at = (probability: number): number => sorted[Math.floor(probability * (sorted.length - 1))];
  const [center, sd] = [at(0.5), (at(0.84) - at(0.16)) / 2];
  const reach = Math.max(at(1) - center, center - at(0)) > LIGHT * sd ? FAR : NEAR;
  const step = (2 * log(reach)) / (size - 1);
  const places = Float64Array.from({ length: size }, (_, j) => step * (j - 0.5 * (size - 1)));
  const [rising, falling] = [expOf(column(0)), expOf(neg(column(0)))];
  const onGrid = substitution(new Map([[coordinate, add(center, mul(sd, sub(rising, falling)))]]));
  const emits = [onGrid(value), mul(expOf(onGrid(logJacobian)), add(rising, falling))];
  const [values, weights] = emit(compile([], { emits }), 2, { points: { count: size, columns: [places] } });
  // Far out, a transform rounds onto the end of its range.
  const [lower, upper] = hullOf(law.support);
  const isInside = (_: number, j: number): boolean => values[j] > lower && values[j] < upper && weights[j] > exp(-600);
  return { values: values.filter(isInside), weights: weights.filter(isInside) };
}

/** Branches each node into the grid, by the variable's density there. A law between its points goes to the nearest. */
export function byGrid({ leaf, law }: Observed, grid: LineRule, inputs: readonly number[]): Step {
  const program = compile([], { emits: [logDensityAnywhere(law, leaf)] });
  const size = grid.values.length;
  const even = { values: grid.values, weights: grid.weights.map(() => 1) };
  return (nodes) => {
    const [logs] = emit(program, 1, { inputs, points: branched(nodes, leaf, () => even, 0) });
    for (let j = 0; j < nodes.count; j++) {
      const own = logs.subarray(j * size, (j + 1) * size);
      const highest = own.reduce((a, b) => Math.max(a, b));
      if (!Number.isFinite(highest)) return undefined;
      for (let k = 0; k < size; k++) own[k] -= highest;
    }
    const densities = expOfEach(logs);
    const branchesAt = (j: number): LineRule => {
      const weights = grid.weights.map((weight, k) => weight * densities[j * size + k]);
      const mass = weights.reduce((a, b) => a + b);
      return { values: grid.values, weights: weights.map((weight) => weight / mass) };
    };
    return branched(nodes, leaf, branchesAt, 1e-22);
  };
}
