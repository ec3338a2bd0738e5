import Papa from "papaparse";
import { isRecord } from "../../options.js";
import { printable } from "../failure.js";
import { type Measure, measured, plain } from "./digits.js";

/** `null` and `undefined` stand for what does not exist. */
export type Cell = Measure | number | string | boolean | null | undefined;

export interface Table {
  readonly titles: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}

const isMeasure = (cell: Cell): cell is Measure => typeof cell === "object" && cell !== null;
const showsError = (cell: Cell): cell is Measure => isMeasure(cell) && !cell.bare;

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

function widest(texts: readonly string[]): number {
  return texts.reduce((width, text) => Math.max(width, text.length), 0);
}

/** Numbers line up on their decimal points, and errors on their signs. */
function alignNumbers(cells: readonly Cell[]): string[] {
  const pairs = cells.map((cell) =>
    isMeasure(cell) ? measured(cell) : [typeof cell === "number" ? plain(cell) : String(cell ?? "-")],
  );
  const wholes = pairs.map(([text], row) => (typeof cells[row] === "string" ? text : text.split(".")[0]));
  const indent = widest(wholes);
  const values = pairs.map(([text], row) => " ".repeat(indent - wholes[row].length) + text);
  const width = widest(values);
  return values.map((text, row) => text.padEnd(width) + (showsError(cells[row]) ? ` ± ${pairs[row][1]}` : ""));
}

function alignColumn(title: string, cells: readonly Cell[]): string[] {
  const numeric = cells.some((cell) => typeof cell === "number" || isMeasure(cell));
  const texts = numeric ? alignNumbers(cells) : cells.map((cell) => String(cell ?? "-"));
  const [inner, outer] = [widest(texts), widest([title, ...texts])];
  if (!numeric) return [title, ...texts].map((text) => text.padEnd(outer));
  const centred = title.padStart((outer + title.length) >> 1).padEnd(outer);
  return [
    cells.every(Number.isInteger) ? title.padStart(outer) : centred,
    ...texts.map((text) => text.padEnd(inner).padStart(outer)),
  ];
}

export function toText({ titles, rows }: Table): string {
  const cellsAt = (index: number): Cell[] => rows.map((row) => row[index]);
  const columns = titles.map((title, index) => alignColumn(title, cellsAt(index)));
  const lines = columns[0].map((_, row) => columns.map((column) => column[row].replaceAll("\n", " ")).join("  "));
  return printable(lines.map((line) => `${line.trimEnd()}\n`).join(""));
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
