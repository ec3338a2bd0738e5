import { AsymbayesError } from "../errors.js";

const LONGEST_QUOTE = 40;
const LONGEST_LIST = 12;

/** The user's text for a message: short, and with control characters escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

export function quoteAll(texts: readonly string[]): string {
  return texts.slice(0, LONGEST_LIST).map(quote).join(", ") + (texts.length > LONGEST_LIST ? ", …" : "");
}

export const countOf = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

const onLine = (line: number, problem: string): string => `Line ${line}: ${problem}`;
const inCell = (line: number, column: string, problem: string): string =>
  `Line ${line}, column ${quote(column)}: ${problem}`;

export function lineError(line: number, problem: string): AsymbayesError {
  return new AsymbayesError("DATA", onLine(line, problem));
}

export function cellError(line: number, column: string, problem: string): AsymbayesError {
  return new AsymbayesError("DATA", inCell(line, column, problem));
}

/** It keeps its particulars, as the next does, for a caller who knows why the columns were wanted. */
export class MissingColumns extends AsymbayesError {
  constructor(
    line: number,
    problem: string,
    readonly missing: readonly string[],
    readonly header: readonly string[],
  ) {
    super("DATA", onLine(line, problem));
  }
}

export class TextAmongNumbers extends AsymbayesError {
  /** The name by which it was asked for. */
  readonly column: string;

  constructor(
    line: number,
    { name, label }: { readonly name: string; readonly label: string },
    problem: string,
    readonly text: string,
  ) {
    super("DATA", inCell(line, label, problem));
    this.column = name;
  }
}

export function missingValue(text: string): string {
  const found = text ? `${quote(text)} marks a missing value` : "the cell is empty";
  return `${found}. Fill it in, or set the option missing to "drop" to leave out such rows.`;
}

export function noRowsError(): AsymbayesError {
  return new AsymbayesError(
    "DATA",
    "The file has no rows of data. If you see some, look for a quote that is never closed.",
  );
}
