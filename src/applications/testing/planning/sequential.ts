// The chances at each look, for a sufficient sum and a design that fixes the law of the data. A count walks on the whole
// numbers. Any other sum is put on a lattice, and one of twice the step shows the error.
import { Edge } from "../../../../assembly/trial/edge.js";
import { emit, evaluate, walk } from "../../../kernel/programs.js";
import type { Law } from "../../../model/distributions/law.js";
import { exp } from "../../../model/graph/algebra.js";
import { column } from "../../../model/graph/node.js";
import { compile } from "../../../model/program/compile.js";
import { EDGE_ERROR } from "./edges.js";
import { sumUnder } from "./statistic.js";
import { type Chances, exactly, type Looks, type Study } from "./study.js";
import type { Sum } from "./sums.js";

/** Multiplications that a walk may take: about a second. */
const BUDGET = 2e9;
/** The most and the fewest cells in a standard deviation of one term. */
const [FINEST, COARSEST] = [24, 6];
/** A term's law is cut where this little lies beyond. */
const NEGLIGIBLE = 1e-13;

/** One term on a lattice: the probability of each cell, where cell j stands for `origin` + j·`spacing`. */
interface Steps {
  readonly probabilities: Float64Array;
  readonly origin: number;
  readonly spacing: number;
}

function stepsOf({ law }: Sum, mean: number, sd: number, spacing: number): Steps | undefined {
  const { discrete, lower } = law.support;
  const inputs = [0, 1];
  const [most] = evaluate(compile([law.support.upper]), { inputs });
  const start = Math.max(lower.value, discrete ? Math.floor(mean - 9 * sd - 9) : mean - 8 * sd);
  const count = Math.ceil((Math.min(most, mean + 45 * sd + (discrete ? 45 : 0)) - start) / spacing) + 1;
  if (!(count < 1e5)) return undefined;
  const tops = Float64Array.from({ length: count }, (_, j) => start + (j + Number(!discrete)) * spacing);
  const [, logAbove] = (law as Required<Law>).logTails(column(0));
  const program = compile([], { emits: [exp(logAbove)] });
  const beyond = emit(program, 1, { inputs, points: { count, columns: [tops] } })[0].map((p, j) =>
    tops[j] < most ? p : 0,
  );
  const probabilities = beyond
    .map((p, j) => (j > 0 ? beyond[j - 1] : 1) - p)
    .subarray(0, beyond.findIndex((p) => p < NEGLIGIBLE) + 1);
  if (probabilities.length === 0) return undefined;
  if (discrete) return { probabilities, origin: start, spacing };
  // The cells are placed so that the term keeps its mean and its variance.
  const center = probabilities.reduce((sum, p, j) => sum + p * j, 0);
  const width = sd / Math.sqrt(probabilities.reduce((sum, p, j) => sum + p * (j - center) * (j - center), 0));
  return { probabilities, origin: mean - center * width, spacing: width };
}

function stopsOf({ probabilities, origin, spacing }: Steps, from: number, edges: Float64Array): Float64Array[] {
  const inCells = edges.map((edge, k) => (edge - (from + Math.floor(k / Edge.Count)) * origin) / spacing);
  const stops = walk({ from, steps: probabilities, edges: inCells });
  return [0, 1].map((kind) => stops.filter((_, k) => k % 2 === kind));
}

/** The largest difference between the running totals of two lists. */
function distanceOf(a: Float64Array, b: Float64Array): number {
  let [total, most] = [0, 0];
  for (const [k, value] of a.entries()) {
    total += value - b[k];
    most = Math.max(most, Math.abs(total));
  }
  return most;
}

/** `undefined` where the walk would take too long. */
export function chancesOfWalk(
  { composite, design }: Study,
  { from, n }: Looks,
  edges: Float64Array,
): Chances | undefined {
  const sum = sumUnder(composite.model, design) as Sum;
  const [mean, variance] = evaluate(compile([sum.mean, sum.variance]), { inputs: [0, 1] });
  const sd = Math.sqrt(variance);
  const workOf = ({ probabilities, spacing }: Steps): number =>
    n * (probabilities.length + 8) * (10 * Math.sqrt(n) * (sd / spacing) + probabilities.length);
  if (sum.law.support.discrete) {
    const steps = stepsOf(sum, mean, sd, 1);
    if (!steps || workOf(steps) > BUDGET) return undefined;
    const [forModel, forNull] = stopsOf(steps, from, edges);
    return exactly(forModel, forNull, 10 * n * NEGLIGIBLE);
  }
  const finest = stepsOf(sum, mean, sd, sd / FINEST);
  const cells = finest ? FINEST * Math.min(1, Math.sqrt(BUDGET / workOf(finest))) : 0;
  if (cells < COARSEST) return undefined;
  const [fine, coarse] = [1, 2].map((times) =>
    stopsOf(stepsOf(sum, mean, sd, (times * sd) / cells) as Steps, from, edges),
  );
  return exactly(fine[0], fine[1], distanceOf(fine[0], coarse[0]) + distanceOf(fine[1], coarse[1]) + 2 * EDGE_ERROR);
}
