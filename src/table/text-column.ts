import { bare, isMissing, readingsOf } from "./cells.js";
import type { Field } from "./fields.js";
import { fold } from "./head.js";
import { cellError, missingValue, quote } from "./messages.js";

/** Fewer words than among numbers, since "none" may name a treatment and "Na" an element. */
const MISSING = /^(?:|NA|<NA>|#?N\/A|n\/a|NaN|nan|NULL|\\N|#[A-Z][A-Z/0]*[!?]|[.?])$/;

export const isMissingText = (cell = ""): boolean => MISSING.test(bare(cell));

/** What is left of a text once its letter case, its spacing, a full stop and the spelling of a number are set aside. */
function gistOf(text: string): string | number {
  const [number] = readingsOf(text);
  return Math.abs(number) < Number.MAX_SAFE_INTEGER ? number : fold(text.normalize("NFKC")).replace(/\s+|\.$/g, "");
}

/** The cells of a column as they are written, less the spaces around them. */
export class TextColumn {
  readonly cells: string[] = [];
  /** Equal cells share one string. */
  private readonly distinct = new Map<string, string>();

  constructor(readonly field: Field) {}

  read(cells: readonly string[], line: number): void {
    // An accent can be stored in two ways, which look the same.
    const text = bare(cells[this.field.index] ?? "").normalize();
    if (!this.distinct.has(text)) {
      if (MISSING.test(text)) throw cellError(line, this.field.label, missingValue(text));
      this.distinct.set(text, text);
    }
    this.cells.push(this.distinct.get(text) as string);
  }

  /** Says where the column may have more values than were meant. */
  reportDoubts(onNotice: (message: string) => void): void {
    const texts = [...this.distinct.keys()];
    const where = `In column ${quote(this.field.label)}`;
    const absent = texts.find(isMissing);
    if (absent) onNotice(`${where}, ${quote(absent)} was read as text, and not as a missing value.`);
    const byGist = new Map<string | number, string>();
    for (const text of texts) {
      const gist = gistOf(text);
      const twin = byGist.get(gist);
      if (twin) {
        onNotice(`${where}, ${quote(twin)} and ${quote(text)} were read as different values.`);
        break;
      }
      byGist.set(gist, text);
    }
  }
}
