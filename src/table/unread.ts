// A row that cannot be read is a damaged observation, a part of the header, or the start of what lies under the table.
// The rows after it tell which, and how many to leave out.
import type { AsymbayesError } from "../errors.js";
import { isName, isNumber } from "./cells.js";
import { filledIndices, firstTable, fold, hasNumber, numericIndices } from "./head.js";
import type { Layout } from "./layout.js";
import { countOf, lineError, quoteAll } from "./messages.js";
import { MOST_ROWS_LEFT_OUT, type TableOptions } from "./options.js";
import type { Row } from "./rows.js";

/** A second table is looked for in this many rows, and further rows of a header too. */
const NEAR = 12;

export class UnreadRows {
  private readonly near: Row[] = [];
  /** How many there are, with the one that could not be read. */
  count = 0;
  private hasMoreData = false;

  constructor(
    private readonly error: AsymbayesError,
    private readonly layout: Layout,
    private readonly options: TableOptions,
    /** Whether no row of data came before. */
    private readonly isAtTop: boolean,
  ) {}

  add(row: Row): void {
    this.count++;
    if (this.near.length < NEAR) this.near.push(row);
    this.hasMoreData ||= this.count > 1 && this.isData(row);
  }

  /** Whether more rows would not change the message. */
  get isSettled(): boolean {
    return (
      this.count > MOST_ROWS_LEFT_OUT ||
      (this.count >= NEAR && (this.isAtTop || (this.hasMoreData && !this.secondHeader())))
    );
  }

  /** Whether the table seems to end here. */
  get endsTable(): boolean {
    return !this.isAtTop && (!this.hasMoreData || this.secondHeader() !== undefined);
  }

  explain(): AsymbayesError {
    const [{ line, cells, afterBlank }] = this.near;
    const hasText = this.layout.fields.some(({ index }) => isName(cells[index]));
    if (!hasText && !afterBlank && cells.some(isNumber)) return this.error;
    if (this.isAtTop) {
      const rows = this.near.findIndex((row) => this.layout.fields.some(({ index }) => isNumber(row.cells[index])));
      if (rows <= 0 || !this.layout.header) return this.error;
      const advice = `the option skip to ${(this.options.skip ?? 0) + rows} to leave out ${countOf(rows, "row")}`;
      const isUnit = (index: number): boolean => isName(cells[index]) && !/[\s=:]-?\d/.test(cells[index]);
      if (!numericIndices(firstTable(this.layout.body)).some(isUnit))
        return this.also(`If the header goes on here, set ${advice}.`);
      return lineError(line, `${quoteAll(cells)} looks like units or more of the header, and not data. Set ${advice}.`);
    }
    if (!this.endsTable) return this.error;
    const footer = (this.options.footer ?? 0) + this.count;
    const advice =
      footer > MOST_ROWS_LEFT_OUT
        ? "delete the rest, which is too long for the option footer"
        : `set the option footer to ${footer}`;
    const header = this.secondHeader();
    if (!header) return this.also(`If the table ends above this line, ${advice}.`);
    return lineError(
      line,
      `a second table starts here. To read the first, ${advice}. To read the second, set header to ${header.line}.`,
    );
  }

  private also(advice: string): AsymbayesError {
    this.error.message += ` ${advice}`;
    return this.error;
  }

  private isData({ cells }: Row): boolean {
    return this.layout.fields.every(({ index }) => isNumber(cells[index]));
  }

  /** A row of names with numbers under it, which a blank line sets apart or which repeats a name of the header. */
  private secondHeader(): Row | undefined {
    const position = this.near.findIndex(
      (row, k) => k > 0 && hasNumber(row) && filledIndices([row]).length >= filledIndices([this.near[k - 1]]).length,
    );
    const header = this.near[position - 1];
    if (
      !header ||
      header.cells.filter(isName).length === 0 ||
      this.near.slice(0, position - 1).some((row) => this.isData(row))
    )
      return undefined;
    const names = new Set(this.layout.fields.map(({ label }) => fold(label)));
    const isApart = this.near.slice(0, position).some((row) => row.afterBlank) && !hasNumber(header);
    return isApart || header.cells.some((cell) => names.has(fold(cell))) ? header : undefined;
  }
}
