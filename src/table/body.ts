import { AsymbayesError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { isNumber } from "./cells.js";
import { Column } from "./column.js";
import type { Layout } from "./layout.js";
import { lineError, noRowsError, quote, quoteAll } from "./messages.js";
import { NumberReader } from "./numbers.js";
import type { Columns, TableOptions } from "./options.js";
import { isBlank, quoteError, type Row } from "./rows.js";
import { checkLastRow, checkNotTotal } from "./totals.js";

/** Collects the wanted columns from the rows below the header. */
export class Body {
  private readonly layout: Layout;
  private readonly options: TableOptions;
  private readonly numbers: NumberReader;
  private readonly columns: Column[];
  /** The most cells that a row may have: the header's, or more if every row ends in delimiters. */
  private readonly mostCells: number;
  /** Columns that were passed over for being empty in the first lines, when all numeric ones are wanted. */
  private readonly emptyAtFirst: number[];
  /** Rows that may yet turn out to be the footer. */
  private readonly held: Row[] = [];
  private last: Row | undefined;
  private values = 0;
  private gaps = 0;
  private firstGap = 0;

  constructor(layout: Layout, options: TableOptions) {
    const { body, fields, width } = layout;
    this.layout = layout;
    this.options = options;
    this.numbers = new NumberReader(layout, options.decimal);
    this.columns = fields.map(() => new Column());
    this.mostCells = Math.max(width, Math.min(...body.map((row) => row.cells.length)));
    const indices = options.columns ? [] : Array.from({ length: width }, (_, index) => index);
    this.emptyAtFirst = indices.filter((index) => body.every((row) => isBlank(row.cells[index] ?? "")));
  }

  add(rows: readonly Row[]): void {
    const headerLine = this.layout.header?.line ?? 0;
    for (const row of rows) {
      if (row.misquoted && row.cells.some((cell) => cell.includes("\n"))) throw quoteError(row.line);
      if (row.line > headerLine) this.held.push(row);
    }
    for (const row of this.held.splice(0, this.held.length - (this.options.footer ?? 0))) this.read(row);
    if (this.values > LIMITS.values) {
      const advice = "Give repeated rows once, with counts";
      throw new AsymbayesError("LIMIT", `The table has over ${LIMITS.values} values. ${advice}.`);
    }
  }

  finish(): Columns {
    if (!this.last && this.held.length > 0)
      throw new AsymbayesError("OPTION", "The option footer leaves out every row.");
    if (!this.last) throw noRowsError();
    if (this.numbers.finalMark() === ",") for (const column of this.columns) column.useDecimalComma();
    const arrays = this.columns.map((column) => column.take());
    if (this.options.footer === undefined) checkLastRow(this.last, this.layout, arrays);
    if (this.gaps > 0 && this.layout.width === 1) {
      const others = this.gaps > 1 ? `, as were blank lines in ${this.gaps - 1} more places` : "";
      this.options.onNotice?.(`Line ${this.firstGap} is blank and was not counted as an observation${others}.`);
    }
    return Object.fromEntries(this.layout.fields.map(({ name }, i) => [name, arrays[i]]));
  }

  private read(row: Row): void {
    const { fields } = this.layout;
    this.checkShape(row);
    if (this.options.footer === undefined && row.cells.length > fields.length) checkNotTotal(row);
    for (let i = 0; i < fields.length; i++) {
      this.numbers.readInto(this.columns[i], row.cells[fields[i].index] ?? "", row.line, fields[i].label);
    }
    if (row.afterBlank && this.last && this.gaps++ === 0) this.firstGap = row.line - 1;
    this.values += fields.length;
    this.last = row;
  }

  private checkShape({ cells, line, misquoted }: Row): void {
    const { width, delimiter } = this.layout;
    // Otherwise a short row only lacks its last cells. In these, the cells after a lost one have moved left.
    if (cells.length < width && misquoted) throw quoteError(line);
    if (cells.length < width && delimiter === " ") {
      throw lineError(
        line,
        `the row has ${quoteAll(cells)}, and the table has ${width} columns. Fill it in or delete it.`,
      );
    }
    if (cells.length > width && (cells.length > this.mostCells || !cells.slice(width).every(isBlank))) {
      throw lineError(
        line,
        `the row has ${cells.length} cells (${quoteAll(cells)}) and the table has ${width}. Put quotes around a cell that holds ${quote(delimiter)}, or name every column.`,
      );
    }
    for (const index of this.emptyAtFirst) {
      if (isNumber(cells[index])) {
        throw lineError(
          line,
          `column ${index + 1} has ${quote(cells[index])}, but is empty above. Fill it in, or name the columns to use.`,
        );
      }
    }
  }
}
