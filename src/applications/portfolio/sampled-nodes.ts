// Nodes in any θ for the posteriors of many periods. Some of those posteriors are sampled, and each point is weighted
// by the prior over the sum of their densities: the balance heuristic of Veach and Guibas (1995).
import { cached } from "../../cached.js";
import { modesOf } from "../../inference/coordinates.js";
import { readData } from "../../inference/data.js";
import { evidenceIntegral } from "../../inference/evidence.js";
import { scalarDraws } from "../../inference/posterior/draws.js";
import { Fit } from "../../inference/posterior/fit.js";
import { Rows } from "../../inference/rows.js";
import { solve } from "../../inference/solve.js";
import { joined, type Points } from "../../kernel/memory.js";
import { emit, evaluate } from "../../kernel/programs.js";
import { posteriorNodes } from "../../kernel/rules.js";
import { log, logAddExp, sub } from "../../model/graph/algebra.js";
import { column, coordinate, input } from "../../model/graph/node.js";
import { rangeOf } from "../../model/graph/range.js";
import { substitution } from "../../model/graph/substitute.js";
import { total } from "../../model/graph/total.js";
import { type Model, structureOf } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import type { Structure } from "../../model/structure.js";
import type { Problem } from "../../model/target/problem.js";
import { logDensityOfRow, type WeightedThetas } from "./mixture.js";

/** The independent parts that the points come in. */
export const PARTS = 8;
/** Of each evidence, whose error is that of its posterior's share in the weights. */
const TOLERANCE = 1e-3;

/** One posterior: its log evidence, and points whose weights add up to about 1 in each part. */
interface Posterior {
  readonly sample: Points;
  readonly logEvidence: number;
  readonly parts: readonly Required<Points>[];
}

const thetaProgram = cached(({ joint }: Problem) => {
  const onRows = substitution(new Map(joint.transforms.map((each, k) => [each.coordinate, column(k)])));
  return compile([], { emits: joint.theta.map(onRows) });
});

/** The integrator's shifted lattices, for a posterior that has one branch and no discrete parameter. */
function latticeParts({ structure, data, evidence }: Fit, size: number): Posterior["parts"] | undefined {
  const [problem, ...others] = evidenceIntegral(structure).problems(data.n === 0);
  const { dimension, discrete } = problem.target;
  // The ends of a range that follow the data are no function of the coordinates alone.
  const isPlain = !problem.joint.transforms.some(({ followsData }) => followsData);
  const solution =
    isPlain && others.length === 0 && discrete === 0 && solve(structure, problem, [data.n], data, { tolerance: 0.1 });
  if (!solution || solution.rows) return undefined;
  const tracking = { starts: modesOf(solution).map(({ point }) => point), only: true };
  const partsBy = (multiple: number) =>
    posteriorNodes({ ...solution, tracking }, evidence.logValue - solution.offset, 0.02, { multiple }).parts;
  const least = partsBy(1);
  const wanted = size / least.reduce((count, { weights }) => count + weights.length, 0);
  // Where its proposal needs far more points than are wanted, independent draws cost less.
  if (wanted < 0.4) return undefined;
  // A lattice is even only at a power of two.
  const multiple = 2 ** (31 - Math.clz32(1.5 * wanted));
  const found = multiple > 1 ? partsBy(multiple) : least;
  const mass = found.reduce((sum, { weights }) => weights.reduce((a, b) => a + b, sum), 0);
  if (!(Math.abs(mass - 1) < 0.03)) return undefined;
  return Array.from({ length: PARTS }, (_, part) => {
    const own = found.filter((_, k) => k % PARTS === part);
    const [weights, coordinates] = [
      joined(own.map((each) => each.weights)),
      joined(own.map((each) => each.coordinates)),
    ];
    const points = {
      count: weights.length,
      columns: Array.from({ length: dimension }, (_, k) => weights.map((_, j) => coordinates[j * dimension + k])),
    };
    const columns = emit(thetaProgram(problem), structure.parameters.length, { points });
    return { count: points.count, columns, weights: weights.map((weight) => PARTS * weight) };
  });
}

function drawnParts(fit: Fit, size: number, seed: number): Posterior["parts"] {
  const count = Math.ceil(size / PARTS);
  const columns = scalarDraws(fit, PARTS * count, seed);
  return Array.from({ length: PARTS }, (_, part) => ({
    count,
    columns: columns.map((values) => values.subarray(part * count, (part + 1) * count)),
    weights: new Float64Array(count).fill(1 / count),
  }));
}

const programsOf = cached((structure: Structure) => {
  const theta = structure.parameters.map(({ leaf }, k) => coordinate(k, rangeOf(leaf)));
  return {
    logLikelihood: compile([total(logDensityOfRow(structure, theta), input(0))], { batched: true }),
    // On a log sum so far and a log-likelihood, with the log evidence as its input.
    addDensity: compile([], { emits: [logAddExp(column(0), sub(column(1), input(0)))] }),
    // On a weight and that log sum.
    logWeight: compile([], { emits: [sub(log(column(0)), column(1))] }),
  };
});

function balanced(structure: Structure, posteriors: readonly Posterior[], part: number): WeightedThetas {
  const own = posteriors.map(({ parts }) => parts[part]);
  const shares = joined(own.map(({ weights }) => weights));
  // A point with next to no weight may lie beyond doubles.
  const counts = (_: number, j: number): boolean => shares[j] > 1e-12;
  const columns = structure.parameters.map((_, k) => joined(own.map((each) => each.columns[k])).filter(counts));
  const [count, size] = [columns[0].length, columns.length];
  const thetas = new Float64Array(count * size).map((_, i) => columns[i % size][Math.floor(i / size)]);
  const programs = programsOf(structure);
  let logSum: Float64Array = new Float64Array(count).fill(-Number.MAX_VALUE);
  for (const { sample, logEvidence } of posteriors) {
    const given = { inputs: [sample.count], points: sample, thetas, count };
    const logs = sample.count > 0 ? evaluate(programs.logLikelihood, given) : new Float64Array(count);
    [logSum] = emit(programs.addDensity, 1, { inputs: [logEvidence], points: { count, columns: [logSum, logs] } });
  }
  const [logWeights] = emit(programs.logWeight, 1, { points: { count, columns: [shares.filter(counts), logSum] } });
  return { thetas: { count, columns }, logWeights };
}

/** Gives the parts of the nodes for some samples, with about `size` points for each. A longer list reuses the work. */
export function nodeSampler(model: Model, size: number): (samples: readonly Points[]) => WeightedThetas[] {
  const structure = structureOf(model);
  let seed = 0;
  const posteriorOf = cached((sample: Points): Posterior => {
    const fit = new Fit(structure, readData(model, new Rows(sample.count, sample.columns)), TOLERANCE);
    return {
      sample,
      logEvidence: fit.evidence.logValue,
      parts: latticeParts(fit, size) ?? drawnParts(fit, size, ++seed),
    };
  });
  return (samples) => {
    const posteriors = samples.map((sample) => posteriorOf(sample));
    return Array.from({ length: PARTS }, (_, part) => balanced(structure, posteriors, part));
  };
}
