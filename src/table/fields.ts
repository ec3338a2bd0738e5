// Chooses the columns to read.
import { AsymbayesError } from "../errors.js";
import { bare, isNumber, isPlaceholder } from "./cells.js";
import { isPackedDate, isYear } from "./dates.js";
import {
  areDistinct,
  cellsAt,
  countsRows,
  filledIndices,
  firstTable,
  fold,
  hasNames,
  indicesOf,
  isWhole,
  numericIndices,
  type Split,
} from "./head.js";
import { cellError, lineError, MissingColumns, quote, quoteAll } from "./messages.js";
import { isBlank, type Row } from "./rows.js";

export interface Field {
  /** Its key in the result. */
  readonly name: string;
  /** What the file calls it, for messages. */
  readonly label: string;
  readonly index: number;
}

/** Dates are often saved as numbers: 2024, 20240105, 45296. */
const DATE_NAME = /^(?:date|datum|datetime|timestamp|time|day|week|month|quarter|year|period)$/i;

/** Returns may be 1, 2, 3, as the odds of a race are. From the first number of rows that is in doubt, and from the second it is not. */
const [DOUBTFUL_COUNT, CERTAIN_COUNT] = [3, 6];

/** R and pandas write the names of rows in a first column that has no name itself. */
function startsWithRowNames({ header, body, rowNames }: Split): boolean {
  if (rowNames) return true;
  const names = cellsAt(firstTable(body), 0);
  return (
    header !== undefined &&
    isBlank(header.cells[0]) &&
    areDistinct(names) &&
    names.every((name) => isWhole(name) || !isNumber(name))
  );
}

/** Whether the first column numbers or dates the rows, whatever it is called. */
function startsWithIndex({ header, body }: Split): boolean {
  const cells = cellsAt(firstTable(body), 0);
  if (cells.every(isPackedDate)) return true;
  if (cells.length < DOUBTFUL_COUNT) return false;
  if (cells.every(isYear)) return countsRows(cells) || countsRows(cells.toReversed());
  if (!countsRows(cells) || Number(cells[0]) > 1) return false;
  if (cells.length >= CERTAIN_COUNT) return true;
  const advice = "Name the columns to use with the option columns (--assets)";
  throw cellError(
    body[0].line,
    labelOf(header, 0),
    `${quoteAll(cells)} may be data or the numbers of the rows. ${advice}.`,
  );
}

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
    throw new MissingColumns(
      header.line,
      `no column is named ${quote(name)}. The header has ${quoteAll(header.cells.map(bare))}. Use the same names in the model and the file, or set the option header to the line that has them, or delimiter to what separates them.`,
      [name, ...names.filter((other) => !hasNames(header, [other]))],
      header.cells.map(bare),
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

export function wantedFields(split: Split, names: readonly string[]): Field[] {
  const { header, body } = split;
  const filled = filledIndices(header ? [header, ...body] : body);
  if (filled.length > 1 && filled[0] === 0 && startsWithRowNames(split)) filled.shift();
  if (names.length === 1 && filled.length === 1) {
    return [{ name: names[0], label: header ? labelOf(header, filled[0]) : names[0], index: filled[0] }];
  }
  if (header) return names.map((name) => namedField(header, name, names));
  throw new MissingColumns(
    body[0].line,
    `the file has no header, so its columns cannot be told apart. Add a first line that names them, with ${quoteAll(names)}, or set the option header to the line that does.`,
    names,
    [],
  );
}

export function numericFields(split: Split): Field[] {
  const { header, body } = split;
  const numeric = new Set(numericIndices(body));
  // A column of NA or of percentages is meant as numbers, so it is refused and not passed over.
  const isMeantAsNumber = (cell = "") => !isBlank(cell) && (isPlaceholder(cell) || isNumber(cell.replace("%", "")));
  const undated = indicesOf(body).filter((index) => !DATE_NAME.test(labelOf(header, index)));
  const indices = undated.filter(
    (index) => numeric.has(index) || body.every((row) => isMeantAsNumber(row.cells[index])),
  );
  const unnamed = header && isBlank(header.cells[0]) && cellsAt(firstTable(body), 0).every(isWhole);
  if (indices[0] === 0 && (split.rowNames || unnamed || (indices.length > 1 && startsWithIndex(split))))
    indices.shift();
  if (indices.length === 0) throw new AsymbayesError("DATA", "The file has no column of numbers.");
  const seen = new Set<string>();
  return indices.map((index) => {
    const name = labelOf(header, index);
    if (seen.has(name))
      throw lineError(
        header?.line ?? 1,
        `two columns are named ${quote(name)}. Rename one or, if this row lies under the real header, set the option skip to the number of such rows.`,
      );
    seen.add(name);
    return { name, label: name, index };
  });
}
