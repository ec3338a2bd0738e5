// Draws rows, parents first.
import type { ProgramRecord, RowsRecord } from "../../kernel/jobs.js";
import { joined } from "../../kernel/memory.js";
import { emit } from "../../kernel/programs.js";
import { min } from "../../model/graph/algebra.js";
import { coordinate, hasRow, hasTheta, type Node, node } from "../../model/graph/node.js";
import { slopesIn } from "../../model/graph/solve.js";
import { perPointDraws, substitution } from "../../model/graph/substitute.js";
import { compile } from "../../model/program/compile.js";
import type { Observed } from "../../model/structure.js";
import type { Process } from "./process.js";
import { cumulativeOf, type RowLaw } from "./row-law.js";

export interface RowDraws {
  /** Emits all the columns of a row. */
  readonly program: ProgramRecord;
  readonly rows: RowsRecord;
}

/** A row from the one before: its lags are copied, and its variables are drawn. */
function nextRow({ leaves, variables, lags }: Process, before: readonly Node[]): Node[] {
  const values = new Map(lags.map(({ leaf, from }) => [leaf, before[from.value]]));
  for (const { leaf, law } of variables) values.set(leaf, substitution(values)(law.draw()));
  return leaves.map((leaf) => values.get(leaf) ?? leaf);
}

function linkOf(process: Process): Pick<RowsRecord, "transition" | "recursion"> {
  const { leaves } = process;
  const before = leaves.map((_, k) => coordinate(k));
  const next = nextRow(process, before);
  const slopes = next.flatMap((value) => before.map((each) => slopesIn(each)(value)));
  if (slopes.every((slope) => slope && !hasRow(slope) && !hasTheta(slope))) {
    const emits = next.map(substitution(new Map(before.map((each) => [each, node(0)]))));
    return { recursion: { innovations: compile([], { emits }), matrix: compile(slopes as Node[]) } };
  }
  const own = substitution(new Map(leaves.map((leaf, k) => [leaf, coordinate(leaves.length + k, leaf.range)])));
  return { transition: compile(next.map(own).map(perPointDraws())) };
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
      ...(process.lags.length > 0 && linkOf(process)),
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
