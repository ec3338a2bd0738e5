import { AsymbayesError } from "../errors.js";

/** In order of preference, where several would do. A single column counts as separated by tabs. */
export const DELIMITERS = ["\t", ";", "|", ","] as const;

export type Delimiter = (typeof DELIMITERS)[number];
export type DecimalMark = "." | ",";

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

const isCount = (value: unknown) => Number.isInteger(value) && (value as number) >= 0;
const isNames = (value: unknown) =>
  Array.isArray(value) && value.length > 0 && value.every((name) => typeof name === "string" && name.trim() !== "");

const RULES = new Map<string, [holds: (value: unknown) => boolean, expected: string]>([
  ["columns", [isNames, "a list of one or more names"]],
  ["decimal", [(value) => value === "." || value === ",", '"." or ","']],
  ["delimiter", [(value) => DELIMITERS.includes(value as Delimiter), '",", ";", "|" or a tab']],
  ["header", [isCount, "a line number, or 0 for no header"]],
  ["footer", [isCount, "a number of rows, 0 or more"]],
  ["onNotice", [(value) => typeof value === "function", "a function"]],
]);

export function checkTableOptions(options: TableOptions): void {
  for (const [name, value] of Object.entries(options)) {
    const rule = RULES.get(name);
    if (!rule) throw new AsymbayesError("OPTION", `Unknown option "${name}". Use ${[...RULES.keys()].join(", ")}.`);
    const [holds, expected] = rule;
    if (value !== undefined && !holds(value)) {
      throw new AsymbayesError("OPTION", `The option ${name} must be ${expected}.`);
    }
  }
}
