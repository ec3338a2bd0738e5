import Papa from "papaparse";
import { isRecord } from "../options.js";
import { countOf } from "../table/messages.js";
import type { RowCount } from "../table/options.js";
import type { Measure } from "./digits.js";

/** `null` and `undefined` stand for what does not exist. */
export type Cell = Measure | number | string | boolean | null | undefined;

export interface Table {
  readonly titles: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
  /** Of the data that it is a result on. */
  readonly rowCount?: RowCount;
  /** Whether it is a data set for another command to read, which is always written as CSV. */
  readonly isData?: boolean;
  /** Sentences that say how to read it. CSV leaves them out. */
  readonly notes?: readonly string[];
}

export const isMeasure = (cell: Cell): cell is Measure => typeof cell === "object" && cell !== null;
export const showsError = (cell: Cell): cell is Measure => isMeasure(cell) && !cell.bare;

/** A row for each item, and a column for each function. */
export function tableOf<Item>(items: readonly Item[], columns: Record<string, (item: Item) => Cell>): Table {
  return { titles: Object.keys(columns), rows: items.map((item) => Object.values(columns).map((of) => of(item))) };
}

const FIGURE_TITLES = ["quantity", "value"];

/** Named figures, one a row. */
export function figures(...rows: (readonly [name: string, value: Cell])[]): Table {
  return { titles: FIGURE_TITLES, rows };
}

/** Every figure in a nested value, named by its path: `theta.mu`, `J[0][1]`. */
export function flattened(
  value: unknown,
  cellOf: (figure: number) => Cell = Number,
  path = "",
): [name: string, value: Cell][] {
  if (Array.isArray(value)) return value.flatMap((item, index) => flattened(item, cellOf, `${path}[${index}]`));
  if (!isRecord(value)) return [[path, typeof value === "number" ? cellOf(value) : (value as Cell)]];
  return Object.entries(value).flatMap(([name, item]) => flattened(item, cellOf, path ? `${path}.${name}` : name));
}

export const describeRows = ({ rowsUsed, rowsDropped }: RowCount): string =>
  `${countOf(rowsUsed, "row")} used, ${rowsDropped} dropped`;

/** CSV has no place for a caption, so the count of rows goes into the last cells. */
function withRowCount({ titles, rows, rowCount }: Table): Table {
  if (!rowCount) return { titles, rows };
  const { rowsUsed, rowsDropped } = rowCount;
  if (titles === FIGURE_TITLES)
    return { titles, rows: [...rows, ["rows used", rowsUsed], ["rows dropped", rowsDropped]] };
  return { titles: [...titles, "rows used", "rows dropped"], rows: rows.map((row) => [...row, rowsUsed, rowsDropped]) };
}

/** Every digit, with errors in columns of their own. No text can become a spreadsheet's formula. */
export function toCsv(table: Table): string {
  const { titles, rows } = withRowCount(table);
  const hasErrors = titles.map((_, index) => rows.some((row) => showsError(row[index])));
  const fields = titles.flatMap((title, index) => (hasErrors[index] ? [title, `${title} error`] : [title]));
  const data = rows.map((row) =>
    row.flatMap((cell, index) => {
      const value = isMeasure(cell) ? cell.value : cell;
      return hasErrors[index] ? [value, showsError(cell) ? cell.error : null] : [value];
    }),
  );
  return `${Papa.unparse([fields, ...data], { newline: "\n", escapeFormulae: /^[=+\-@\t\r]/ })}\n`;
}

/** Columns as a table that can be read as data again. A list of columns goes by its name and their numbers: `p[0]`. */
export function dataTable(columns: Readonly<Record<string, ArrayLike<Cell> | readonly Float64Array[]>>): Table {
  const named = Object.entries(columns).flatMap(([name, cells]): [string, ArrayLike<Cell>][] =>
    cells[0] instanceof Float64Array
      ? Array.from(cells as Float64Array[], (column, k) => [`${name}[${k}]`, column])
      : [[name, cells as ArrayLike<Cell>]],
  );
  return {
    titles: named.map(([name]) => name),
    rows: Array.from({ length: named[0]?.[1].length ?? 0 }, (_, row) => named.map(([, cells]) => cells[row])),
    isData: true,
  };
}
