// A total is a number like any other, so reading it as data would go unnoticed.
import { bare } from "./cells.js";
import type { Layout } from "./layout.js";
import { cellError, lineError, quote } from "./messages.js";
import type { Row } from "./rows.js";

const TOTAL = /^\s*(?:(?:grand|sub)[ -]?)?totals?:?\s*$/i;
const SUMMARY =
  /^(?:(?:grand )?totals?|totale|totaal|sum|summe|somme|suma|gesamt|all|overall|mean|average|avg|median|sd|std|stdev|min|max|count)(?:$|\s*[:(])|^total\s/i;
const ADVICE =
  "Delete it, or set the option footer to the number of rows to leave out at the foot (0 if all are data).";

/** Fewer terms than this add up to the next value by chance too often. */
const FEWEST_TERMS = 5;

function summaryError(row: Row, label: string) {
  return lineError(row.line, `the row marked ${quote(bare(label))} looks like a summary of other rows. ${ADVICE}`);
}

/** Refuses a row marked as a total, wherever it lies. */
export function checkNotTotal(row: Row): void {
  for (const cell of row.cells) if (TOTAL.test(cell)) throw summaryError(row, cell);
}

function endsInItsSum(values: Float64Array): boolean {
  const last = values[values.length - 1];
  let sum = 0;
  let terms = 0;
  for (let i = 0; i < values.length - 1; i++) {
    if (Math.abs(values[i]) >= Math.abs(last)) return false;
    sum += values[i];
    if (values[i] !== 0) terms++;
  }
  return terms >= FEWEST_TERMS && Math.abs(sum - last) <= 1e-9 * Math.abs(last);
}

/** Refuses a last row that is marked as a summary, or that holds the sum of a column. */
export function checkLastRow(row: Row, { body, fields }: Layout, columns: readonly Float64Array[]): void {
  // A word that other rows have too, such as a rating of "average", is a category.
  const isCategory = (cell: string, index: number) =>
    body.some((other) => other.line !== row.line && other.cells[index] === cell);
  const label = row.cells.find((cell, index) => SUMMARY.test(bare(cell)) && !isCategory(cell, index));
  if (label) throw summaryError(row, label);
  const summed = fields.find((_, i) => endsInItsSum(columns[i]));
  if (summed) {
    throw cellError(
      row.line,
      summed.label,
      `${quote(bare(row.cells[summed.index]))} is the sum of the values above it, so the row looks like a total. ${ADVICE}`,
    );
  }
}
