import { measured, plain } from "../../text/digits.js";
import { type Cell, isMeasure, showsError, type Table } from "../../text/table.js";
import { printable } from "../failure.js";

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
