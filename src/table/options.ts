import { callback, oneOf, optional, satisfying, wholeNumber } from "../options.js";

/** In order of preference, where several would do. A single column counts as separated by tabs. */
export const DELIMITERS = [" ", "\t", ";", "|", ","] as const;

export type Delimiter = (typeof DELIMITERS)[number];
export type DecimalMark = "." | ",";
export type Columns = Record<string, Float64Array>;

export interface TableOptions {
  /** The names that the model uses. Default: every numeric column, in the file's order. */
  readonly columns?: readonly string[];
  /** The decimal mark. Default: the one that the file's numbers show. */
  readonly decimal?: DecimalMark;
  /** What separates cells. Default: the one that the file's first lines show. */
  readonly delimiter?: Delimiter;
  /** The line that holds the columns' names, or 0 for none. Default: found from the file's first lines. */
  readonly header?: number;
  /** How many rows at the foot are not data. Default: none, and a row that looks like a total is refused. */
  readonly footer?: number;
  /** Hears what the user should be shown: lines and columns that were passed over on a guess. */
  readonly onNotice?: (message: string) => void;
}

/** They are held until the file ends. */
const MOST_FOOTER_ROWS = 10_000;

const isNames = (value: unknown) =>
  Array.isArray(value) && value.length > 0 && value.every((name) => typeof name === "string" && name.trim() !== "");

export const TABLE_CHECKS = {
  columns: optional(satisfying("a list of one or more names", isNames)),
  decimal: optional(oneOf(".", ",")),
  delimiter: optional(oneOf(...DELIMITERS)),
  header: optional(wholeNumber(0)),
  footer: optional(wholeNumber(0, MOST_FOOTER_ROWS)),
  onNotice: optional(callback()),
};
