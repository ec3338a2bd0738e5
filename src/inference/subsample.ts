// A small share of the rows. With much data it has the same modes as the whole, and they are far cheaper to find.
import type { Points } from "../kernel/memory.js";
import type { Problem } from "../model/target/problem.js";
import { stratifiedRows } from "./summary/sketch.js";

/** A subsample is between a 32nd and half of the rows, and has enough of them, or of levels, for each coordinate. */
const LEAST_SHARE = 1 / 32;
const LARGEST_SHARE = 1 / 2;
const UNITS_PER_COORDINATE = 40;
const LEAST_ROWS = 256;

export function rowsAt({ columns }: Points, rows: ArrayLike<number>): Points {
  const picked = columns.map((column) => {
    const values = new Float64Array(rows.length);
    for (let k = 0; k < rows.length; k++) values[k] = column[rows[k]];
    return values;
  });
  return { count: rows.length, columns: picked };
}

/**
 * How many of `count` rows or levels to take. It is 0 where values are cheap, or where a parameter's whole range must be
 * searched on all of them.
 */
export function subsampleSizeOf({ joint: { levels }, target, needsRows, isPointwise }: Problem, count: number): number {
  const byLevels = levels && !levels.areNormal;
  if (!needsRows || target.discrete > 0 || target.axes.length > 0 || !(byLevels || isPointwise)) return 0;
  const size = Math.ceil(
    Math.max(UNITS_PER_COORDINATE * target.dimension, byLevels ? 0 : LEAST_ROWS, LEAST_SHARE * count),
  );
  return size <= LARGEST_SHARE * count ? size : 0;
}

function pick(problem: Problem, count: number): number[] | undefined {
  const size = subsampleSizeOf(problem, count);
  return size > 0 ? stratifiedRows(count, size) : undefined;
}

/** All rows of some levels, which are numbered anew. */
function someLevels(problem: Problem, points: Points, column: number): Points | undefined {
  const codes = points.columns[column];
  const levels = pick(problem, 1 + codes.reduce((most, code) => Math.max(most, code), 0));
  if (!levels) return undefined;
  const newCodes = new Map(levels.map((code, k) => [code, k]));
  const rows = [...codes.keys()].filter((row) => newCodes.has(codes[row]));
  const { count, columns } = rowsAt(points, rows);
  return {
    count,
    columns: columns.with(
      column,
      columns[column].map((code) => newCodes.get(code) as number),
    ),
  };
}

export function subsampleOf(problem: Problem, points: Points): Points | undefined {
  const { levels } = problem.joint;
  if (points.weights) return undefined;
  if (levels && !levels.areNormal) return someLevels(problem, points, levels.latents[0].index.value);
  const rows = pick(problem, points.count);
  return rows && rowsAt(points, rows);
}
