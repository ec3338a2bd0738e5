// Finds the header among a file's first rows.
import { isName, isNumber, isPlaceholder } from "./cells.js";
import { filledIndices, fold, hasNames, hasNumber, laterHalf, numericIndices } from "./head.js";
import type { TableOptions } from "./options.js";
import { isBlank, type Row } from "./rows.js";

/** Each is tried on all the rows below it. */
const MOST_CANDIDATES = 20;

/** The last row of names above the first row of numbers, or the one that `skip` rows part from those numbers. */
function headerAboveNumbers(rows: readonly Row[], skip: number): Row | undefined {
  const numeric = numericIndices(laterHalf(rows.filter(hasNumber)));
  const cellsOf = (row: Row): string[] => numeric.map((index) => row.cells[index]);
  if (numeric.length === 0) return rows.find((row) => row.cells.some(isName));
  const firstNumbers = rows.findIndex((row) => cellsOf(row).some(isNumber) && !cellsOf(row).some(isName));
  const above = rows.slice(0, Math.max(firstNumbers, 1));
  const isHeader = (row: Row): boolean => cellsOf(row).some(isName) && !cellsOf(row).some(isNumber);
  const [upper, ...skipped] = above.slice(-1 - skip);
  const last = above.findLast(isHeader);
  const adjoins = skipped.length === skip && !skipped.some((row) => row.afterBlank);
  return last && adjoins && isHeader(upper) && filledIndices([upper]).length >= filledIndices([last]).length
    ? upper
    : last;
}

/** Whether the rows have a value under one of the header's wanted names, or a cell to its right where rows have names. */
function hasValues(header: Row, rows: readonly Row[], names: readonly string[]): boolean {
  const wanted = new Set(names.map(fold));
  const indices = header.cells.flatMap((cell, index) => (wanted.has(fold(cell)) ? [index] : []));
  const isValue = (cell = ""): boolean => isNumber(cell) || (!isBlank(cell) && isPlaceholder(cell));
  return rows.some(({ cells }) =>
    indices.some((index) => isValue(cells[index]) || (cells.length > header.cells.length && isValue(cells[index + 1]))),
  );
}

/** The rows that may be the header, best first. `undefined` stands for a table without one. */
export function headerCandidates(
  rows: readonly Row[],
  { header, columns, skip = 0 }: TableOptions,
): (Row | undefined)[] {
  if (header !== undefined) return [rows.find((row) => row.line === header)];
  const named = rows.flatMap((row, position) => (hasNames(row, columns) ? [position] : []));
  if (!columns || named.length === 0) return [headerAboveNumbers(rows, skip)];
  // A description above the table may hold the names too, but has no values under them.
  const heading = named.filter((position, k) =>
    hasValues(rows[position], rows.slice(position + 1, named[k + 1]), columns),
  );
  const positions = heading.length > 0 && skip === 0 ? heading : named;
  return positions.slice(0, MOST_CANDIDATES).map((position) => rows[position]);
}
