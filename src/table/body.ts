import { AsymbayesError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { isMissing, isName, isNumber } from "./cells.js";
import { Column } from "./column.js";
import { runBackwards } from "./dates.js";
import { cellsAt, filledIndices, firstTable } from "./head.js";
import { Interruption } from "./interruption.js";
import type { Layout } from "./layout.js";
import { cellError, countOf, lineError, noRowsError, quote, quoteAll } from "./messages.js";
import { NumberReader } from "./numbers.js";
import { MOST_ROWS_LEFT_OUT, type Reading, type TableOptions } from "./options.js";
import { isBlank, quoteError, type Row } from "./rows.js";
import { Summaries, type Suspect } from "./summaries.js";

/** Collects the wanted columns from the rows below the header. */
export class Body {
  private readonly layout: Layout;
  private readonly options: TableOptions;
  private readonly numbers: NumberReader;
  private readonly columns: Column[];
  private readonly summaries: Summaries;
  /** The most cells that a row may have: the header's, or more if every row ends in delimiters. */
  private readonly mostCells: number;
  /** Columns that were passed over for being empty in the first lines, when all numeric ones are wanted. */
  private readonly emptyAtFirst: number[];
  /** Rows that may yet turn out to be the footer. */
  private readonly held: Row[] = [];
  private interruption: Interruption | undefined;
  /** Rows that were read, dropped, and passed over after an interruption. */
  private used = 0;
  private dropped = 0;
  private unread = 0;
  private firstDropped = 0;
  private gaps = 0;
  private firstGap = 0;

  constructor(layout: Layout, options: TableOptions) {
    const { body, fields, width } = layout;
    this.layout = layout;
    this.options = options;
    this.numbers = new NumberReader(layout, options.decimal);
    this.columns = fields.map(() => new Column());
    this.summaries = new Summaries(layout, options.skip === undefined);
    this.mostCells = Math.max(
      width,
      Math.min(
        ...firstTable(body)
          .concat(body[0])
          .map((row) => row.cells.length),
      ),
    );
    const indices = options.columns ? [] : Array.from({ length: width }, (_, index) => index);
    this.emptyAtFirst = indices.filter((index) => body.every((row) => isBlank(row.cells[index] ?? "")));
  }

  add(rows: readonly Row[]): void {
    const firstLine = this.layout.body[0].line;
    for (const row of rows) {
      if (row.misquoted && row.cells.some((cell) => cell.includes("\n"))) throw quoteError(row.line);
      if (row.line >= firstLine) this.held.push(row);
    }
    for (const row of this.held.splice(0, this.held.length - (this.options.footer ?? 0))) this.take(row);
    if (this.used * this.columns.length > LIMITS.values) {
      const advice = "Give repeated rows once, with counts";
      throw new AsymbayesError("LIMIT", `The table has over ${LIMITS.values} values. ${advice}.`);
    }
  }

  finish(): Reading {
    const { used, dropped, interruption, layout } = this;
    if (interruption && !interruption.endsTable) throw interruption.explain();
    if (used === 0) throw this.emptyError();
    if (!interruption && this.numbers.finalMark() === ",") for (const column of this.columns) column.useDecimalComma();
    const arrays = this.columns.map((column) => column.take().subarray(0, used));
    const suspect = this.options.footer === 0 ? undefined : this.summaries.find(arrays);
    if (interruption && suspect?.place !== "foot") throw interruption.explain();
    if (suspect) this.report(suspect);
    this.reportGaps();
    const rows = firstTable(layout.body);
    return {
      columns: Object.fromEntries(layout.fields.map(({ name }, i) => [name, arrays[i]])),
      rowsUsed: used,
      rowsDropped: dropped,
      newestFirst: filledIndices(rows)
        .slice(0, 2)
        .some((index) => !layout.fields.some((field) => field.index === index) && runBackwards(cellsAt(rows, index))),
    };
  }

  private take(row: Row): void {
    if (!this.interruption) {
      try {
        this.read(row);
        return;
      } catch (error) {
        if (!(error instanceof AsymbayesError)) throw error;
        this.interruption = new Interruption(error, this.layout, this.options, this.used === 0);
      }
    }
    this.unread++;
    this.interruption.add(row);
    if (this.interruption.isSettled) throw this.interruption.explain();
  }

  private read(row: Row): void {
    const { fields } = this.layout;
    this.checkShape(row);
    if (this.options.missing === "drop" && this.isIncomplete(row)) {
      if (this.dropped++ === 0) this.firstDropped = row.line;
      return;
    }
    for (let i = 0; i < fields.length; i++) {
      this.numbers.readInto(this.columns[i], row.cells[fields[i].index] ?? "", row.line, fields[i].label);
    }
    if (row.afterBlank && this.used > 0 && this.gaps++ === 0) this.firstGap = row.line - 1;
    this.summaries.watch(row, this.used++ + this.dropped);
  }

  /** Whether the row is an observation with a missing value, and not text or the title of what follows. */
  private isIncomplete(row: Row): boolean {
    const { fields } = this.layout;
    if (!fields.some(({ index }) => isMissing(row.cells[index]))) return false;
    const isTitle = row.afterBlank && this.used > 0 && filledIndices([row]).length === 1 && row.cells.some(isName);
    return !isTitle && fields.every(({ index }) => isMissing(row.cells[index]) || isNumber(row.cells[index]));
  }

  private emptyError(): AsymbayesError {
    if (this.dropped > 0) return new AsymbayesError("DATA", "Every row has a missing value in a column that is used.");
    return this.held.length > 0
      ? new AsymbayesError("OPTION", "The option footer leaves out every row.")
      : noRowsError();
  }

  private report({ row, position, reason, place, column }: Suspect): void {
    const { footer, onNotice } = this.options;
    const rows = (footer ?? 0) + this.used + this.dropped + this.unread - position;
    const advice = {
      top: "Set the option skip to the number of rows to leave out under the header, or to 0 if all are data",
      middle: "Delete it, or set the option footer to 0 if all rows are data",
      foot: `Set the option footer to ${rows} to leave out ${countOf(rows, "row")} at the foot, or to 0 if all are data`,
    }[rows > MOST_ROWS_LEFT_OUT && place === "foot" ? "middle" : place];
    const problem = `${reason}. ${advice}.`;
    const error = column ? cellError(row.line, column, problem) : lineError(row.line, problem);
    // Whoever set the footer has looked at the file, and has no other way to say that this row is data.
    if (footer === undefined || this.interruption) throw error;
    onNotice?.(error.message);
  }

  private reportGaps(): void {
    const { onNotice } = this.options;
    if (this.dropped > 0) {
      onNotice?.(
        `Dropped ${countOf(this.dropped, "row")} with a missing value, the first on line ${this.firstDropped}.`,
      );
    }
    if (this.gaps > 0 && this.layout.width === 1) {
      const others = this.gaps > 1 ? `, as were blank lines in ${this.gaps - 1} more places` : "";
      onNotice?.(`Line ${this.firstGap} is blank and was not counted as an observation${others}.`);
    }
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
