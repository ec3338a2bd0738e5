import Papa from "papaparse";
import { isRecord } from "../options.js";
import type { Measure } from "./digits.js";

/** `null` and `undefined` stand for what does not exist. */
export type Cell = Measure | number | string | boolean | null | undefined;

export interface Table {
  readonly titles: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

export const isMeasure = (cell: Cell): cell is Measure => typeof cell === "object" && cell !== null;
export const showsError = (cell: Cell): cell is Measure => isMeasure(cell) && !cell.bare;

/** A row for each item, and a column for each function. */
export function tableOf<Item>(items: readonly Item[], columns: Record<string, (item: Item) => Cell>): Table {
  return { titles: Object.keys(columns), rows: items.map((item) => Object.values(columns).map((of) => of(item))) };
}

/** Named figures, one a row. */
export function figures(...rows: (readonly [name: string, value: Cell])[]): Table {
  return { titles: ["quantity", "value"], rows };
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

/** Every digit, with errors in columns of their own. No text can become a spreadsheet's formula. */
export function toCsv({ titles, rows }: Table): string {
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
