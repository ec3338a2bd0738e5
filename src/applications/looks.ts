// Looks at data while it arrives: after which rows, and what has been seen by then.

import { AsymbayesError } from "../errors.js";
import type { Column, Data } from "../inference/data.js";
import { Rows } from "../inference/rows.js";
import type { Points } from "../kernel/memory.js";
import { LIMITS } from "../limits.js";
import type { Model } from "../model/model.js";
import { badOption, listOf, wholeNumber } from "../options.js";

/** `true` for each of the first 100 rows and then rows 5% apart, `"all"` for every row, or rising row numbers. */
export type PathOption = boolean | "all" | ArrayLike<number>;

/** Checked rows in their order, with the counts as given: zeros keep their place. */
export interface Sequence {
  readonly points: Points & Partial<Pick<Rows, "levels" | "skipped">>;
  readonly counts?: Column;
}

export interface Prefix {
  readonly data: Data;
  readonly counts?: Column;
}

/** Up to this many distinct values, a look costs their number and not that of the rows. */
const FEW_VALUES = 4096;

function spacedRows(count: number): number[] {
  const rows: number[] = [];
  for (let row = 1; row < count; row = row < 100 ? row + 1 : Math.floor(1.05 * row)) rows.push(row);
  return count > 0 ? [...rows, count] : [];
}

/** The number of rows that each look has seen. */
export function readLooks(option: unknown, { points: { count }, counts }: Sequence): Float64Array {
  if (option === true || option === "all") {
    if (!counts) {
      return option === true ? Float64Array.from(spacedRows(count)) : new Float64Array(count).map((_, row) => row + 1);
    }
    const cause = "Rows with counts are not in the order of arrival, so a path needs the rows at which each batch ends";
    throw new AsymbayesError("OPTION", `${cause}. Give them as path, such as [2, 4, 6].`);
  }
  if (typeof option !== "object") throw badOption("path", 'true, "all" or an array of row numbers', option);
  const rows = listOf(wholeNumber(1, Infinity))(option, "path");
  const bad = rows.findIndex((row, look) => row > count || row <= rows[look - 1]);
  if (bad >= 0) throw badOption(`path[${bad}]`, `above the row before it, and at most ${count}`, rows[bad]);
  return Float64Array.from(rows);
}

/** The number of observations at each look. */
export function sizesAt({ counts }: Sequence, looks: Float64Array): Float64Array {
  if (!counts) return looks;
  let [row, n] = [0, 0];
  return looks.map((end) => {
    while (row < end) n += counts[row++];
    return n;
  });
}

/** The number of distinct values in a single column, if they are few. */
function fewValues({ columns }: Points): number | undefined {
  const seen = new Set<number>();
  return columns.length === 1 && columns[0].every((x) => seen.add(x).size <= FEW_VALUES) ? seen.size : undefined;
}

/** The data as it stands at each look. */
export function* prefixesOf(_model: Model, { points, counts }: Sequence, looks: Float64Array): Generator<Prefix> {
  const distinct = fewValues(points);
  const work = looks.reduce((sum, rows) => sum + Math.min(rows, distinct ?? rows), 0);
  if (looks.length > LIMITS.looks || (work > LIMITS.rowsOfLooks && work > 25 * points.count)) {
    const limit = `a path can have at most ${LIMITS.looks} looks, which see ${LIMITS.rowsOfLooks} rows between them`;
    throw new AsymbayesError("LIMIT", `Each look needs an evidence of its own here, so ${limit}. Use path: true.`);
  }
  const weights = counts && Float64Array.from(counts);
  const histogram = new Map<number, number>();
  let row = 0;
  for (const end of looks) {
    if (distinct === undefined) {
      const columns = points.columns.map((column) => column.subarray(0, end));
      yield { data: new Rows(end, columns, points.levels, points.skipped) as never, counts: weights?.subarray(0, end) };
      continue;
    }
    for (; row < end; row++) {
      const x = points.columns[0][row];
      histogram.set(x, (histogram.get(x) ?? 0) + (weights ? weights[row] : 1));
    }
    yield { data: [...histogram.keys()], counts: [...histogram.values()] };
  }
}
