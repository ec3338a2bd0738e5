import Papa from "papaparse";
import { AsymbayesError } from "../errors.js";
import { lineError } from "./messages.js";
import type { Delimiter } from "./options.js";

/** In characters. It bounds the text that is held and parsed again while a row is incomplete. */
export const LONGEST_ROW = 1 << 20;

export interface Row {
  /** The line of the file on which the row starts, from 1. */
  readonly line: number;
  readonly cells: readonly string[];
  /** Whether a blank row comes just before it. */
  readonly afterBlank: boolean;
  /** Whether a quote in it closes too early, so that it may have swallowed cells, or the rows below. */
  readonly misquoted: boolean;
  /** Whether its first cell is in quotes. */
  readonly quoted: boolean;
}

export const isBlank = (cell: string): boolean => cell.trim() === "";

/** A run of spaces is one delimiter. A quote ends with its line, since the prose above such tables has stray ones. */
const wordsOf = (line: string): string[] => line.match(/"(?:[^"\\]|\\.|"")*"(?![^ ])|[^ ]+/g) ?? [];

/** What a table that was copied from Markdown lies between. */
const isFence = ([first]: readonly string[]): boolean => first?.[0] === "`" && /^```\w*\s*$/.test(first);

function parse(text: string, delimiter: Delimiter): Pick<Papa.ParseResult<string[]>, "data" | "errors"> {
  if (delimiter === " ") return { data: text.split("\n").map(wordsOf), errors: [] };
  return Papa.parse<string[]>(text, { delimiter, newline: "\n" });
}

export function quoteError(line: number): AsymbayesError {
  return lineError(line, 'a cell opens with a quote (") and does not end with one. Close or remove the quote.');
}

export function lengthError(line: number): AsymbayesError {
  return new AsymbayesError("LIMIT", `Line ${line} has over ${LONGEST_ROW} characters. Put each row on its own line.`);
}

/** Turns pieces of text into the rows that are not blank. */
export class RowSplitter {
  private rest = "";
  private line = 1;
  private afterBlank = false;

  constructor(private readonly delimiter: Delimiter) {}

  /** The rows that this piece completes. Papa's own streamers each serve one platform, and neither counts lines. */
  split(piece: string): Row[] {
    const text = this.rest + piece;
    const { data, errors } = parse(text, this.delimiter);
    // The last row is what follows the last line end, or runs on from an open quote. It is read again with more text.
    data.pop();
    const misquoted = new Set(errors.map((error) => error.row));
    const lines = text.includes('"') ? text.split("\n") : undefined;
    const firstLine = this.line;
    const rows: Row[] = [];
    data.forEach((cells, index) => {
      const { line, afterBlank } = this;
      const written = lines?.[line - firstLine];
      // A line of just "" is how a missing value is written in a single column.
      const blank = (cells.every(isBlank) && written !== '""') || isFence(cells);
      if (!blank) rows.push({ line, cells, afterBlank, misquoted: misquoted.has(index), quoted: written?.[0] === '"' });
      this.afterBlank = blank;
      this.line++;
      if (lines) for (const cell of cells) if (cell.includes("\n")) this.line += cell.split("\n").length - 1;
    });
    this.rest = lines ? lines.slice(this.line - firstLine).join("\n") : text.slice(text.lastIndexOf("\n") + 1);
    return rows;
  }

  /** Throws if the incomplete row is past the limit. */
  checkLength(): void {
    if (this.rest.length <= LONGEST_ROW) return;
    throw this.rest.includes("\n") ? quoteError(this.line) : lengthError(this.line);
  }

  /** Throws if the text ended inside a row. */
  finish(): void {
    if (this.rest !== "") throw quoteError(this.line);
  }
}
