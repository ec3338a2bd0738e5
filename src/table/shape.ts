import { isNumber } from "./cells.js";
import { firstTable } from "./head.js";
import type { Layout } from "./layout.js";
import { lineError, quote, quoteAll } from "./messages.js";
import type { TableOptions } from "./options.js";
import { isBlank, quoteError, type Row } from "./rows.js";

/** Gives a function that refuses a row whose cells may not lie under their names. */
export function shapeCheck({ body, width, delimiter }: Layout, { columns }: TableOptions): (row: Row) => void {
  // The header's, or more if every row ends in delimiters.
  const mostCells = Math.max(width, Math.min(...[body[0], ...firstTable(body)].map((row) => row.cells.length)));
  // Where all numeric columns are wanted, these were passed over.
  const indices = columns ? [] : Array.from({ length: width }, (_, index) => index);
  const emptyAtFirst = indices.filter((index) => body.every((row) => isBlank(row.cells[index] ?? "")));

  return ({ cells, line, misquoted }) => {
    // Otherwise a short row only lacks its last cells. In these, the cells after a lost one have moved left.
    if (cells.length < width && misquoted) throw quoteError(line);
    if (cells.length < width && delimiter === " ") {
      throw lineError(
        line,
        `the row has ${quoteAll(cells)}, and the table has ${width} columns. Fill it in or delete it.`,
      );
    }
    if (cells.length > width && (cells.length > mostCells || !cells.slice(width).every(isBlank))) {
      throw lineError(
        line,
        `the row has ${cells.length} cells (${quoteAll(cells)}) and the table has ${width}. Put quotes around a cell that holds ${quote(delimiter)}, or name every column.`,
      );
    }
    for (const index of emptyAtFirst) {
      if (isNumber(cells[index])) {
        throw lineError(
          line,
          `column ${index + 1} has ${quote(cells[index])}, but is empty above. Fill it in, or name the columns to use.`,
        );
      }
    }
  };
}
