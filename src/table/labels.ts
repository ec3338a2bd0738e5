// The first column often labels the rows: 1, 2, 3, or P01, P02, or dates. A row that breaks the pattern may be no data.
import { bare, isName, isNumber, isPlaceholder } from "./cells.js";
import { areDistinct, cellsAt, countsRows, filledIndices, firstTable, isWhole } from "./head.js";
import type { Layout } from "./layout.js";
import type { Row } from "./rows.js";

/** Fewer cells than these show no pattern: where only their digits differ, and where their words do too. */
const [FEWEST_LABELS, FEWEST_WORDED] = [2, 5];
/** The mean number of rows that makes groups a pattern. */
const LEAST_GROUP = 3;
/** Labels are looked for in this many of the first columns. */
const LABEL_COLUMNS = 4;

export interface LabelPattern {
  readonly index: number;
  /** Whether the labels are surely no measurements, among which a word such as "control" can stand. */
  readonly isIndex: boolean;
  breaks(row: Row): boolean;
}

const shapeOf = (cell: string): string => (isNumber(cell) ? "9" : cell.replace(/\p{L}+/gu, "a").replace(/\d+/g, "9"));

/** Labels that have digits, in one shape. */
function numberedPattern(cells: readonly string[], index: number): LabelPattern | undefined {
  const withDigits = cells.filter((cell) => /\d/.test(cell));
  if (withDigits.length < FEWEST_LABELS) return undefined;
  const shape = shapeOf(withDigits[1]);
  const labels = withDigits.filter((cell) => shapeOf(cell) === shape);
  const span = cells.lastIndexOf(labels[labels.length - 1]) - cells.indexOf(labels[0]) + 1;
  const stems = new Set(labels.map((label) => label.replace(/\P{L}/gu, "")));
  if (labels.length < Math.max(stems.size > 1 ? FEWEST_WORDED : FEWEST_LABELS, (2 * span) / 3)) return undefined;

  const isIndex = areDistinct(labels) && (shape !== "9" || countsRows(labels));
  const blanksBreak = isIndex && !cells.slice(0, span).includes("");
  return {
    index,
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

/** Names of groups, each of which has several rows. Only those at the foot may stand alone. */
function groupedPattern(cells: readonly string[], index: number): LabelPattern | undefined {
  const groups = new Set(cells.filter((cell, k) => cells.indexOf(cell) < k));
  const grouped = cells.slice(0, cells.findLastIndex((cell) => groups.has(cell)) + 1);
  if (groups.size === 0 || grouped.length < LEAST_GROUP * groups.size) return undefined;
  if (!grouped.every((cell) => groups.has(cell) && isName(cell))) return undefined;
  const isNew = (label: string): boolean => !groups.has(label) && /^\p{L}/u.test(label) && !isPlaceholder(label);
  return { index, isIndex: false, breaks: (row) => isNew(bare(row.cells[index] ?? "")) };
}

/** The pattern of a column that is not used: an index wherever it lies, or any in the first column. */
export function labelPattern({ body, fields }: Layout): LabelPattern | undefined {
  const rows = firstTable(body);
  const [first, ...others] = filledIndices(rows).slice(0, LABEL_COLUMNS);
  const isUnused = (index: number): boolean => index !== undefined && fields.every((field) => field.index !== index);
  const numbered = [first, ...others].filter(isUnused).map((index) => numberedPattern(cellsAt(rows, index), index));
  const ofFirst = isUnused(first) ? (numbered[0] ?? groupedPattern(cellsAt(rows, first), first)) : undefined;
  // Labels lie to the left of the values. A code to their right may be a remark, and absent.
  return numbered.find((pattern) => pattern?.isIndex && fields.some(({ index }) => index > pattern.index)) ?? ofFirst;
}
