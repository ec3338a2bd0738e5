import { alignNumbers, hasNumbers, widest } from "../../text/align.js";
import { type Cell, describeRows, type Table } from "../../text/table.js";
import { printable } from "../failure.js";

function alignColumn(title: string, cells: readonly Cell[]): string[] {
  const numeric = hasNumbers(cells);
  const texts = numeric ? alignNumbers(cells) : cells.map((cell) => String(cell ?? "-"));
  const [inner, outer] = [widest(texts), widest([title, ...texts])];
  if (!numeric) return [title, ...texts].map((text) => text.padEnd(outer));
  const centred = title.padStart((outer + title.length) >> 1).padEnd(outer);
  return [
    cells.every(Number.isInteger) ? title.padStart(outer) : centred,
    ...texts.map((text) => text.padEnd(inner).padStart(outer)),
  ];
}

export function toText({ titles, rows, rowCount, notes = [] }: Table): string {
  const cellsAt = (index: number): Cell[] => rows.map((row) => row[index]);
  const columns = titles.map((title, index) => alignColumn(title, cellsAt(index)));
  const lines = columns[0].map((_, row) => columns.map((column) => column[row].replaceAll("\n", " ")).join("  "));
  if (notes.length > 0) lines.push("", ...notes);
  if (rowCount) lines.push("", describeRows(rowCount));
  return printable(lines.map((line) => `${line.trimEnd()}\n`).join(""));
}
