import { AsymbayesError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { bare, isMissing, isNumber } from "./cells.js";
import { Column } from "./column.js";
import { isNewestFirst } from "./dates.js";
import { hasNumber } from "./head.js";
import type { Layout } from "./layout.js";
import { cellError, countOf, lineError, noRowsError, quoteAll } from "./messages.js";
import { NumberReader } from "./numbers.js";
import { type MixedColumns, MOST_ROWS_LEFT_OUT, type Reading, type TableOptions } from "./options.js";
import { isBlank, quoteError, type Row } from "./rows.js";
import { shapeCheck } from "./shape.js";
import { Summaries, type Suspect } from "./summaries.js";
import { isMissingText, TextColumn } from "./text-column.js";
import { UnreadRows } from "./unread.js";

/** Collects the wanted columns from the rows below the header. */
export class Body {
  private readonly layout: Layout;
  private readonly options: TableOptions;
  private readonly numbers: NumberReader;
  private readonly columns: Column[];
  private readonly texts: TextColumn[];
  private readonly summaries: Summaries;
  private readonly checkShape: (row: Row) => void;
  /** Rows that may yet turn out to be the footer. */
  private readonly held: Row[] = [];
  private unread: UnreadRows | undefined;
  private used = 0;
  private dropped = 0;
  private firstDropped = 0;
  /** The line of the first row that was dropped below one that was used. */
  private firstHole = 0;
  /** Whether a row was used below that. */
  private hasHole = false;
  private gaps = 0;
  private firstGap = 0;

  constructor(layout: Layout, options: TableOptions) {
    this.layout = layout;
    this.options = options;
    this.numbers = new NumberReader(layout, options.decimal);
    this.columns = layout.fields.map(() => new Column());
    this.texts = layout.textFields.map((field) => new TextColumn(field));
    this.summaries = new Summaries(layout, options.skip === undefined);
    this.checkShape = shapeCheck(layout, options);
  }

  add(rows: readonly Row[]): void {
    const firstLine = this.layout.body[0].line;
    for (const row of rows) {
      if (row.misquoted && row.cells.some((cell) => cell.includes("\n"))) throw quoteError(row.line);
      if (row.line >= firstLine) this.held.push(row);
    }
    for (const row of this.held.splice(0, this.held.length - (this.options.footer ?? 0))) this.take(row);
    if (this.used * (this.columns.length + this.texts.length) > LIMITS.values) {
      const advice = "Give repeated rows once, with counts";
      throw new AsymbayesError("LIMIT", `The table has over ${LIMITS.values} values. ${advice}.`);
    }
  }

  finish(): Reading<MixedColumns> {
    const { used, dropped, unread, layout } = this;
    if (unread && !unread.endsTable) throw unread.explain();
    if (used === 0) throw this.emptyError();
    if (!unread && this.numbers.finalMark() === ",") for (const column of this.columns) column.useDecimalComma();
    const arrays = this.columns.map((column) => column.take().subarray(0, used));
    const suspect = this.options.footer === 0 || arrays.length === 0 ? undefined : this.summaries.find(arrays);
    if (unread && suspect?.place !== "foot") throw unread.explain();
    if (suspect) this.report(suspect);
    if (this.options.consecutive) this.checkConsecutive();
    this.reportGaps();
    const { onNotice } = this.options;
    if (onNotice) for (const column of this.texts) column.reportDoubts(onNotice);
    const wanted = [...layout.fields, ...layout.textFields];
    const values = [...arrays, ...this.texts.map(({ cells }) => cells)];
    return {
      columns: Object.fromEntries(wanted.map(({ name }, i) => [name, values[i]])),
      otherColumns: (layout.header?.cells ?? []).filter((_, k) => wanted.every(({ index }) => index !== k)).map(bare),
      rowsUsed: used,
      rowsDropped: dropped,
      newestFirst: isNewestFirst(layout.body, layout.fields),
    };
  }

  private take(row: Row): void {
    if (!this.unread) {
      try {
        this.read(row);
        return;
      } catch (error) {
        if (!(error instanceof AsymbayesError)) throw error;
        this.unread = new UnreadRows(error, this.layout, this.options, this.used === 0);
      }
    }
    this.unread.add(row);
    if (this.unread.isSettled) throw this.unread.explain();
  }

  private read(row: Row): void {
    const { fields } = this.layout;
    this.checkShape(row);
    if (this.options.missing === "drop" && this.isIncomplete(row)) {
      if (this.dropped++ === 0) this.firstDropped = row.line;
      if (this.used > 0) this.firstHole ||= row.line;
      return;
    }
    for (let i = 0; i < fields.length; i++) {
      this.numbers.readInto(this.columns[i], row.cells[fields[i].index] ?? "", row.line, fields[i]);
    }
    for (const column of this.texts) column.read(row.cells, row.line);
    this.hasHole ||= this.firstHole > 0;
    if (row.afterBlank && this.used > 0 && this.gaps++ === 0) this.firstGap = row.line - 1;
    this.numbers.watch(row);
    this.summaries.watch(row, this.used++ + this.dropped);
  }

  /** Whether the row is an observation with a missing value. Text is refused, and so is the title of what follows. */
  private isIncomplete(row: Row): boolean {
    const { fields, textFields } = this.layout;
    const lacksText = textFields.some(({ index }) => isMissingText(row.cells[index]));
    if (!lacksText && !fields.some(({ index }) => isMissing(row.cells[index]))) return false;
    const cells = fields.map(({ index }) => row.cells[index] ?? "");
    if (row.afterBlank && this.used > 0 && this.gaps === 0 && cells.every(isBlank) && !hasNumber(row)) {
      throw lineError(
        row.line,
        `${quoteAll(row.cells)} follows a blank line and has no number, so it may be no observation. If it is one, delete the blank line.`,
      );
    }
    return cells.every((cell) => isMissing(cell) || isNumber(cell));
  }

  private checkConsecutive(): void {
    const joins = "would join rows that are not neighbours in the series";
    if (this.hasHole) {
      const advice = "Fill it in, or keep only the rows on one side of it";
      throw lineError(this.firstHole, `the row has a missing value, and dropping it ${joins}. ${advice}.`);
    }
    // Where a blank line follows every row, it is spacing.
    if (this.gaps > 0 && this.gaps < this.used - 1) {
      const advice = "Fill it in, or delete it if no value is missing";
      throw lineError(this.firstGap, `the line is blank, and passing over an empty row ${joins}. ${advice}.`);
    }
  }

  private emptyError(): AsymbayesError {
    if (this.dropped > 0) return new AsymbayesError("DATA", "Every row has a missing value in a column that is used.");
    return this.held.length > 0
      ? new AsymbayesError("OPTION", "The option footer leaves out every row.")
      : noRowsError();
  }

  private report({ row, position, reason, place, column }: Suspect): void {
    const { footer, onNotice } = this.options;
    const rows = (footer ?? 0) + this.used + this.dropped + (this.unread?.count ?? 0) - position;
    const advice = {
      top: "Set the option skip to the number of rows to leave out under the header, or to 0 if all are data",
      middle: "Delete it, or set the option footer to 0 if all rows are data",
      foot: `Set the option footer to ${rows} to leave out ${countOf(rows, "row")} at the foot, or to 0 if all are data`,
    }[rows > MOST_ROWS_LEFT_OUT && place === "foot" ? "middle" : place];
    const problem = `${reason}. ${advice}.`;
    const error = column ? cellError(row.line, column, problem) : lineError(row.line, problem);
    // Whoever set the footer has looked at the file, and has no other way to say that this row is data.
    if (footer === undefined || this.unread) throw error;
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
    } else if (this.gaps === 1) {
      onNotice?.(`Line ${this.firstGap} is blank, and the rows under it were read as part of the table.`);
    }
  }
}
