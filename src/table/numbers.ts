import type { AsymbayesError } from "../errors.js";
import { bare, isMissing, isNumber, readingsOf } from "./cells.js";
import type { Column } from "./column.js";
import type { Layout } from "./layout.js";
import { cellError, quote } from "./messages.js";
import type { DecimalMark } from "./options.js";

const WHOLE = /^-?\d{1,300}$/;
const PLAIN = /^-?\d{1,200}\.\d+(?:e[+-]?\d\d?)?$/;

function adviceOn(text: string): string {
  if (text.endsWith("%")) return "Write it with no percent sign, on the scale that the model uses.";
  if (/\d-$/.test(text)) return "Put its minus sign first.";
  return "Correct it or, if the table ends above it, set the option footer to the number of rows to leave out.";
}

function notANumber(cell: string, line: number, label: string): AsymbayesError {
  const text = bare(cell);
  if (isMissing(text)) {
    return cellError(
      line,
      label,
      `${text ? `${quote(text)} is not a number` : "the cell is empty"}. Fill in the value or delete the row.`,
    );
  }
  if (isNumber(text)) return cellError(line, label, `${quote(text)} is too large for a double. Rescale the column.`);
  return cellError(line, label, `${quote(text)} is not a number. ${adviceOn(text)}`);
}

/** The mark shown by the numeric columns of the first lines, used or not, if they agree. */
function markOfNeighbours({ body, width }: Layout): DecimalMark | undefined {
  const columns = Array.from({ length: width }, (_, index) => body.map((row) => row.cells[index]));
  const readings = columns.filter((cells) => cells.every(isNumber)).flatMap((cells) => cells.map(readingsOf));
  const point = readings.some(([, withComma]) => Number.isNaN(withComma));
  const comma = readings.some(([withPoint]) => Number.isNaN(withPoint));
  return point === comma ? undefined : point ? "." : ",";
}

/** Reads cells with one decimal mark for the whole file, which the first value that allows only one mark settles. */
export class NumberReader {
  private readonly layout: Layout;
  private mark: DecimalMark | undefined;
  private reason = "the option decimal is set";
  /** What to throw if nothing settles the mark. */
  private doubt: AsymbayesError | undefined;

  constructor(layout: Layout, mark: DecimalMark | undefined) {
    this.layout = layout;
    this.mark = mark;
  }

  readInto(column: Column, cell: string, line: number, label: string): void {
    if ((this.mark === "." && PLAIN.test(cell)) || WHOLE.test(cell)) {
      column.push(Number(cell), false);
      return;
    }
    const [withPoint, withComma] = readingsOf(cell);
    const pointFits = Number.isFinite(withPoint);
    const commaFits = Number.isFinite(withComma);
    if (!pointFits && !commaFits) throw notANumber(cell, line, label);
    if (!this.mark && pointFits !== commaFits) {
      this.mark = pointFits ? "." : ",";
      this.reason = `line ${line} has ${quote(bare(cell))}`;
    }
    const value = this.mark === "," ? withComma : withPoint;
    if (!Number.isFinite(value)) {
      throw cellError(
        line,
        label,
        `${quote(bare(cell))} does not fit the decimal mark "${this.mark}" (${this.reason}). Use one mark throughout.`,
      );
    }
    const doubtful = !this.mark && withPoint !== withComma;
    // 1.234 is taken at face value, but for a file with semicolons, which come with decimal commas.
    if (doubtful && !this.doubt && (cell.includes(",") || this.layout.delimiter === ";")) {
      this.doubt = cellError(
        line,
        label,
        `${quote(bare(cell))} may be ${withComma} or ${withPoint}. Set the option decimal to "," for the first, or to "." for the second.`,
      );
    }
    column.push(value, doubtful);
  }

  /** The file's mark, once every cell is read. */
  finalMark(): DecimalMark {
    const mark = this.mark ?? (this.doubt ? markOfNeighbours(this.layout) : ".");
    if (!mark) throw this.doubt;
    return mark;
  }
}
