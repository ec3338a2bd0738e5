// The points on which a multilevel estimator's levels are taken (assembly/simulate/multilevel.ts). They come in blocks,
// of which each covers the posterior evenly, and any four that differ in their last two bits do so more finely. Poor
// points cost time, and never the mean.
import { Size } from "../../../assembly/evaluate/op.js";
import { cached } from "../../cached.js";
import type { MultilevelRecord } from "../../kernel/jobs.js";
import { log, logSumExp } from "../../kernel/math.js";
import { joined } from "../../kernel/memory.js";
import { evaluate, latticePoints } from "../../kernel/programs.js";
import { posteriorNodes } from "../../kernel/rules.js";
import { LOG_SQRT_2PI } from "../../model/graph/constants.js";
import { coordinate, hasRow, hasTheta, type Node, nodesOf, Varies } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import type { Problem } from "../../model/target/problem.js";
import { modesOf, type Population } from "../../truth/population.js";
import { startProgram, startsAt } from "../ratio.js";

export type MultilevelPoints = Omit<MultilevelRecord, "least" | "levels" | "lowest">;

/** The points in a block. */
export const SIZE = 32;

/** The scale of the logistic law that whitened points follow. A lattice in few dimensions can afford to reach further out. */
const scaleIn = (dimension: number): number => 0.56 + 0.6 / dimension;

/** A lattice with the mirror image of each point. Each block gives a normal density its exact mass. */
const whitenedLattice = cached((_: Problem, dimension: number, count: number) => {
  const logWeights = new Float64Array(count);
  const logNormals = new Float64Array(count);
  const columns = latticePoints(dimension, count / 2, 1).map((uniforms) => {
    const column = new Float64Array(count);
    for (let i = 0; i < count; i++) {
      const [below, above] = [log(uniforms[i >> 1]), log(1 - uniforms[i >> 1])];
      column[i] = scaleIn(dimension) * (i & 1 ? above - below : below - above);
      logWeights[i] -= below + above;
      logNormals[i] -= below + above + 0.5 * column[i] * column[i] + LOG_SQRT_2PI;
    }
    return column;
  });
  for (let first = 0; first < count; first += SIZE) {
    const logMean = logSumExp([...logNormals.subarray(first, first + SIZE)]) - log(SIZE);
    for (let i = first; i < first + SIZE; i++) logWeights[i] -= logMean;
  }
  return { points: joined(columns), logWeights };
});

/** Points about the mode of each sample's posterior, which is sought from `theta` or from the sample's own θ. */
export function pointsAboutMode(problem: Problem, theta: readonly number[], count: number): MultilevelPoints {
  const coordinates = problem.joint.transforms.length;
  const start = startProgram(problem, theta.length);
  return { size: SIZE, coordinates, ...whitenedLattice(problem, coordinates, count), start, theta, precision: 0.3 };
}

/** With no points, the only level is Laplace's approximation. */
export const noPoints = (problem: Problem, theta: readonly number[]): MultilevelPoints => ({
  size: 0,
  coordinates: 0,
  points: [],
  logWeights: [],
  start: startProgram(problem, theta.length),
  theta,
  precision: 1e-3,
});

/** The target with its parts in θ alone, such as a density's normaliser, as coordinates; and a program for those parts. */
const splitOf = cached(({ varying, given }: Problem) => {
  const isPart = (x: Node): boolean => hasTheta(x) && !hasRow(x) && !(x.varies & Varies.Data);
  const parts = nodesOf([varying], isPart).filter(isPart);
  const rest = substitution(new Map(parts.map((part, k) => [part, coordinate(k, rangeOf(part))])))(varying);
  return { parts: compile(parts, { batched: true }), rest: compile([rest], { batched: true, given }) };
});

/** About the work of the target at a fixed point, on so many rows. */
export function workOfFixedPoint(problem: Problem, rows: number): number {
  const { code, ends } = splitOf(problem).rest;
  return (2 * code.length + rows * (ends[3] - ends[2] || 0)) / Size.Instruction;
}

/** The points' numbers in the order of a Z curve through the ranks of their coordinates, so that neighbours are near. */
function alongCurve(coordinates: ArrayLike<number>, dimension: number): Uint32Array {
  const order = Uint32Array.from({ length: coordinates.length / dimension }, (_, i) => i);
  const bits = Math.ceil(20 / dimension);
  const keys = new Float64Array(order.length);
  for (let k = 0; k < dimension; k++) {
    order.sort((a, b) => coordinates[a * dimension + k] - coordinates[b * dimension + k]);
    order.forEach((point, rank) => {
      const cell = Math.floor((rank << bits) / order.length);
      for (let bit = 0; bit < bits; bit++) keys[point] += ((cell >> bit) & 1) * 2 ** (bit * dimension + k);
    });
  }
  return order.sort((a, b) => keys[a] - keys[b]);
}

/** Which of `count` points along the curve is the i-th of an estimator: a block has one from each of its equal stretches. */
function placeOnCurve(i: number, count: number): number {
  const [blocks, stretch] = [count / SIZE, i % SIZE];
  let reversed = 0;
  for (let rest = Math.floor(i / SIZE), bit = blocks >> 1; bit > 0; rest >>= 1, bit >>= 1) reversed |= rest & 1 && bit;
  return stretch * blocks + (reversed ^ ((Math.imul(stretch + 1, 0x9e3779b1) >>> 12) % blocks));
}

/**
 * Points that are the same for every sample, from a population whose posterior covers those of the samples. They are
 * resampled systematically along a curve (Gerber and Chopin 2015).
 */
export function fixedPoints(
  problem: Problem,
  population: Population,
  theta: readonly number[],
  count: number,
): MultilevelPoints | undefined {
  const dimension = problem.joint.transforms.length;
  const modes = modesOf(population, startsAt(population, theta));
  if (!Number.isFinite(modes[0]?.logMass)) return undefined;
  const tracked = { ...population, tracking: { starts: modes.map(({ point }) => point), only: true } };
  // About three candidates for each point.
  const multiple = Math.ceil(count / (64 * dimension));
  const { parts: sample } = posteriorNodes(tracked, modes[0].logMass, 0.05, { multiple });
  const [weights, candidates] = [sample.map((each) => each.weights), sample.map((each) => each.coordinates)].map(
    joined,
  );
  const mass = weights.reduce((a, b) => a + b, 0);
  if (!(mass > 0 && mass < Infinity)) return undefined;

  const chosen: number[] = [];
  let sum = 0;
  for (const candidate of alongCurve(candidates, dimension))
    for (sum += weights[candidate]; chosen.length + 0.5 < (count * sum) / mass; ) chosen.push(candidate);
  const thetas = new Float64Array(count * dimension);
  for (let i = 0; i < count; i++) {
    const first = dimension * chosen[placeOnCurve(i, count)];
    thetas.set(candidates.subarray(first, first + dimension), i * dimension);
  }

  const { inputs, points, target } = population;
  const { parts, rest } = splitOf(problem);
  const columnsOf = (values: Float64Array): Float64Array[] => {
    const width = values.length / count;
    return Array.from({ length: width }, (_, k) =>
      Float64Array.from({ length: count }, (_, i) => values[i * width + k]),
    );
  };
  const [logDensities] = columnsOf(evaluate(target.value, { inputs, points, thetas, count }));
  const columns = columnsOf(evaluate(parts, { inputs, thetas, count }));
  const logMass = modes[0].logMass + log(mass);
  const logWeights = logDensities.map((logDensity) => logMass - logDensity);
  return {
    size: SIZE,
    coordinates: columns.length,
    points: joined(columns),
    logWeights,
    program: rest,
    theta: [],
    precision: 0,
  };
}
