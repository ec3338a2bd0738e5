// Control variates for counts on panels, whose means are exact under the rule. Beside the score they are, at a kink, what
// the score misses over a few steps (../kinks.ts); and at an end of the support, the distance of the last observation
// from it, in which the log-ratio is linear as n grows.
import { cached } from "../../cached.js";
import type { ProgramWithInputs } from "../../kernel/jobs.js";
import { exp, log, log1p } from "../../kernel/math.js";
import { emit } from "../../kernel/programs.js";
import { add, mul, sub, sum } from "../../model/graph/algebra.js";
import { hasRow, input, make, type Node, Op } from "../../model/graph/node.js";
import { substitution } from "../../model/graph/substitute.js";
import { largest, smallest, total } from "../../model/graph/total.js";
import { compile } from "../../model/program/compile.js";
import { derivativesOf, inputsAt, type Source } from "../../truth/source.js";
import { meanOf, meanOver, type Table } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";
import { dot } from "../../truth/vectors.js";
import type { Controls, Order } from "../controls.js";
import { repaysControls, STEPS } from "../kinks.js";
import { monomialsOf } from "../monomials.js";
import type { Break } from "./breaks.js";
import { isJump, reachOf } from "./rule.js";

/**
 * A row has the sums of the score and of `count` remainders, and then the least and the greatest x. The inputs are a
 * source's, n, and the step in θ of each remainder.
 */
const programsOf = cached((source: Source, count: number) => {
  const { at, logDensity, onRows, x } = source;
  const { score } = derivativesOf(source);
  const n = input(2 * at.length);
  const remainders = Array.from({ length: count }, (_, i) => {
    const steps = at.map((_, k) => input((2 + i) * at.length + 1 + k));
    const moved = substitution(new Map(at.map((leaf, k) => [leaf, add(leaf, steps[k])])))(logDensity);
    return onRows(sub(sub(moved, logDensity), sum(steps.map((step, k) => mul(step, score[k])))));
  });
  // Term by term, as the parts of a remainder's sum would cancel.
  const sums = [...score.map(onRows), ...remainders].map((f) => (hasRow(f) ? make(Op.Total, [f, n]) : total(f, n)));
  const extremes = [smallest(onRows(x)), largest(onRows(x))] as Node[];
  return { row: compile([...sums, ...extremes]), remainders: compile([], { emits: remainders }) };
});

/** Whether a score varies, and its sum over n observations is no matter of a few rare ones. */
function isUsable(table: Table, entries: Float64Array, n: number): boolean {
  const mean = meanOf(table, entries);
  const squares = entries.map((entry) => (entry - mean) * (entry - mean));
  const variance = meanOf(table, squares);
  return (
    variance > 1e-16 * mean * mean && meanOver(table, (j) => squares[j] * squares[j]) < 0.25 * n * variance * variance
  );
}

/** The nodes that may be a sample's last toward one end, from the outside in, each with the probability beyond it. */
function lastNodes({ columns: [x], weights }: Table, side: number, n: number): { x: number; beyond: number }[] {
  const nodes = [];
  for (let i = 0, beyond = 0; i <= x.length; i++) {
    const j = side > 0 ? x.length - 1 - i : i;
    nodes.push({ x: x[j], beyond });
    if (n * beyond > 40) break;
    beyond += weights[j];
  }
  return nodes;
}

/** Functions of the least and the greatest x, less their means. */
function controlsAtEnds(ends: readonly Break[], table: Table, n: number): (least: number, most: number) => number[] {
  const valuesAt = (least: number, most: number): number[] => {
    // Without a cap, the rarest samples would carry the means.
    const gaps = ends.map((each) =>
      Math.min(each.end > 0 ? each.position - most : least - each.position, reachOf(each)),
    );
    const scaled = gaps.flatMap((gap, k) => [
      gap / ends[k].jumpScale,
      (gap * gap) / (ends[k].jumpScale * ends[k].jumpScale),
    ]);
    if (ends.length < 2) return scaled;
    // Where one parameter moves both ends, this is the length of the range that the sample leaves it.
    const room = gaps.reduce((length, gap, k) => length + gap / Math.sqrt(dot(ends[k].gradient, ends[k].gradient)), 0);
    return [...scaled, log(room), Math.sqrt(room)];
  };
  const [lows, highs] = [-1, 1].map((side) =>
    ends.some(({ end }) => end === side) ? lastNodes(table, side, n) : [0, 1].map((beyond) => ({ x: NaN, beyond })),
  );
  // The probability that no observation lies beyond either of two nodes.
  const within = lows.map((low) => highs.map((high) => exp(n * log1p(-Math.min(1, low.beyond + high.beyond)))));
  const means = valuesAt(0, 0).fill(0);
  for (let i = 0; i + 1 < lows.length; i++) {
    for (let j = 0; j + 1 < highs.length; j++) {
      const probability = within[i][j] - within[i + 1][j] - within[i][j + 1] + within[i + 1][j + 1];
      if (probability > 0)
        for (const [k, value] of valuesAt(lows[i].x, highs[j].x).entries()) means[k] += probability * value;
    }
  }
  return (least, most) => valuesAt(least, most).map((value, k) => value - means[k]);
}

/** The sums to take of each sample, and the controls that they give. `standardError` is that of a run that is open-ended. */
export function panelControlsOf(
  truth: Truth,
  breaks: readonly Break[],
  table: Table,
  { n, order, standardError }: { n: number; order: Order; standardError?: number },
): { observables: ProgramWithInputs; controls?: Controls } {
  const { source, values, theta } = truth;
  const d = theta.length;
  const kinks = breaks.filter((each) => !isJump(each) && each.end === 0);
  const isLong = order === 2 && standardError !== undefined && repaysControls(d, n, standardError) && kinks.length <= 2;
  const steps = isLong ? kinks.flatMap(({ step }) => STEPS.map((sds) => step.map((entry) => sds * entry))) : [];
  const programs = programsOf(source, steps.length);
  const inputs = [...inputsAt(values, theta), n, ...steps.flat()];
  const observables = { program: programs.row, inputs };
  if (order === 0) return { observables };

  const points = { count: table.weights.length, columns: table.columns };
  const remainders = steps.length > 0 ? emit(programs.remainders, steps.length, { inputs, points }) : [];
  const usable = [...theta.keys()].filter((k) => isUsable(table, table.score[k], n));
  const columns = { ...table, score: usable.map((k) => table.score[k]), hessian: remainders };
  const ofSums = monomialsOf(columns, n, (scores, others) => scores <= (others === 0 && d <= 3 ? 3 : 2) && others <= 1);
  const places = [...usable, ...steps.map((_, i) => d + i)];
  const [x] = table.columns;
  const ends = breaks.filter(
    (each) => isJump(each) && each.end * (each.position - x[each.end > 0 ? x.length - 1 : 0]) > 0,
  );
  const ofEnds = controlsAtEnds(ends, table, n);
  const last = d + steps.length;
  return {
    observables,
    controls: (row) => [...ofEnds(row[last], row[last + 1]), ...ofSums(places.map((k) => row[k]))],
  };
}
