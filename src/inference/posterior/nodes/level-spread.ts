// The levels of an indexed parameter at the nodes. Given the other parameters, a level depends on its own rows alone, so
// the work for all levels together is linear in the rows.
import { cached } from "../../../cached.js";
import type { ProgramRecord } from "../../../kernel/jobs.js";
import { joined } from "../../../kernel/memory.js";
import { evaluate } from "../../../kernel/programs.js";
import { add, square, sub, sum } from "../../../model/graph/algebra.js";
import { isConcave } from "../../../model/graph/curvature.js";
import { differentiator } from "../../../model/graph/derivative.js";
import { coordinate, dependenceOn, input, type Node, node, nodesOf, Op } from "../../../model/graph/node.js";
import { rangeOf } from "../../../model/graph/range.js";
import { substitution } from "../../../model/graph/substitute.js";
import { total } from "../../../model/graph/total.js";
import type { Latent, LogDensity } from "../../../model/marginal/block.js";
import { withoutNormal } from "../../../model/marginal/normal.js";
import { compile } from "../../../model/program/compile.js";
import type { Structure } from "../../../model/structure.js";
import { REAL_LINE } from "../../../model/support.js";
import { levelsOf } from "../../../model/target/latent.js";
import { transformOf } from "../../../model/target/transform.js";
import type { Fit } from "../fit.js";
import { rowsOfLevel } from "../level-rows.js";
import type { Level } from "../levels.js";
import { type Part, withoutLightest } from "./node-set.js";
import {
  areNormalIn,
  type Centering,
  COUNT,
  extended,
  KINKED,
  normalCentering,
  type OwnRows,
  outputOf,
  parametersOn,
  type Spread,
  spreadBy,
  spreadingProgram,
} from "./spread.js";

/** The spread of the level that has these rows, if it has one. `mode` is the posterior's mode, as a single node. */
type LevelSpread = (rows: OwnRows, mode: Part) => Spread | undefined;

const MOST_ITERATIONS = 60;
/** The squared distance from a mode, in standard deviations, that is near enough for a center. */
const NEAR_MODE = 0.01;
/** A second peak is looked for between these numbers of standard deviations, down to this much below the first in the log. */
const [NEAR, FAR, FAINT] = [6, 2000, 20];

function normalLevel(size: number, latents: readonly Latent[], logDensity: LogDensity, value: Node): LevelSpread {
  const block = latents.map(({ leaf }, place) => ({
    place,
    leaf,
    conjugacy: "normal" as const,
    power: 1,
    support: REAL_LINE,
  }));
  const { normalsAt } = withoutNormal(logDensity, block, []);
  const at = (k: number): Node => substitution(new Map(normalsAt?.(block.map((_, j) => node(Number(j === k))))))(value);
  const mean = at(-1);
  const moments = compile([mean, sum(block.map((_, k) => square(sub(at(k), mean))))], { batched: true });
  const variable = coordinate(size);
  const program = spreadingProgram(size, variable, variable);
  return (rows) => ({
    lawOn: (part, fineness) => spreadBy(part, program, size, normalCentering(part, moments, rows), { n: 0 }, fineness),
    normalsOn: (part) => normalCentering(part, moments, rows),
  });
}

/**
 * The mode of a density at each node. `slopes` gives the log-density and two derivatives. Newton's steps are kept
 * within a bracket and a reach that doubles. A center that is off costs accuracy, which the parts' differences show.
 */
function modeCentering(part: Part, slopes: ProgramRecord, size: number, { points, n }: OwnRows): Centering {
  const count = part.weights.length;
  const [centers, below, above] = [0, -Infinity, Infinity].map((start) => new Float64Array(count).fill(start));
  for (let iteration = 0; ; iteration++) {
    const thetas = extended(parametersOn(part), count, size, [centers]);
    const outputs = evaluate(slopes, { inputs: [n], points, thetas, count });
    const [values, firsts, seconds] = [0, 1, 2].map((k) => outputOf(outputs, count, k));
    let moves = false;
    for (let i = 0; i < count && iteration < MOST_ITERATIONS; i++) {
      const step = firsts[i] / Math.abs(seconds[i]);
      if (step * firsts[i] < NEAR_MODE) continue;
      const rises = Number.isNaN(firsts[i]) ? centers[i] < 0 : firsts[i] > 0;
      (rises ? below : above)[i] = centers[i];
      const next = centers[i] + (rises ? 1 : -1) * Math.min(Math.abs(step) || Infinity, 2 ** (iteration + 1));
      centers[i] = next > below[i] && next < above[i] ? next : 0.5 * (below[i] + above[i]);
      moves = true;
    }
    if (!moves) return [centers, seconds.map((second) => 1 / Math.sqrt(Math.abs(second))), values];
  }
}

/** Whether the density rises again so far from its mode that a lattice would be too coarse there, or have ended. */
function hasFarPeak(mode: Part, slopes: ProgramRecord, size: number, rows: OwnRows): boolean {
  const [[center], [scale], [top]] = modeCentering(mode, slopes, size, rows);
  const scores = Array.from({ length: 2 * FAR }, (_, k) => k - FAR).filter((score) => Math.abs(score) > NEAR);
  const theta = parametersOn(mode).subarray(0, size);
  const thetas = joined(scores.flatMap((score) => [theta, [center + scale * score]]));
  const outputs = evaluate(slopes, { inputs: [rows.n], points: rows.points, thetas, count: scores.length });
  return scores.some((score, i) => score * outputs[3 * i + 1] > 0 && outputs[3 * i] > top - FAINT);
}

function smoothLevel(
  { parameters }: Structure,
  { leaf, prior }: Latent,
  { perRow, once }: LogDensity,
  value: Node,
): LevelSpread | undefined {
  if (prior.support.discrete || prior.components || prior.admits) return undefined;
  const size = parameters.length;
  const { coordinate: z, value: written, logJacobian } = transformOf(prior.support, size);
  const inZ = substitution(new Map([[leaf, written]]));
  const [ofRow, ofPrior] = [inZ(perRow), add(inZ(once), logJacobian)];
  const withOthersFixed = substitution(
    new Map(parameters.map((other, k) => [other.leaf, input(k, rangeOf(other.leaf))])),
  );
  if (nodesOf([ofPrior, ofRow]).some((x) => KINKED.has(x.op) && dependenceOn(z)(x.op === Op.Select ? x.args[0] : x)))
    return undefined;
  // A smooth prior with heavy tails can add a second mode only where the likelihood is far wider, and nodes are dense for it.
  const isUnimodal = isConcave(withOthersFixed(ofRow));
  const d = differentiator(z);
  const sums = (row: Node, rest: Node): Node => add(total(row, COUNT), rest);
  const logDensity = sums(ofRow, ofPrior);
  const slopes = compile([logDensity, sums(d(ofRow), d(ofPrior)), sums(d(d(ofRow)), d(d(ofPrior)))], { batched: true });
  const program = spreadingProgram(size, z, inZ(value), logDensity);
  return (rows, mode) =>
    isUnimodal || !hasFarPeak(mode, slopes, size, rows)
      ? {
          lawOn: (part, fineness) =>
            spreadBy(part, program, size, modeCentering(part, slopes, size, rows), rows, fineness),
        }
      : undefined;
}

/** For the levels of one index that are normal given the rest, or that have one parameter with a smooth density. */
const spreadOfIndexed = cached((structure: Structure, place: number): LevelSpread | undefined => {
  const { likelihood, levels } = levelsOf(structure);
  const { latents = [], areNormal, constraints = [] } = levels ?? {};
  const own = latents.find(({ name }) => name === structure.indexed[place].name);
  if (!own || constraints.length > 0 || latents.some(({ index }) => index !== own.index)) return undefined;
  const once = sum(latents.map(({ leaf, prior }) => prior.logDensity(leaf)));
  const logDensity = { perRow: likelihood.logDensity(structure.observed), once };
  if (areNormal) return normalLevel(structure.parameters.length, latents, logDensity, own.value);
  return latents.length === 1 ? smoothLevel(structure, own, logDensity, own.value) : undefined;
});

export function spreadOfLevel(
  { structure, data, evidence, tolerance }: Fit,
  { place, code }: Level,
): Spread | undefined {
  const [solution] = evidence.solutions;
  if (!areNormalIn(solution.problem, () => true)) return undefined;
  const column = structure.indexed[place].index.value;
  const mode = { solution, weights: Float64Array.of(1), coordinates: solution.globalMode.point, spacing: 1 };
  const spread = spreadOfIndexed(structure, place)?.(rowsOfLevel(data, column, code), mode);
  // A finer spread is for quantiles, to which the lightest nodes mean nothing.
  return (
    spread && {
      ...spread,
      lawOn: (part, fineness) => spread.lawOn(fineness > 1 ? withoutLightest(part, tolerance) : part, fineness),
    }
  );
}
