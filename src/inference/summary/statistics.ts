// Sufficient statistics are summed once for some data, however often a problem is solved with other values.
import { cached } from "../../cached.js";
import type { Points } from "../../kernel/memory.js";
import { evaluate } from "../../kernel/programs.js";
import { input, nodesOf, Op, readsRows } from "../../model/graph/node.js";
import { compile } from "../../model/program/compile.js";
import type { Problem } from "../../model/target/problem.js";

/** A program for the sums and one for the statistics given those, or `undefined` if the sums need more than the data. */
const stagesOf = cached(({ statisticNodes: statistics, count, firstStatistic, needsRows }: Problem) => {
  const sums = nodesOf(statistics, readsRows).filter(readsRows);
  if (needsRows || nodesOf(sums).some((x) => x.op === Op.Input && x !== count)) return undefined;
  const inputs = new Map(sums.map((sum, index) => [sum, input(firstStatistic + index)]));
  return {
    sums: compile(sums),
    rest: compile(statistics, { given: inputs }),
    known: new WeakMap<Points, Float64Array>(),
  };
});

/** The problem's statistics, if they hold all that it needs of the rows whatever its inputs are. */
export function sufficientStatistics(
  problem: Problem,
  given: readonly number[],
  rows: Points,
): Float64Array | undefined {
  const stages = stagesOf(problem);
  if (!stages) return undefined;
  const sums = stages.known.get(rows) ?? evaluate(stages.sums, { inputs: given, points: rows });
  stages.known.set(rows, sums);
  return evaluate(stages.rest, { inputs: [...given, ...sums] });
}
