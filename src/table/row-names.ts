// R's write.table starts each row with its name, and gives the header no cell for it. The extra cell could also be
// half of a number: "1,4" is row 1 with the value 4, or it is 1.4.
import { bare, isName, isNumber, readingsOf } from "./cells.js";
import { areDistinct, cellsAt, countsRows, firstTable, isWhole, type RowNames } from "./head.js";
import type { Delimiter, TableOptions } from "./options.js";
import { isBlank, type Row } from "./rows.js";

/** Fewer numbers than these are in order, or all differ, by chance too often. */
const [FEWEST_IN_ORDER, FEWEST_DISTINCT] = [3, 5];

/** Whether some two neighbouring cells make one number in every row, perhaps after a word as in "CHF 1,50". */
function maySplitNumbers(rows: readonly Row[], delimiter: Delimiter, { decimal }: TableOptions): boolean {
  const fits = (text: string): boolean =>
    decimal ? !Number.isNaN(readingsOf(text)[decimal === "." ? 0 : 1]) : isNumber(text);
  if (delimiter !== "," && delimiter !== " ") return false;
  return rows[0].cells
    .slice(1)
    .some((_, k) => rows.every(({ cells }) => fits(cells[k].replace(/^\p{L}\D*/u, "") + delimiter + cells[k + 1])));
}

/** Whether distinct whole numbers look like row numbers, perhaps after some rows were filtered out or all were sorted. */
function resembleRowNumbers(names: readonly string[], delimiter: Delimiter): boolean {
  if (names.length < FEWEST_IN_ORDER || !names.every(isWhole)) return false;
  const numbers = names.map(Number);
  const rising = numbers.every((number, k) => k === 0 || number > numbers[k - 1]);
  const dense = numbers.every((number) => number >= 1 && number <= 2 * names.length);
  // Fractions often rise, or differ in their whole parts. Thousands are seldom set apart by a plain space.
  if (delimiter !== ",") return rising || dense;
  return countsRows(names) || (dense && (rising || names.length >= FEWEST_DISTINCT));
}

/** How sure it is that the rows under this header have names. Nothing, where they have none. */
export function findRowNames(
  header: Row,
  body: readonly Row[],
  delimiter: Delimiter,
  options: TableOptions,
): RowNames | undefined {
  const rows = firstTable(body);
  const width = header.cells.length;
  if (options.rowNames === false || rows.length === 0) return undefined;
  if (options.rowNames) return rows[0].cells.length === width + 1 ? "certain" : undefined;

  // The rest may hold a damaged row, which is refused with its own line.
  const leading = rows.slice(0, Math.max(FEWEST_DISTINCT, rows.length >> 1));
  if (leading.some(({ cells }) => cells.length !== width + 1)) return undefined;
  const full = rows.filter(({ cells }) => cells.length === width + 1);
  // A summary or a damaged number among numbered rows must not decide what the rest are.
  const numbered = full.filter(({ cells }) => isWhole(bare(cells[0])));
  const named = 2 * numbered.length >= full.length ? numbered : full;
  const names = cellsAt(named, 0);
  if (!areDistinct(names) || names.some((name) => isBlank(name) || (isNumber(name) && !isWhole(name))))
    return undefined;
  if (named.every(({ cells }) => isBlank(cells[width])) || !named.some(({ cells }) => cells.slice(1).some(isNumber)))
    return undefined;
  if (header.quoted && named.every((row) => row.quoted)) return "certain";

  const counted = countsRows(names) && Number(names[0]) <= 1;
  if (!maySplitNumbers(named, delimiter, options))
    return counted || names.some(isName) || resembleRowNumbers(names, delimiter) ? "likely" : "doubtful";
  // Where thousands are set apart by spaces, the decimal mark is seldom a point.
  const isEnough =
    width > 1 || names.length >= FEWEST_IN_ORDER || (names.length > 1 && named[0].cells[1].includes("."));
  if (delimiter === " " && counted && isEnough) return "likely";
  if (width > 1) return "doubtful";
  if (options.delimiter) return "likely";
  if (delimiter === options.decimal) return undefined;
  return resembleRowNumbers(names, delimiter) ? "doubtful" : undefined;
}
