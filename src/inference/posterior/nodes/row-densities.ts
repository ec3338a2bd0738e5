// The density p of a row at the posterior's nodes, given all that it is not independent of. Without levels that is θ. With
// them it is θ and the other rows of its level, so p is the ratio of the level's integrals with and without the row.
import { cached } from "../../../cached.js";
import { exp as expOf } from "../../../kernel/math.js";
import { joined, type Points } from "../../../kernel/memory.js";
import { evaluate } from "../../../kernel/programs.js";
import { exp, sub } from "../../../model/graph/algebra.js";
import { column, coordinate, input, make, type Node, node, Op } from "../../../model/graph/node.js";
import { rangeOf } from "../../../model/graph/range.js";
import { substitution } from "../../../model/graph/substitute.js";
import { compile } from "../../../model/program/compile.js";
import type { Structure } from "../../../model/structure.js";
import { parametersAt } from "../../coordinates.js";
import { rowsAt } from "../../subsample.js";
import type { Fit } from "../fit.js";
import type { Part } from "./node-set.js";
import { outputOf, parametersOn } from "./spread.js";

/** For each of some rows, one behind the other: log p at the mode, and Σ weight·p(mode)/p(node) over a part. */
export type RowDensities = (part: Part, rows: readonly number[]) => Float64Array;

/** Its θ are rows of data, its rows are nodes, and its inputs are the mode. */
const programFor = cached(({ likelihood, observed, parameters, leaves }: Structure) => {
  const cells = leaves.map((leaf) => [leaf, coordinate(leaf.value, rangeOf(leaf))] as const);
  const at = (holder: typeof input): Node =>
    substitution(new Map([...cells, ...parameters.map(({ leaf }, k) => [leaf, holder(k, rangeOf(leaf))] as const)]))(
      likelihood.logDensity(observed),
    );
  return compile([at(input), make(Op.Total, [exp(sub(at(input), at(column))), node(1)])], { batched: true });
});

export function densitiesGivenTheta({ structure, evidence }: Fit, { columns }: Points): RowDensities {
  const [solution] = evidence.solutions;
  const inputs = parametersAt(solution, solution.globalMode.point);
  return (part, rows) => {
    const { weights } = part;
    const nodes = structure.parameters.map((_, k) => outputOf(parametersOn(part), weights.length, k));
    const thetas = rows.flatMap((row) => columns.map((cells) => cells[row]));
    const points = { count: weights.length, columns: nodes, weights };
    return evaluate(programFor(structure), { inputs, points, thetas, count: rows.length });
  };
}

/** The share of the tolerance that the errors of a level's integrals may take. Past it, a row's sum is NaN. */
const LEVEL_SHARE = 0.1;

/** `totals` says how often each row counts, and `index` is the column of the levels. */
export function densitiesGivenLevel(fit: Fit, data: Points, totals: Float64Array, index: number): RowDensities {
  const [{ problem, target, inputs, globalMode }] = fit.evidence.solutions;
  const codes = data.columns[index];
  const given = Array.from(inputs).slice(0, problem.firstStatistic);
  const rowsByLevel: number[][] = [];
  for (const [row, code] of codes.entries()) {
    rowsByLevel[code] ??= [];
    if (totals[row] > 0) rowsByLevel[code].push(row);
  }
  const width = target.value.outputs.length;

  /** The joint density of each θ and a level's rows, but for one observation: the log of its θ-free factor, and the rest. */
  function jointOf(code: number, thetas: Float64Array, without?: number): [number, Float64Array] {
    const countOf = (row: number): number => totals[row] - Number(row === without);
    const rows = rowsByLevel[code].filter((row) => countOf(row) > 0);
    const { count, columns } = rowsAt(data, rows);
    const weights = rows.every((row) => countOf(row) === 1) ? undefined : Float64Array.from(rows, countOf);
    const points = { count, columns: columns.with(index, new Float64Array(count)), weights };
    const own = given.with(0, weights?.reduce((a, b) => a + b) ?? count);
    const statistics = evaluate(problem.statistics, { inputs: own, points });
    const run = { inputs: [...own, ...statistics], points, thetas, count: thetas.length / target.dimension };
    return [statistics[0], evaluate(target.value, run)];
  }

  return ({ coordinates, weights }, rows) => {
    const thetas = joined([coordinates, globalMode.point]);
    const found = new Float64Array(2 * rows.length);
    let level: { code: number; joint: ReturnType<typeof jointOf> } | undefined;
    for (const i of [...rows.keys()].sort((j, k) => codes[rows[j]] - codes[rows[k]])) {
      const code = codes[rows[i]];
      if (level?.code !== code) level = { code, joint: jointOf(code, thetas) };
      const [[offset, whole], [restOffset, rest]] = [level.joint, jointOf(code, thetas, rows[i])];
      const atMode = whole[width * weights.length] - rest[width * weights.length];
      let [sum, error] = [0, 0];
      for (let k = 0, at = 0; k < weights.length; k++, at += width) {
        const term = weights[k] && weights[k] * expOf(atMode - (whole[at] - rest[at]));
        sum += term;
        if (width > 1 && term) error += Math.abs(term) * (whole[at + 1] + rest[at + 1]);
      }
      found.set([offset - restOffset + atMode, error <= LEVEL_SHARE * fit.tolerance ? sum : NaN], 2 * i);
    }
    return found;
  };
}
