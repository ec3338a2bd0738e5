// Rows that repeat, as counts do, and the rows of a regression on factors. They are merged into one with a weight.
import type { Points } from "../kernel/memory.js";
import { distinctRowsOf } from "../kernel/summary.js";
import type { Definition } from "../model/structure.js";
import { rowsAt } from "./subsample.js";
import { stratifiedRows, withoutTies } from "./summary/sketch.js";

/** With fewer rows, looking for ties saves less than it costs. */
const ROWS_TO_MERGE = { discrete: 48, continuous: 256 };
/** Weighted rows are slower to sum, so merging must leave no more than this share. */
const LARGEST_SHARE = 1 / 4;
/** The kernel holds two copies of the cells. */
const MOST_CELLS = 2e7;

function withoutRepeatedRows(rows: Points): Points {
  if (rows.count < ROWS_TO_MERGE.continuous || rows.count * rows.columns.length > MOST_CELLS) return rows;
  // Where merging pays, a pilot of 4√n rows has 32 tied pairs or more on average.
  const pilot = rowsAt(rows, stratifiedRows(rows.count, Math.ceil(4 * Math.sqrt(rows.count))));
  if (pilot.count - distinctRowsOf(pilot).values.length < 12) return rows;
  const { values: firsts, weights } = distinctRowsOf(rows);
  return firsts.length <= LARGEST_SHARE * rows.count ? { ...rowsAt(rows, firsts), weights } : rows;
}

export function merged({ sources }: Definition, rows: Points): Points {
  if (rows.columns.length > 1) return withoutRepeatedRows(rows);
  const discrete = sources[0].support?.discrete === true;
  return rows.count >= ROWS_TO_MERGE[discrete ? "discrete" : "continuous"] ? withoutTies(rows, discrete) : rows;
}
