import { measured, plain } from "./digits.js";
import { type Cell, isMeasure, showsError } from "./table.js";

export const hasNumbers = (cells: readonly Cell[]): boolean =>
  cells.some((cell) => typeof cell === "number" || isMeasure(cell));

export function widest(texts: readonly string[]): number {
  return texts.reduce((width, text) => Math.max(width, text.length), 0);
}

/** Numbers line up on their decimal points, and errors on their signs. */
export function alignNumbers(cells: readonly Cell[]): string[] {
  const pairs = cells.map((cell) =>
    isMeasure(cell) ? measured(cell) : [typeof cell === "number" ? plain(cell) : String(cell ?? "-")],
  );
  const wholes = pairs.map(([text], row) => (typeof cells[row] === "string" ? text : text.split(".")[0]));
  const indent = widest(wholes);
  const values = pairs.map(([text], row) => " ".repeat(indent - wholes[row].length) + text);
  const width = widest(values);
  const hasError = (cell: Cell): boolean => showsError(cell) && Number.isFinite(cell.value);
  return values.map((text, row) => text.padEnd(width) + (hasError(cells[row]) ? ` ± ${pairs[row][1]}` : ""));
}
