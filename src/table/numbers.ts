import type { AsymbayesError } from "../errors.js";
import { bare, isMissing, isNumber, isPlaceholder, readingsOf } from "./cells.js";
import type { Column } from "./column.js";
import { markFromContext } from "./decimal-mark.js";
import type { Field } from "./fields.js";
import type { Layout } from "./layout.js";
import { cellError, missingValue, quote, TextAmongNumbers } from "./messages.js";
import type { DecimalMark } from "./options.js";
import type { Row } from "./rows.js";

const WHOLE = /^-?\d{1,300}$/;
const PLAIN = /^-?\d{1,200}\.\d+(?:e[+-]?\d\d?)?$/;
const PLAIN_WITH_COMMA = /^-?\d{1,200},\d+$/;

function problemWith(text: string): string {
  if (isMissing(text)) return missingValue(text);
  if (isNumber(text)) return `${quote(text)} is too large for a double. Rescale the column.`;
  const found = `${quote(text)} is not a number`;
  if (text.endsWith("%")) return `${found}. Write it with no percent sign, on the scale that the model uses.`;
  if (/\d-$/.test(text)) return `${found}. Put its minus sign first.`;
  return `${found}. Correct it, or write NA and set the option missing to "drop".`;
}

/** Reads cells with one decimal mark for the whole file, which the first value that allows only one mark settles. */
export class NumberReader {
  private readonly layout: Layout;
  private mark: DecimalMark | undefined;
  private reason = "the option decimal is set";
  /** What to throw if nothing settles the mark. */
  private doubt: AsymbayesError | undefined;
  private hasDoubtfulComma = false;
  /** A row with a comma among digits, which may settle a doubt from a column that is not used. */
  private hint: Row | undefined;

  constructor(layout: Layout, mark: DecimalMark | undefined) {
    this.layout = layout;
    this.mark = mark;
  }

  readInto(column: Column, cell: string, line: number, field: Field): void {
    if ((this.mark === "." && PLAIN.test(cell)) || WHOLE.test(cell)) {
      column.push(Number(cell), false);
      return;
    }
    if (this.mark === "," && PLAIN_WITH_COMMA.test(cell)) {
      column.push(Number(cell.replace(",", ".")), false);
      return;
    }
    const [withPoint, withComma] = readingsOf(cell);
    const pointFits = Number.isFinite(withPoint);
    const commaFits = Number.isFinite(withComma);
    const { label } = field;
    if (!pointFits && !commaFits) {
      const text = bare(cell);
      const isWord = /\p{L}/u.test(text) && !isPlaceholder(text) && !isNumber(text);
      const problem = problemWith(text);
      throw isWord ? new TextAmongNumbers(line, field, problem, text) : cellError(line, label, problem);
    }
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
    if (doubtful && !this.doubt) {
      this.doubt = cellError(
        line,
        label,
        `${quote(bare(cell))} may be ${withComma} or ${withPoint}. Set the option decimal to "," for the first, or to "." for the second.`,
      );
    }
    if (doubtful && cell.includes(",")) this.hasDoubtfulComma = true;
    column.push(value, doubtful);
  }

  /** Sees a whole row, once its wanted cells are read. */
  watch(row: Row): void {
    if (this.mark || this.hint || !this.doubt) return;
    if (row.cells.some((cell) => /\d,\d/.test(cell) && isNumber(cell))) this.hint = row;
  }

  /** The file's mark, once every cell is read. */
  finalMark(): DecimalMark {
    const body = this.layout.body.concat(this.hint ?? []);
    const mark = this.mark ?? (this.doubt ? markFromContext({ ...this.layout, body }, this.hasDoubtfulComma) : ".");
    if (!mark) throw this.doubt;
    return mark;
  }
}
