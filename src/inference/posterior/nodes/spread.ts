// A quantity's values at the nodes. Where it depends on a variable that was integrated out, each node is spread into a
// small lattice in that variable, whose law given the node is known.
import { cached } from "../../../cached.js";
import type { ProgramRecord } from "../../../kernel/jobs.js";
import { joined, type Points } from "../../../kernel/memory.js";
import { evaluate } from "../../../kernel/programs.js";
import { add, div, exp, mul, square, sub } from "../../../model/graph/algebra.js";
import { differentiator } from "../../../model/graph/derivative.js";
import {
  coordinate,
  dependenceOn,
  dependenceOnAny,
  input,
  type Node,
  node,
  nodesOf,
  Op,
} from "../../../model/graph/node.js";
import { substitution } from "../../../model/graph/substitute.js";
import { compile } from "../../../model/program/compile.js";
import { deviationsProgram, type Problem, parametersProgram } from "../../../model/target/problem.js";
import { rowsForClosedForms } from "../../coordinates.js";
import type { Quantity } from "../quantity.js";
import type { Part } from "./node-set.js";
import type { Normals } from "./normal-mixture.js";
import type { WeightedValues } from "./weighted-values.js";

export interface Spread {
  /** Gives a quantity's law on one part. `fineness` divides the part's spacing. */
  lawOn(part: Part, fineness: number): WeightedValues;
  /** Where the quantity is normal given the coordinates. */
  normalsOn?(part: Part): Normals;
}

/** The rows of one level, or none, and their number. */
export interface OwnRows {
  readonly points?: Points;
  readonly n: number;
}

/** At each node, where a further variable's law has its mode, its width there, and its log-density there. */
export type Centering = readonly [centers: Float64Array, scales: Float64Array, logDensities: Float64Array];

/** The inputs of the programs that run on a level's rows: their number, and a place t on a lattice. */
export const [COUNT, PLACE] = [input(0, [0, Infinity]), input(1)];

/** A lattice in a further variable goes on until every term is below this share of the one at its center. */
const NEGLIGIBLE = 1e-14;
const FARTHEST = 40;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Output `k` of each point, from what a batched program gave. */
export function outputOf(outputs: Float64Array, count: number, k: number): Float64Array {
  const stride = outputs.length / count;
  const column = new Float64Array(count);
  for (let i = 0; i < count; i++) column[i] = outputs[i * stride + k];
  return column;
}

/** Each of `count` points with the first `size` of its entries, and then one from each of some columns. */
export function extended(
  points: Float64Array,
  count: number,
  size: number,
  columns: readonly Float64Array[],
): Float64Array {
  const [stride, width] = [points.length / count, size + columns.length];
  const all = new Float64Array(count * width);
  for (let i = 0; i < count; i++) {
    for (let k = 0; k < size; k++) all[i * width + k] = points[i * stride + k];
    for (let k = size; k < width; k++) all[i * width + k] = columns[k - size][i];
  }
  return all;
}

function onPart({ solution, weights, coordinates }: Part, program: ProgramRecord, more: number[] = []): Float64Array {
  const inputs = joined([solution.inputs, more]);
  return evaluate(program, {
    inputs,
    points: rowsForClosedForms(solution),
    thetas: coordinates,
    count: weights.length,
  });
}

/** The parameters as written at each node, with those that were integrated out at their conditional centers. */
export const parametersOn = cached((part: Part) => onPart(part, parametersProgram(part.solution.problem, "center")));

const deviationsOn = cached((part: Part) => onPart(part, deviationsProgram(part.solution.problem)));

const shiftedProgram = cached(({ joint, marginal, given, inputCount }: Problem) => {
  const normals = marginal.normalsAt?.(joint.eliminated.filter(isNormal).map((_, k) => input(inputCount + k))) ?? [];
  const centers = [...marginal.conditionals].map(([leaf, { center }]) => [leaf, center()] as const);
  return compile(joint.theta.map(substitution(new Map([...centers, ...normals]))), { batched: true, given });
});

const isNormal = ({ conjugacy }: { conjugacy: string }): boolean => conjugacy === "normal";

/** The same, with each of the normal block's independent scores at 1 in turn. */
const shiftedOn = cached((part: Part): Float64Array[] => {
  const block = part.solution.problem.joint.eliminated.filter(isNormal);
  const unit = (k: number): number[] => block.map((_, j) => Number(j === k));
  return block.map((_, k) => onPart(part, shiftedProgram(part.solution.problem), unit(k)));
});

/**
 * The law at each node of a variable that is normal given all parameters, with a mean that is linear in those that were
 * integrated out. `program` gives that mean and the variance.
 */
export function normalCentering(part: Part, program: ProgramRecord, { points, n }: OwnRows): Centering {
  const count = part.weights.length;
  const at = (thetas: Float64Array): Float64Array => evaluate(program, { inputs: [n], points, thetas, count });
  const central = at(parametersOn(part));
  const [means, variances] = [0, 1].map((k) => outputOf(central, count, k));
  for (const thetas of shiftedOn(part)) {
    const shifted = at(thetas);
    for (let i = 0; i < count; i++) variances[i] += (shifted[2 * i] - means[i]) * (shifted[2 * i] - means[i]);
  }
  return [means, variances.map(Math.sqrt), new Float64Array(count)];
}

/** Compiles what `spreadBy` runs: a value and a log-density, which may depend on `variable` and `size` parameters. */
export function spreadingProgram(size: number, variable: Node, value: Node, logDensity?: Node): ProgramRecord {
  const [center, scale, atCenter, shift] = [0, 1, 2, 3].map((k) => coordinate(size + k));
  const [rising, falling] = [3, -3].map((unit) => exp(div(add(PLACE, shift), unit)));
  const score = mul(1.5, sub(rising, falling));
  const atScore = substitution(new Map([[variable, add(center, mul(scale, score))]]));
  const logRatio = logDensity ? sub(atScore(logDensity), atCenter) : mul(-0.5, square(score));
  return compile([atScore(value), mul(add(rising, falling), exp(logRatio))], { batched: true });
}

/**
 * Spreads each node over the scores 3·sinh(t/3), for evenly spaced t. Each node's t are shifted by a further multiple of
 * the golden ratio, so that the errors of the small lattices cancel.
 */
export function spreadBy(
  part: Part,
  program: ProgramRecord,
  size: number,
  centering: Centering,
  rows: OwnRows,
  fineness: number,
): WeightedValues {
  const spacing = part.spacing / fineness;
  const count = part.weights.length;
  const shifts = part.weights.map((_, i) => spacing * ((i * GOLDEN) % 1));
  const thetas = extended(parametersOn(part), count, size, [...centering, shifts]);
  const [values, terms]: Float64Array[][] = [[], []];
  const sums = new Float64Array(count);
  for (const step of [spacing, -spacing]) {
    for (let t = Math.min(step, 0), matters = true; matters && Math.abs(t) < FARTHEST; t += step) {
      const outputs = evaluate(program, { inputs: [rows.n, t], points: rows.points, thetas, count });
      const own = outputOf(outputs, count, 1);
      matters = false;
      for (let i = 0; i < count; i++) {
        // What doubles cannot express has no mass.
        own[i] ||= 0;
        sums[i] += own[i];
        matters ||= own[i] > NEGLIGIBLE;
      }
      values.push(outputOf(outputs, count, 0));
      terms.push(own);
    }
  }
  for (const own of terms) for (let i = 0; i < count; i++) own[i] = (own[i] * part.weights[i]) / sums[i] || 0;
  return { values: joined(values), weights: joined(terms) };
}

/** Whether every parameter in `used` that was integrated out is normal given the coordinates. */
export function areNormalIn({ joint }: Problem, used: (leaf: Node) => boolean): boolean {
  const needed = joint.eliminated.filter(({ leaf }) => used(leaf));
  const isTruncated = joint.eliminated.some(({ conjugacy }) => conjugacy === "truncated");
  return needed.length === 0 || (needed.every(isNormal) && !isTruncated);
}

export const KINKED: ReadonlySet<number> = new Set([Op.Select, Op.Abs, Op.Min, Op.Max, Op.Floor]);

/** For a smooth function of the coordinates and of at most one linear form in the normal block. */
export const spreadOfQuantity = cached(({ value, structure }: Quantity) =>
  cached((problem: Problem): Spread | undefined => {
    const uses = (leaf: Node): boolean => dependenceOn(leaf)(value);
    if (nodesOf([value]).some(({ op }) => KINKED.has(op)) || !areNormalIn(problem, uses)) return undefined;
    const leaves = problem.joint.eliminated.map(({ leaf }) => leaf).filter(uses);
    if (leaves.length === 0) {
      const program = compile([value], { batched: true });
      const valuesOn = (part: Part): Float64Array =>
        evaluate(program, { thetas: parametersOn(part), count: part.weights.length });
      return { lawOn: (part) => ({ values: valuesOn(part), weights: part.weights }) };
    }
    const depends = dependenceOnAny(leaves);
    const isLinear = (x: Node): boolean => leaves.every((leaf) => !depends(differentiator(leaf)(x)));
    const [form, ...others] = nodesOf([value], isLinear).filter((x) => depends(x) && isLinear(x));
    if (others.length > 0) return undefined;
    const { length } = structure.parameters;
    const [moments, program] = [compile([form, node(0)], { batched: true }), spreadingProgram(length, form, value)];
    const centeringOn = (part: Part): Centering => {
      if (!leaves.includes(form)) return normalCentering(part, moments, { n: 0 });
      const count = part.weights.length;
      const [centers, scales] = [parametersOn(part), deviationsOn(part)].map((all) => outputOf(all, count, form.value));
      return [centers, scales, new Float64Array(count)];
    };
    return {
      lawOn: (part, fineness) => spreadBy(part, program, length, centeringOn(part), { n: 0 }, fineness),
      normalsOn: form === value ? centeringOn : undefined,
    };
  }),
);
