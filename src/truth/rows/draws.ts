// Draws rows, parents first.
import type { ProgramRecord, RowsRecord } from "../../kernel/jobs.js";
import { joined } from "../../kernel/memory.js";
import { emit } from "../../kernel/programs.js";
import { min } from "../../model/graph/algebra.js";
import { coordinate, type Node, node } from "../../model/graph/node.js";
import { drawnPerPoint, substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import type { Observed } from "../../model/structure.js";
import type { Process } from "./process.js";
import { cumulativeOf, type RowLaw } from "./row-law.js";

export interface RowDraws {
  /** Emits all the columns of a row. */
  readonly program: ProgramRecord;
  readonly rows: RowsRecord;
}

/** Each row's lags are copied from the row before, and its variables are drawn again. */
function transitionOf({ leaves, variables, lags }: Process): ProgramRecord {
  const own = leaves.map((leaf, k) => coordinate(leaves.length + k, leaf.range));
  const onCoordinates = substitution(new Map(leaves.map((leaf, k) => [leaf, own[k]])));
  const values = new Map(lags.map(({ leaf, from }) => [own[leaf.value], coordinate(from.value)]));
  for (const { leaf, law } of variables)
    values.set(own[leaf.value], substitution(values)(drawnPerPoint(onCoordinates(law.draw()))));
  return compile(own.map((each) => values.get(each) ?? each));
}

/** Rows from `first`. With the lags of a `process`, only the first row is, and the others follow it. */
export function drawsOf(first: RowLaw, process: Process): RowDraws {
  const values = new Map<Node, Node>();
  for (const { leaf, law } of first.variables) values.set(leaf, substitution(values)(law.draw()));
  const listed = first.listed.map(({ leaves, columns, weights }) => ({
    places: leaves.map(({ value }) => value),
    cumulative: cumulativeOf(weights),
    columns: joined(columns),
  }));
  return {
    program: compile([], { emits: first.leaves.map((leaf) => values.get(leaf) ?? leaf) }),
    rows: {
      columns: first.leaves.length,
      listed,
      transition: process.lags.length > 0 ? transitionOf(process) : undefined,
    },
  };
}

/** Whether the arguments of the variables' laws are within their ranges in all rows. */
export function areInRange(
  variables: readonly Observed[],
  inputs: readonly number[],
  columns: readonly Float64Array[],
): boolean {
  const requirements = variables.flatMap(({ law }) => law.requirements);
  if (requirements.length === 0) return true;
  const program = compile([], { emits: [requirements.reduce(min, node(0))] });
  return emit(program, 1, { inputs, points: { count: columns[0].length, columns } })[0].every((margin) => margin >= 0);
}
