// Finds the delimiter from a file's first lines.
import { AsymbayesError } from "../errors.js";
import { isNumber } from "./cells.js";
import { hasNames, laterHalf, type Split } from "./head.js";
import { headerCandidates } from "./header.js";
import { DELIMITERS, type Delimiter, type TableOptions } from "./options.js";
import { findRowNames } from "./row-names.js";
import { type Row, RowSplitter } from "./rows.js";
import { isSpaced, withoutMark } from "./spaces.js";

/** As many as a spreadsheet has. */
const MOST_COLUMNS = 16_384;

/** A line drawn under the header, as in Markdown and in what databases print. */
const isRule = (row: Row | undefined): boolean => /^(?=.*[-=]{3})[-=+:|\s]+$/.test(row?.cells.join("") ?? "");

function splitAt(found: Row | undefined, rows: readonly Row[], delimiter: Delimiter, options: TableOptions): Split {
  const position = found ? rows.indexOf(found) : -1;
  const titles = rows.slice(0, Math.max(position, 0));
  const start = position + 1 + (options.skip ?? 0);
  const below = rows.slice(found && isRule(rows[start]) ? start + 1 : start);
  // The footer says nothing of the columns. One that takes every row is refused later.
  const body = below.slice(0, Math.max(1, below.length - (options.footer ?? 0)));
  if (!found) return { delimiter, header: undefined, titles, body };
  const header = delimiter === " " ? withoutMark(found) : found;
  const rowNames = findRowNames(header, body, delimiter, options);
  return { delimiter, header: rowNames ? { ...header, cells: ["", ...header.cells] } : header, titles, body, rowNames };
}

/** Nothing, where the lines cannot be a table with this delimiter. */
function splitBy(delimiter: Delimiter, head: string, options: TableOptions): Split | undefined {
  const rows = new RowSplitter(delimiter).split(head);
  const wide = rows.find((row) => row.cells.length > MOST_COLUMNS);
  // A long text in one cell has as many words.
  if (wide && delimiter === " " && !options.delimiter) return undefined;
  if (wide) {
    const advice = "Put each observation on its own line";
    throw new AsymbayesError("LIMIT", `Line ${wide.line} has over ${MOST_COLUMNS} cells. ${advice}.`);
  }
  const candidates = headerCandidates(rows, options);
  const under = (header: Row | undefined): Split => splitAt(header, rows, delimiter, options);
  if (delimiter !== " ") return under(candidates[0]);
  const fitting = candidates.findIndex((header) => isSpaced(under(header), options.columns));
  return fitting >= 0 || options.delimiter ? under(candidates[Math.max(fitting, 0)]) : undefined;
}

function digitsInNumbers(rows: readonly Row[]): number {
  const numbers = rows.flatMap((row) => row.cells.filter(isNumber));
  return numbers.join("").replace(/\D/g, "").length;
}

/** Best is the split that shows the wanted names, then leaves most digits in numbers, then has the widest header. */
export function bestSplit(head: string, options: TableOptions): Split {
  const delimiters = options.delimiter
    ? [options.delimiter]
    : DELIMITERS.filter((delimiter) => delimiter === "\t" || head.includes(delimiter));
  const splits = delimiters.flatMap((delimiter) => splitBy(delimiter, head, options) ?? []);
  const ranked = splits.map((split) => {
    const rows = laterHalf([...split.titles, ...(split.header ? [split.header] : []), ...split.body]);
    const width = split.header?.cells.length ?? 0;
    return {
      split,
      named: Number(hasNames(split.header, options.columns)),
      digits: digitsInNumbers(rows),
      bodyDigits: digitsInNumbers(split.body),
      width: split.delimiter === options.decimal && !split.rowNames ? 0 : width,
      // One column is better left whole, as a later value may be "1 200".
      whole: Number(width !== 1 || split.delimiter !== " "),
    };
  });
  return ranked.sort(
    (a, b) =>
      b.named - a.named || b.whole - a.whole || b.digits - a.digits || b.bodyDigits - a.bodyDigits || b.width - a.width,
  )[0].split;
}
