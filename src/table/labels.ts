// The first column often labels the rows: 1, 2, 3, or P01, P02, or dates. A row that breaks the pattern may be no data.
import { bare, isName, isNumber, isPlaceholder } from "./cells.js";
import { areDistinct, cellsAt, countsRows, filledIndices, firstTable, isWhole } from "./head.js";
import type { Layout } from "./layout.js";
import type { Row } from "./rows.js";

/** Fewer cells than these show no pattern: where only their digits differ, and where their words do too. */
const [FEWEST_LABELS, FEWEST_WORDED] = [2, 5];

export interface LabelPattern {
  readonly index: number;
  /** Whether no two rows have the same label, as with numbers of subjects and unlike numbers of groups. */
  readonly isKey: boolean;
  /** Whether the labels are surely no measurements, among which a word such as "control" can stand. */
  readonly isIndex: boolean;
  breaks(row: Row): boolean;
}

const shapeOf = (cell: string): string => (isNumber(cell) ? "9" : cell.replace(/\p{L}+/gu, "a").replace(/\d+/g, "9"));

/** The pattern of the first column, if it is not used and its cells have digits in one shape. */
export function labelPattern({ body, fields }: Layout): LabelPattern | undefined {
  const rows = firstTable(body);
  const [index] = filledIndices(rows);
  if (index === undefined || fields.some((field) => field.index === index)) return undefined;
  const cells = cellsAt(rows, index);
  const withDigits = cells.filter((cell) => /\d/.test(cell));
  if (withDigits.length < FEWEST_LABELS) return undefined;
  const shape = shapeOf(withDigits[1]);
  const labels = withDigits.filter((cell) => shapeOf(cell) === shape);
  const span = cells.lastIndexOf(labels[labels.length - 1]) - cells.indexOf(labels[0]) + 1;
  const stems = new Set(labels.map((label) => label.replace(/\P{L}/gu, "")));
  if (labels.length < Math.max(stems.size > 1 ? FEWEST_WORDED : FEWEST_LABELS, (2 * span) / 3)) return undefined;

  const isKey = areDistinct(labels);
  const isIndex = isKey && (shape !== "9" || countsRows(labels));
  const blanksBreak = isIndex && !cells.slice(0, span).includes("");
  return {
    index,
    isKey,
    isIndex,
    breaks({ cells }) {
      const cell = cells[index] ?? "";
      if (isWhole(cell)) return false;
      // Such as "Q1" or "25%" under numbers.
      if (/\d/.test(cell)) return !/[a%]/.test(shape) && /^\s*\p{L}|%/u.test(cell);
      return isPlaceholder(cell) ? blanksBreak && bare(cell) === "" : isName(cell);
    },
  };
}
