import { badOption, readOptions } from "../options.js";
import { Body } from "./body.js";
import { findLayout } from "./layout.js";
import {
  type Columns,
  type MixedColumns,
  MOST_ROWS_LEFT_OUT,
  type Reading,
  TABLE_CHECKS,
  type TableOptions,
  type TextTableOptions,
} from "./options.js";
import { LONGEST_ROW, lengthError, RowSplitter } from "./rows.js";
import { piecesOfText, type TableSource } from "./text.js";

/** The layout is found from this many lines past those that are to be left out, however the stream is cut. */
const HEAD_LINES = 500;
const HEAD_LENGTH = 2 * LONGEST_ROW;

/** Takes pieces until they hold the head. */
async function takeOpening(pieces: AsyncGenerator<string>, headLines: number): Promise<string> {
  let text = "";
  for (let lines = 0; lines <= headLines && text.length < HEAD_LENGTH; ) {
    const { value, done } = await pieces.next();
    if (done) break;
    text += value;
    lines += value.split("\n").length - 1;
  }
  return text;
}

/** `readTable`, with the count of the rows that were used and dropped. */
export function readTableWithReport(source: TableSource, options: TextTableOptions): Promise<Reading<MixedColumns>>;
export function readTableWithReport(source: TableSource, options?: TableOptions): Promise<Reading>;
export async function readTableWithReport(
  source: TableSource,
  options: TableOptions = {},
): Promise<Reading<MixedColumns>> {
  const { header = 0, skip = 0, text = [] } = readOptions(options, TABLE_CHECKS);
  if (!text.every((name) => options.columns?.includes(name)))
    throw badOption("text", "a list of names that the option columns has too", text);
  const headLines = HEAD_LINES + Math.min(header, MOST_ROWS_LEFT_OUT) + skip;
  const pieces = piecesOfText(source);
  try {
    const opening = await takeOpening(pieces, headLines);
    const head = `${opening
      .slice(0, HEAD_LENGTH)
      .split("\n", headLines + 1)
      .slice(0, -1)
      .join("\n")}\n`;
    if (opening.length > LONGEST_ROW && !opening.slice(0, LONGEST_ROW).includes("\n")) throw lengthError(1);
    const isAll = opening.length < HEAD_LENGTH && head === opening;
    const layout = findLayout(head, isAll, options, text);
    const splitter = new RowSplitter(layout.delimiter);
    const body = new Body(layout, options);
    body.add(splitter.split(opening));
    for await (const piece of pieces) {
      splitter.checkLength();
      body.add(splitter.split(piece));
    }
    splitter.finish();
    return body.finish();
  } finally {
    await pieces.return(undefined);
  }
}

/**
 * Reads columns of numbers, and those named in `text` as text, from a CSV file as people save it. A stream is never held whole.
 * A cell or row that cannot be read for certain throws `DATA`, with its line.
 *
 * @example await readTable("y;x\n1,5;10\nNA;20\n", { columns: ["y"], missing: "drop" }) // { y: [1.5] }
 */
export function readTable(source: TableSource, options: TextTableOptions): Promise<MixedColumns>;
export function readTable(source: TableSource, options?: TableOptions): Promise<Columns>;
export async function readTable(source: TableSource, options?: TableOptions): Promise<MixedColumns> {
  return (await readTableWithReport(source, options)).columns;
}
