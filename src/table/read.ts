import { readOptions } from "../options.js";
import { Body } from "./body.js";
import { findLayout } from "./layout.js";
import { type Columns, TABLE_CHECKS, type TableOptions } from "./options.js";
import { LONGEST_ROW, lengthError, RowSplitter } from "./rows.js";
import { piecesOfText, type TableSource } from "./text.js";

export type { Columns, TableOptions, TableSource };

/** The layout is found from this many lines, however the stream is cut. */
const HEAD_LINES = 500;
const HEAD_LENGTH = 2 * LONGEST_ROW;

/** Takes pieces until they hold the head. */
async function takeOpening(pieces: AsyncGenerator<string>): Promise<string> {
  let text = "";
  for (let lines = 0; lines <= HEAD_LINES && text.length < HEAD_LENGTH; ) {
    const { value, done } = await pieces.next();
    if (done) break;
    text += value;
    lines += value.split("\n").length - 1;
  }
  return text;
}

/**
 * Reads columns of numbers from a CSV file as people save it. A stream is never held whole.
 * A cell or row that cannot be read for certain throws `DATA`, with its line.
 */
export async function readTable(source: TableSource, options: TableOptions = {}): Promise<Columns> {
  readOptions(options, TABLE_CHECKS);
  const pieces = piecesOfText(source);
  try {
    const opening = await takeOpening(pieces);
    const head = `${opening
      .slice(0, HEAD_LENGTH)
      .split("\n", HEAD_LINES + 1)
      .slice(0, -1)
      .join("\n")}\n`;
    if (opening.length > LONGEST_ROW && !opening.slice(0, LONGEST_ROW).includes("\n")) throw lengthError(1);
    const layout = findLayout(head, options);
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
