// Chooses the columns to read.
import { AsymbayesError } from "../errors.js";
import { bare, isMissing, isNumber } from "./cells.js";
import { lineError, quote, quoteAll } from "./messages.js";
import { isBlank, type Row } from "./rows.js";
import { fold, indicesOf, numericIndices, type Split } from "./split.js";

export interface Field {
  /** Its key in the result. */
  readonly name: string;
  /** What the file calls it, for messages. */
  readonly label: string;
  readonly index: number;
}

/** Dates are often saved as numbers: 2024, 20240105, 45296. */
const DATE_NAME = /^(?:date|datum|datetime|timestamp|time|day|week|month|quarter|year|period)$/i;

function labelOf(header: Row | undefined, index: number): string {
  return bare(header?.cells[index] ?? "") || `column ${index + 1}`;
}

function namedField(header: Row, name: string, names: readonly string[]): Field {
  const indices = indicesOf([header]);
  const exact = indices.filter((index) => bare(header.cells[index]) === name);
  // A column that is exactly one name does not also serve another.
  const loose = indices.filter(
    (index) => fold(header.cells[index]) === fold(name) && !names.includes(bare(header.cells[index])),
  );
  const matches = exact.length > 0 ? exact : loose;
  if (matches.length === 0) {
    throw lineError(
      header.line,
      `no column is named ${quote(name)}. The header has ${quoteAll(header.cells.map(bare))}. Use the same names in the model and the file, or set the option header to the line that has them, or delimiter to what separates them.`,
    );
  }
  if (matches.length > 1) {
    throw lineError(
      header.line,
      `columns ${matches[0] + 1} and ${matches[1] + 1} are both named ${quote(name)}. Rename one.`,
    );
  }
  return { name, label: labelOf(header, matches[0]), index: matches[0] };
}

export function wantedFields({ header, body }: Split, names: readonly string[]): Field[] {
  const rows = header ? [header, ...body] : body;
  const filled = indicesOf(rows).filter((index) => rows.some((row) => !isBlank(row.cells[index] ?? "")));
  if (names.length === 1 && filled.length === 1) {
    return [{ name: names[0], label: header ? labelOf(header, filled[0]) : names[0], index: filled[0] }];
  }
  if (header) return names.map((name) => namedField(header, name, names));
  throw lineError(
    body[0].line,
    `the file has no header, so its columns cannot be told apart. Add a first line that names them, with ${quoteAll(names)}.`,
  );
}

export function numericFields({ header, body }: Split): Field[] {
  const numeric = new Set(numericIndices(body));
  // A column of NA or of percentages is meant as numbers, so it is refused and not passed over.
  const isMeantAsNumber = (cell = "") => !isBlank(cell) && (isMissing(cell) || isNumber(cell.replace("%", "")));
  const undated = indicesOf(body).filter((index) => !DATE_NAME.test(labelOf(header, index)));
  const indices = undated.filter(
    (index) => numeric.has(index) || body.every((row) => isMeantAsNumber(row.cells[index])),
  );
  // R and pandas write row numbers in a first column that has no name.
  if (header && isBlank(header.cells[0]) && indices[0] === 0 && body.every((row) => /^\d+$/.test(bare(row.cells[0]))))
    indices.shift();
  if (indices.length === 0) throw new AsymbayesError("DATA", "The file has no column of numbers.");
  const seen = new Set<string>();
  return indices.map((index) => {
    const name = labelOf(header, index);
    if (seen.has(name)) throw lineError(header?.line ?? 1, `two columns are named ${quote(name)}. Rename one.`);
    seen.add(name);
    return { name, label: name, index };
  });
}
