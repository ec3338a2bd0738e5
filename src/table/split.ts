// Finds the delimiter and the header from a file's first lines.
import { AsymbayesError } from "../errors.js";
import { bare, isMissing, isName, isNumber } from "./cells.js";
import { DELIMITERS, type Delimiter, type TableOptions } from "./options.js";
import { type Row, RowSplitter } from "./rows.js";

/** The first lines as one delimiter splits them. */
export interface Split {
  readonly delimiter: Delimiter;
  readonly header: Row | undefined;
  /** The rows above the header, and below it. */
  readonly titles: readonly Row[];
  readonly body: readonly Row[];
}

/** As many as a spreadsheet has. */
const MOST_COLUMNS = 16_384;

export const fold = (name: string) => bare(name).replace(/^# /, "").normalize().toLowerCase();
const widthOf = (rows: readonly Row[]) => Math.max(0, ...rows.map((row) => row.cells.length));
export const indicesOf = (rows: readonly Row[]) => Array.from({ length: widthOf(rows) }, (_, index) => index);
/** Rows that are unlikely to be titles. */
const laterHalf = (rows: readonly Row[]) => rows.slice(rows.length >> 1);

export function hasNames(row: Row | undefined, names: readonly string[] | undefined): boolean {
  const cells = new Set(row?.cells.map(fold));
  return names?.every((name) => cells.has(fold(name))) ?? false;
}

/** The columns that hold some numbers, and no more cells of text than of numbers. */
export function numericIndices(rows: readonly Row[]): number[] {
  return indicesOf(rows).filter((index) => {
    const cells = rows.map((row) => row.cells[index]).filter((cell) => !isMissing(cell));
    return cells.length > 0 && 2 * cells.filter(isNumber).length >= cells.length;
  });
}

/** The last row of names above the first row of numbers. */
function headerAboveNumbers(rows: readonly Row[]): Row | undefined {
  const numeric = numericIndices(laterHalf(rows));
  const cellsOf = (row: Row) => numeric.map((index) => row.cells[index]);
  if (numeric.length === 0) return rows.find((row) => row.cells.some(isName));
  const firstNumbers = rows.findIndex((row) => cellsOf(row).some(isNumber) && !cellsOf(row).some(isName));
  const above = rows.slice(0, Math.max(firstNumbers, 1));
  return above.findLast((row) => cellsOf(row).some(isName) && !cellsOf(row).some(isNumber));
}

function splitBy(delimiter: Delimiter, head: string, options: TableOptions): Split {
  const rows = new RowSplitter(delimiter).split(head);
  const wide = rows.find((row) => row.cells.length > MOST_COLUMNS);
  // A long text in one cell has as many words.
  if (wide && delimiter === " " && !options.delimiter) return { delimiter, header: undefined, titles: [], body: [] };
  if (wide) {
    const advice = "Put each observation on its own line";
    throw new AsymbayesError("LIMIT", `Line ${wide.line} has over ${MOST_COLUMNS} cells. ${advice}.`);
  }
  const header =
    options.header === undefined
      ? (rows.find((row) => hasNames(row, options.columns)) ?? headerAboveNumbers(rows))
      : rows.find((row) => row.line === options.header);
  const position = header ? rows.indexOf(header) : -1;
  return { delimiter, header, titles: rows.slice(0, Math.max(position, 0)), body: rows.slice(position + 1) };
}

function digitsInNumbers(rows: readonly Row[]): number {
  const numbers = rows.flatMap((row) => row.cells.filter(isNumber));
  return numbers.join("").replace(/\D/g, "").length;
}

/** Spaces also stand within names and in values such as "12 kg", so they are guessed only between bare numbers. */
function isSpaced({ header, body }: Split): boolean {
  const width = (header ?? body[0])?.cells.length ?? 0;
  const isBare = (cell: string) => /^nan?$/i.test(cell) || (/^[-+.\de]+$/i.test(cell) && isNumber(cell));
  const rows = body.slice(0, Math.ceil(body.length / 2));
  return width > 1 && rows.length > 0 && rows.every(({ cells }) => cells.length === width && cells.every(isBare));
}

/** Best is the split that shows the wanted names, then leaves most digits in numbers, then has the widest header. */
export function bestSplit(head: string, options: TableOptions): Split {
  if (options.delimiter) return splitBy(options.delimiter, head, options);
  const splits = DELIMITERS.filter((delimiter) => delimiter === "\t" || head.includes(delimiter))
    .map((delimiter) => splitBy(delimiter, head, options))
    .filter((split) => split.delimiter !== " " || isSpaced(split));
  const ranked = splits.map((split) => {
    const rows = laterHalf([...split.titles, ...(split.header ? [split.header] : []), ...split.body]);
    return {
      split,
      named: Number(hasNames(split.header, options.columns)),
      digits: digitsInNumbers(rows),
      bodyDigits: digitsInNumbers(split.body),
      width: split.delimiter === options.decimal ? 0 : (split.header?.cells.length ?? 0),
    };
  });
  return ranked.sort(
    (a, b) => b.named - a.named || b.digits - a.digits || b.bodyDigits - a.bodyDigits || b.width - a.width,
  )[0].split;
}
