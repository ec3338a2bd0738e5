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

export function lineError(line: number, problem: string): AsymbayesError {
  return new AsymbayesError("DATA", `Line ${line}: ${problem}`);
}

export function cellError(line: number, column: string, problem: string): AsymbayesError {
  return new AsymbayesError("DATA", `Line ${line}, column ${quote(column)}: ${problem}`);
}

export function noRowsError(): AsymbayesError {
  return new AsymbayesError(
    "DATA",
    "The file has no rows of data. If you see some, look for a quote that is never closed.",
  );
}
