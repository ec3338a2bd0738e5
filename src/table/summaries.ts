// A mean or a total is a number like any other, so reading it as data would go unnoticed.
import { bare, isName } from "./cells.js";
import { areDistinct, cellsAt, filledIndices } from "./head.js";
import { type LabelPattern, labelPattern } from "./labels.js";
import type { Layout } from "./layout.js";
import { quote } from "./messages.js";
import type { Row } from "./rows.js";
import { agreements, chanceOfSubtotals, endsInItsSum, LONGEST_SUMMARY } from "./statistics.js";

const TOTAL = /^\s*(?:(?:grand|sub)[ -]?)?totals?:?\s*$/i;
const SUMMARY =
  /^(?:(?:grand )?totals?|totale|totaal|sum|summe|somme|suma|gesamt|all|overall|mean|average|avg|median|sd|std|stdev|min|max|count)(?:$|\s*[:(])|^total\s/i;

/** How rare an agreement with a statistic must be: in a row like the others, and in one with one or two signs of a summary. */
const SIGNIFICANT = [1e-4, 0.02, 0.25];

/** The same for subtotals, which every label of a table is tried as. */
const SIGNIFICANT_SUBTOTALS = 0.005;

/** A row that was read, and how many rows of the table came before it. */
interface Placed {
  readonly row: Row;
  readonly position: number;
}

export interface Suspect extends Placed {
  /** Why it may be no data: the start of a sentence. */
  readonly reason: string;
  readonly column?: string;
  readonly place: "top" | "middle" | "foot";
}

const marked = (label: string): string => `the row marked ${quote(bare(label))} looks like a summary of other rows`;

/** Watches the rows as they are read, for those that summarise the others. */
export class Summaries {
  private readonly layout: Layout;
  private readonly pattern: LabelPattern | undefined;
  private readonly unused: number[];
  /** The rows of the first lines that were read. */
  private readonly first: Placed[] = [];
  /** The last rows, in a ring. */
  private readonly rows: Row[] = [];
  private readonly positions: number[] = [];
  private count = 0;
  /** The latest rows, as far back as all of them break the pattern. */
  private breaking: Placed[] = [];
  private inside: Suspect | undefined;

  constructor(
    layout: Layout,
    private readonly checksTop: boolean,
  ) {
    this.layout = layout;
    this.pattern = labelPattern(layout);
    const used = new Set(layout.fields.map(({ index }) => index));
    this.unused = Array.from({ length: layout.width }, (_, index) => index).filter((index) => !used.has(index));
  }

  watch(row: Row, position: number): void {
    if (this.pattern?.breaks(row)) {
      if (this.breaking.length <= 2 * LONGEST_SUMMARY) this.breaking.push({ row, position });
    } else if (this.breaking.length > 0) {
      this.inside ??= this.amongData(this.pattern as LabelPattern);
      this.breaking = [];
    }
    if (this.count < this.layout.body.length) this.first.push({ row, position });
    this.inside ??= this.markedTotal(row, position);
    const slot = this.count++ % LONGEST_SUMMARY;
    this.rows[slot] = row;
    this.positions[slot] = position;
  }

  /** The first row that seems to be no data, given the columns that were read. */
  find(columns: readonly Float64Array[]): Suspect | undefined {
    const tail = this.rows
      .map((row, k) => ({ row, position: this.positions[k] }))
      .sort((a, b) => a.position - b.position);
    const atFoot = [this.byWord(tail), this.byPattern(), this.bySum(tail, columns), this.byStatistic(tail, columns)];
    const suspects = [...atFoot, this.inside, this.subtotal(columns[0])].filter((suspect) => suspect !== undefined);
    return suspects.sort((a, b) => a.position - b.position)[0];
  }

  private markedTotal(row: Row, position: number): Suspect | undefined {
    for (const index of this.unused) {
      const cell = row.cells[index];
      if (cell?.length > 4 && TOTAL.test(cell)) return { row, position, reason: marked(cell), place: "middle" };
    }
    return undefined;
  }

  /** A label that recurs, and each time with the mean or the sum of the rows since. */
  private subtotal(values: Float64Array): Suspect | undefined {
    for (const index of this.unused) {
      const places = new Map<string, number[]>();
      this.first.forEach(({ row }, k) => {
        const label = row.cells[index];
        if (!places.get(label)?.push(k)) places.set(label, [k]);
      });
      for (const [label, rows] of places) {
        if (rows.length < 2 || !isName(label) || chanceOfSubtotals(values, rows) > SIGNIFICANT_SUBTOTALS) continue;
        const reason = `each row marked ${quote(bare(label))} holds the mean or the sum of the group above it`;
        return { ...this.first[rows[0]], place: "middle", reason };
      }
    }
    return undefined;
  }

  private patternReason({ row }: Placed, { index }: LabelPattern): string {
    const label = bare(row.cells[index] ?? "");
    const found = label ? `the row marked ${quote(label)}` : "the row with no label";
    return `${found} leaves the pattern of column ${index + 1}, so it may be no observation`;
  }

  private amongData(pattern: LabelPattern): Suspect | undefined {
    const [first] = this.breaking;
    const place = this.count === this.breaking.length ? "top" : "middle";
    const suspect = pattern.isIndex || first.row.afterBlank || SUMMARY.test(bare(first.row.cells[pattern.index] ?? ""));
    if (!suspect || (place === "top" && !this.checksTop)) return undefined;
    return { ...first, place, reason: this.patternReason(first, pattern) };
  }

  /** A word that rows further up have too, such as a rating of "average", is a category. */
  private isCategory({ line }: Row, cell: string, index: number): boolean {
    return this.layout.body.some((other) => other.line < line && other.cells[index] === cell);
  }

  private byPattern(): Suspect | undefined {
    const { pattern, breaking } = this;
    if (!pattern || breaking.length === 0 || breaking.length > 2 * LONGEST_SUMMARY) return undefined;
    const { index, isIndex } = pattern;
    const isGroup = ({ row }: Placed): boolean => this.isCategory(row, row.cells[index], index);
    const labels = breaking.map(({ row }) => row.cells[index]);
    if (!isIndex && (breaking.some(isGroup) || !areDistinct(labels))) return undefined;
    return { ...breaking[0], place: "foot", reason: this.patternReason(breaking[0], pattern) };
  }

  private byWord(tail: readonly Placed[]): Suspect | undefined {
    const wordOf = ({ row }: Placed): string | undefined =>
      row.cells.find((cell, index) => SUMMARY.test(bare(cell)) && !this.isCategory(row, cell, index));
    const first = tail[tail.findLastIndex((placed) => !wordOf(placed)) + 1];
    return first && { ...first, place: "foot", reason: marked(wordOf(first) as string) };
  }

  /** How many signs of a summary the rows show: words of their own for labels, and a known word or a form unlike that of the rows above. */
  private signsIn(rows: readonly Row[]): number {
    const [first] = rows;
    if (this.pattern?.isIndex && !this.pattern.breaks(first)) return 0;
    const above = this.layout.body.filter(({ line }) => line < first.line);
    const isWord = (cell: string): boolean => isName(cell) && !/\d/.test(cell);
    const labelled = this.unused.find((index) => {
      const labels = cellsAt(rows, index);
      const earlier = new Set(cellsAt(above, index));
      return areDistinct(labels) && labels.every((label) => isWord(label) && !earlier.has(label));
    });
    const filled = (row: Row): string => filledIndices([row]).join();
    const differs =
      (labelled !== undefined && SUMMARY.test(bare(first.cells[labelled]))) ||
      (first.afterBlank && !above.slice(1).some((row) => row.afterBlank)) ||
      !above.slice(-LONGEST_SUMMARY).some((row) => filled(row) === filled(first)) ||
      (labelled !== undefined && new Set(cellsAt(above, labelled)).size <= above.length / 2);
    return Number(labelled !== undefined) + Number(differs);
  }

  private byStatistic(tail: readonly Placed[], columns: readonly Float64Array[]): Suspect | undefined {
    const [best] = agreements(columns)
      .filter(
        ({ rows, chance }) => chance < 1 && chance < SIGNIFICANT[this.signsIn(tail.slice(-rows).map(({ row }) => row))],
      )
      .sort((a, b) => a.chance - b.chance);
    if (!best) return undefined;
    const start = tail.length - best.rows;
    const holder = best.offset === 0 ? "the row" : `line ${tail[start + best.offset].row.line}`;
    return {
      ...tail[start],
      place: "foot",
      reason: `a summary seems to begin, as ${holder} holds the ${best.name} of the rows above`,
    };
  }

  private bySum(tail: readonly Placed[], columns: readonly Float64Array[]): Suspect | undefined {
    const last = tail[tail.length - 1];
    const summed = this.layout.fields.find((_, i) => endsInItsSum(columns[i]));
    if (!summed) return undefined;
    const reason = `${quote(bare(last.row.cells[summed.index]))} is the sum of the values above it, so the row looks like a total`;
    return { ...last, place: "foot", column: summed.label, reason };
  }
}
