// Settles how a file is laid out, and refuses a guess that could be wrong.
import { AsymbayesError } from "../errors.js";
import { bare, isName, isNumber } from "./cells.js";
import { type Field, numericFields, wantedFields } from "./fields.js";
import { firstTable, hasNames, type Split } from "./head.js";
import { lineError, noRowsError, quote, quoteAll } from "./messages.js";
import type { TableOptions } from "./options.js";
import { isBlank, type Row } from "./rows.js";
import { bestSplit } from "./split.js";

export interface Layout extends Split {
  /** The columns that are read as numbers. */
  readonly fields: readonly Field[];
  /** To the checks on the rows, these are labels like those of any column that is not read. */
  readonly textFields: readonly Field[];
  /** How many columns the table has. */
  readonly width: number;
}

/** Refuses a guess at the header that may have lost a row of data, or made one out of names. */
function checkGuessedHeader(
  { header, titles, body }: Split,
  fields: readonly Field[],
  names?: readonly string[],
): void {
  const isData = (row: Row) => fields.every(({ index }) => isNumber(row.cells[index])) && !row.cells.some(isName);
  const stray = titles.find(isData);
  if (header && stray) {
    throw lineError(
      stray.line,
      `${quoteAll(stray.cells)} looks like data, but lies above the header. Move it, or set the option header to ${header.line} to leave it out.`,
    );
  }
  const first = header ?? body[0];
  // "about 1.5" is no name, and nor is "about 2" where the line above could be the header.
  const damaged = titles.at(-1)?.line === first.line - 1 ? /[\s=:]-?\d/ : /[\s=:]-?\d+[.,]\d/;
  const doubtful = header
    ? fields.length === 1 && !hasNames(header, names) && damaged.test(fields[0].label)
    : first.cells.some((cell, index) => isName(cell) && !isName(body[1]?.cells[index]));
  if (doubtful) {
    throw lineError(
      first.line,
      `${quoteAll(first.cells)} may be names or data. If names, set the option header to ${first.line}. If data, correct it, or set header to the line of the real header (0 for none).`,
    );
  }
}

/** With no header, lines such as 1,5 are one column of fractions or two of whole numbers. */
function checkLoneCommas({ header, body }: Split): void {
  if (header || !body.every(({ cells }) => cells.length === 1 && /^[+-]?\d+,(?:0|[1-9]\d*)$/.test(cells[0].trim())))
    return;
  throw lineError(
    body[0].line,
    `${quote(body[0].cells[0])} may be one number or two. Set the option decimal to "," or ".", or add a header.`,
  );
}

/** Lines such as 1 200 are one column with its thousands set apart, or two. */
function checkLoneSpaces({ delimiter, header, body, rowNames }: Split, names: readonly string[] = []): void {
  const showsColumns = rowNames || header?.quoted || names.length > 1 || body[0].cells.length === 1;
  if (delimiter !== " " || showsColumns || !body.every(({ cells }) => isNumber(cells.join(" ")))) return;
  throw lineError(
    body[0].line,
    `${quote(body[0].cells.join(" "))} may be one number or several. Set the option delimiter to tab for one, or to space.`,
  );
}

/** Lines such as 1,4 under one name are the row names and values that R writes, or fractions. */
function checkRowNames({ header, body, rowNames, delimiter }: Split): void {
  if (!header || rowNames !== "doubtful") return;
  const [{ line, cells }] = firstTable(body);
  const otherwise =
    header.cells.length === 2 && isNumber(cells.join(delimiter))
      ? `to false if ${quote(cells.join(delimiter))} is one number`
      : `name every column, or put quotes around a cell that holds ${quote(delimiter)}`;
  throw lineError(
    line,
    `the rows have one cell more than the header, so ${quote(bare(cells[0]))} may be a row name, as R writes them. Set the option rowNames (--row-names) to true if it is, or ${otherwise}.`,
  );
}

/** pandas heads columns that have no names with 0, 1, …, and writes every real number with a decimal point. */
function checkNumberedHeader({ header, body: [first, ...rest] }: Split, { onNotice }: TableOptions): void {
  const cells = rest.flatMap((row) => row.cells);
  if (header || rest.length < 2 || first.cells.some((cell, index) => cell !== `${index}`)) return;
  if (!cells.every((cell) => cell.includes("."))) return;
  const doubt = lineError(
    first.line,
    `${quoteAll(first.cells)} may be a header, as pandas numbers columns. Set the option header to ${first.line} if it is, or to 0 if it is data.`,
  );
  if (first.cells.length > 1 || cells.some((cell) => cell.endsWith(".0"))) throw doubt;
  onNotice?.(doubt.message);
}

/** Says what was left out where no name of the model confirms the choice. */
function reportGuesses({ header, titles, rowNames }: Split, fields: readonly Field[], options: TableOptions): void {
  if (!header) return;
  if (titles.length > 0 && options.header === undefined && !hasNames(header, options.columns)) {
    options.onNotice?.(`Line ${header.line} was taken as the header, and the lines above it as titles.`);
  }
  if (rowNames === "likely") {
    options.onNotice?.("The header is one cell short, so the first cell of each row was taken as its name.");
  }
  const used = new Set(fields.map((field) => field.index));
  const unused = header.cells.filter((cell, index) => !isBlank(cell) && !used.has(index));
  if (!options.columns && unused.length > 0)
    options.onNotice?.(`Left out as row numbers, dates, text or empty: ${quoteAll(unused)}.`);
}

/** `isAll` says whether the head is the whole file, and so ends in its footer. */
export function findLayout(head: string, isAll: boolean, options: TableOptions, text: readonly string[]): Layout {
  const split = bestSplit(head, { ...options, footer: isAll ? options.footer : 0 });
  const { header, body } = split;
  if (options.header && !header) {
    throw new AsymbayesError(
      "OPTION",
      `The option header is ${options.header}, but no row starts on that line, or it is too far down.`,
    );
  }
  if (body.length === 0 && options.skip) throw new AsymbayesError("OPTION", "The option skip leaves out every row.");
  if (body.length === 0) throw noRowsError();
  checkRowNames(split);
  if (!options.decimal && !options.delimiter) checkLoneCommas(split);
  if (!options.delimiter) checkLoneSpaces(split, options.columns);
  const wanted = options.columns ? wantedFields(split, options.columns) : numericFields(split);
  const fields = wanted.filter(({ name }) => !text.includes(name));
  const textFields = wanted.filter(({ name }) => text.includes(name));
  if (options.header === undefined) {
    checkGuessedHeader(split, fields.length > 0 ? fields : wanted, options.columns);
    if (!options.skip) checkNumberedHeader(split, options);
  }
  reportGuesses(split, fields, options);
  return { ...split, fields, textFields, width: (header ?? body[0]).cells.length };
}
