// The values of x at which the log-density has a kink or a jump that moves with θ, and how far the posterior lets each
// move. A kink is known to within 1/√n. A jump from a density of f to one of g is known to within 1/n(√f − √g)², where
// the Hellinger distance between the samples' laws is about 1 (Ibragimov and Has'minskii 1981, chapter V).
import type { Matrix } from "ml-matrix";
import { cached } from "../../cached.js";
import { exp } from "../../kernel/math.js";
import { emit, evaluate } from "../../kernel/programs.js";
import { logDensityAnywhere } from "../../model/distributions/law.js";
import { differentiator } from "../../model/graph/derivative.js";
import { column, dependenceOn, dependenceOnAny, memoised, type Node, Op } from "../../model/graph/node.js";
import { solver } from "../../model/graph/solve.js";
import { compile } from "../../model/program/compile.js";
import { switchOf } from "../../model/target/features.js";
import { symmetric, whiten } from "../../truth/information.js";
import { inputsAt, type Source } from "../../truth/source.js";
import { meanOver } from "../../truth/table.js";
import { informationOf, type Truth } from "../../truth/truth.js";
import { dot, inverseOf, times } from "../../truth/vectors.js";
import { ruleBetween, stretchesOf, tableOf } from "./stretches.js";

export interface Break {
  /** Its x at θ₀, and the derivatives of that by θ. */
  readonly position: number;
  readonly gradient: readonly number[];
  /** The distance by which its jump alone places it. Infinite where there is no jump to speak of. */
  readonly jumpScale: number;
  /** 1 or −1 where the density is 0 above it or below it, and else 0. */
  readonly end: number;
  /** The posterior standard deviation of its position, and the step in θ that moves it by as much. */
  readonly sd: number;
  readonly step: readonly number[];
  /** The standard deviation of its position over posteriors and samples together. */
  readonly spread: number;
}

export interface Breaks {
  readonly breaks: readonly Break[];
  /** Whitens the information of one observation, in which a jump counts by what it tells at this n. */
  readonly whitening: Matrix;
}

/** The expressions of which one is 0 wherever a test changes its sign. */
const zerosOf = (test: Node): Node[] =>
  test.op === Op.Max || test.op === Op.Min ? test.args.flatMap(zerosOf) : [test];

/** Those of each kink and step of an expression. A kink within a test is none of its own. */
function testsIn(expression: Node): Node[] {
  const found: Node[] = [];
  memoised<boolean>((x, visit) => {
    const test = switchOf(x);
    if (test) found.push(...zerosOf(test));
    return x.args.slice(x.op === Op.Select ? 1 : 0).every(visit);
  })(expression);
  return found;
}

/** For each break, it gives its position and its gradient. There is none where a break cannot be solved for. */
const locator = cached(({ x, at, logDensityAnywhere }: Source) => {
  const [hasX, hasTheta] = [dependenceOn(x), dependenceOnAny(at)];
  const tests = [...new Set(testsIn(logDensityAnywhere))];
  const roots = tests.filter((test) => hasX(test) && hasTheta(test)).map((test) => solver(x)(test));
  if (roots.includes(undefined)) return undefined;
  const moving = [...new Set(roots.flatMap((each) => each ?? []))].filter(hasTheta);
  return compile(moving.flatMap((root) => [root, ...at.map((leaf) => differentiator(leaf)(root))]));
});

/** The breaks that move at any θ, each once. */
export function breaksAt(source: Source, theta: readonly number[]): Pick<Break, "position" | "gradient">[] | undefined {
  const program = locator(source);
  if (!program) return undefined;
  const [outputs, width] = [evaluate(program, { inputs: inputsAt([], theta) }), 1 + theta.length];
  const rows = Array.from({ length: outputs.length / width }, (_, k) => outputs.subarray(k * width, (k + 1) * width));
  return [...new Map(rows.map((row) => [`${row}`, row])).values()]
    .filter((row) => row.every(Number.isFinite) && row.subarray(1).some(Boolean))
    .map(([position, ...gradient]) => ({ position, gradient }));
}

const densityProgram = cached(({ fitted }: Source) => compile([], { emits: [logDensityAnywhere(fitted, column(0))] }));

/** The ratio of one distance to the last, as the density is followed outward from a break. */
const GROWTH = 1.25;

/**
 * The scale of a jump, and the distance within which one observation is expected. The scale is NaN at a pole of the
 * density, where ties between observations would make the evidence infinite.
 */
function jumpAt({ source, values, theta }: Truth, position: number, n: number) {
  const distances = [Math.max(1e-100, 4 * Number.EPSILON * Math.abs(position))];
  while (distances[distances.length - 1] < 1e100) distances.push(GROWTH * distances[distances.length - 1]);
  const [below, above] = [-1, 1].map((side) => {
    const points = {
      count: distances.length,
      columns: [Float64Array.from(distances, (each) => position + side * each)],
    };
    return emit(densityProgram(source), 1, { inputs: inputsAt(values, theta), points })[0].map(
      (each) => exp(each) || 0,
    );
  });
  const highest = (k: number): number => Math.max(below[k], above[k]);
  const first = distances.findIndex((distance, k) => n * distance * highest(k) >= 1);
  const gap = (k: number): number => Math.sqrt(below[k]) - Math.sqrt(above[k]);
  // A step in the formula may be only a kink in the density.
  const inner = Math.max(0, first - 60);
  const isContinuous = Math.abs(below[inner] - above[inner]) < 1e-6 * highest(inner);
  const scale = isContinuous
    ? Infinity
    : (distances.find((distance, k) => n * distance * gap(k) * gap(k) >= 1) ?? Infinity);
  const isPole = first > 0 && highest(Math.max(0, first - 30)) > 2 * highest(first);
  const end = first < 0 ? 0 : Number(above[first] === 0) - Number(below[first] === 0);
  return { jumpScale: isPole ? NaN : scale, end, spacing: distances[first] ?? 0 };
}

/** The mean square of the score, apart from the last observation before each jump, where it may have no bound. */
function informationBeside(truth: Truth, jumps: readonly { position: number; spacing: number }[]): Matrix {
  const cuts = jumps.flatMap(({ position, spacing }) => [position - spacing, position + spacing]);
  const rules = stretchesOf(truth, cuts)
    .filter(([lower, upper]) => jumps.every(({ position }) => position < lower || position > upper))
    .map(([lower, upper]) => ruleBetween(truth, lower, upper, true));
  const table = tableOf(truth, rules);
  return symmetric(truth.theta.length, (i, k) => meanOver(table, (j) => table.score[i][j] * table.score[k][j]));
}

/** The breaks for samples of size n, or why they cannot be given their scales. */
export function breaksOf(truth: Truth, n: number): Breaks | string {
  const { source, theta, minima } = truth;
  const found = breaksAt(source, theta);
  if (!found) return "a kink or a jump of the log-density cannot be solved for x";
  const nudged = theta.flatMap((value, k) =>
    [-1, 1].map((side) => theta.with(k, value + side * 1e-9 * (1e-3 + Math.abs(value)))),
  );
  if (nudged.some((each) => (breaksAt(source, each)?.length ?? 0) > found.length))
    return "a break stands still at θ₀ alone";
  if (source.jumps && minima) return "the density jumps, and the truth is not given as parameter values";
  const smooth = { jumpScale: Infinity, end: 0, spacing: 0 };
  const all = found.map((each) => ({ ...each, ...(source.jumps ? jumpAt(truth, each.position, n) : smooth) }));
  if (all.some(({ jumpScale }) => Number.isNaN(jumpScale))) return "the density has a pole that moves with θ";

  const beside = source.jumps ? informationBeside(truth, all) : undefined;
  const { I, J } = beside ? { I: beside, J: beside } : (informationOf(truth) ?? {});
  if (!I || !J?.to1DArray().every(Number.isFinite)) return "the score has no finite variance";
  const ofJumps = (i: number, k: number): number =>
    all.reduce((sum, { gradient, jumpScale }) => sum + (gradient[i] * gradient[k]) / (n * jumpScale * jumpScale), 0);
  const whitened = whiten(symmetric(theta.length, (i, k) => J.get(i, k) + ofJumps(i, k)));
  if ("flat" in whitened) return "the data does not determine every parameter";
  const inverse = inverseOf(whitened.matrix);
  const breaks = all.map(({ spacing, ...each }): Break => {
    const direction = times(inverse, each.gradient);
    const sd = Math.sqrt(dot(direction, each.gradient) / n);
    const ofMode = minima ? dot(direction, times(I.to2DArray(), direction)) / n : sd * sd;
    return { ...each, sd, step: direction.map((entry) => entry / (n * sd)), spread: Math.sqrt(sd * sd + ofMode) };
  });
  return { breaks, whitening: whitened.matrix };
}
