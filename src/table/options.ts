import { callback, flag, oneOf, optional, satisfying, wholeNumber } from "../options.js";

/** In order of preference, where several would do. A single column counts as separated by tabs. */
export const DELIMITERS = [" ", "\t", ";", "|", ","] as const;

export type Delimiter = (typeof DELIMITERS)[number];
export type DecimalMark = "." | ",";
export type Columns = Record<string, Float64Array>;
export type MixedColumns = Record<string, Float64Array | string[]>;

export interface RowCount {
  /** The rows of data that were read. */
  readonly rowsUsed: number;
  /** For a missing value. Titles, and the rows of `skip` and `footer`, are no data and are not counted. */
  readonly rowsDropped: number;
}

export interface Reading<Found = Columns> extends RowCount {
  /** The values, by the names of their columns. */
  readonly columns: Found;
  /** The header's names for the columns that were not read. */
  readonly otherColumns: readonly string[];
  /** Whether the rows are dated, and their dates run backwards. They are given in the file's order all the same. */
  readonly newestFirst: boolean;
}

export interface TableOptions {
  /** The names that the model uses. Default: every numeric column, in the file's order. */
  readonly columns?: readonly string[];
  /** The decimal mark. Default: the one that the file's numbers show. */
  readonly decimal?: DecimalMark;
  /** What separates cells. Default: the one that the file's first lines show. */
  readonly delimiter?: Delimiter;
  /** The line that holds the columns' names, or 0 for none. Default: found from the file's first lines. */
  readonly header?: number;
  /** How many rows under the header are not data, such as units. Default: none, and a row that looks so is refused. */
  readonly skip?: number;
  /** How many rows at the foot are not data. Default: none, and a row that looks like a summary is refused. */
  readonly footer?: number;
  /** Whether each row starts with a name that has no cell in the header, as R writes. Default: found from the rows. */
  readonly rowNames?: boolean;
  /** What to do with a row that has an empty or NA cell in a column that is used. Default: "refuse". */
  readonly missing?: "refuse" | "drop";
  /** Whether the rows are a series, as for `lag`. A row may then be dropped only at its start or end. Default: false. */
  readonly consecutive?: boolean;
  /** Hears what the user should be shown: rows that were dropped, and what was passed over on a guess. */
  readonly onNotice?: (message: string) => void;
}

export interface TextTableOptions extends TableOptions {
  /** Those of `columns` that are read as text, such as a model's `textColumns`. */
  readonly text: readonly string[];
}

/** At the head, and at the foot. They are held in memory. */
export const MOST_ROWS_LEFT_OUT = 10_000;

const isNames = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((name) => typeof name === "string" && name.trim() !== "");

export const TABLE_CHECKS = {
  columns: optional(satisfying("a list of one or more names", (value) => isNames(value) && value.length > 0)),
  text: optional(satisfying<string[]>("a list of names", isNames)),
  decimal: optional(oneOf(".", ",")),
  delimiter: optional(oneOf(...DELIMITERS)),
  header: optional(wholeNumber(0)),
  skip: optional(wholeNumber(0, MOST_ROWS_LEFT_OUT)),
  footer: optional(wholeNumber(0, MOST_ROWS_LEFT_OUT)),
  rowNames: optional(flag),
  missing: optional(oneOf("refuse", "drop")),
  consecutive: optional(flag),
  onNotice: optional(callback()),
};
