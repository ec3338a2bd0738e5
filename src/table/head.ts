// A file's first lines, from which its layout is found.
import { bare, isNumber, isPlaceholder } from "./cells.js";
import type { Delimiter } from "./options.js";
import { isBlank, type Row } from "./rows.js";

/** The first lines as one delimiter splits them. */
export interface Split {
  readonly delimiter: Delimiter;
  /** Where the rows have names, it starts with an empty cell above them. */
  readonly header: Row | undefined;
  /** The rows above the header, and those of the table below it. */
  readonly titles: readonly Row[];
  readonly body: readonly Row[];
  /** Whether the rows start with names that the header has no cell for, and if so how sure that is. */
  readonly rowNames?: RowNames;
}

export type RowNames = "certain" | "likely" | "doubtful";

export const fold = (name: string): string => bare(name).replace(/^# /, "").normalize().toLowerCase();

export function indicesOf(rows: readonly Row[]): number[] {
  return Array.from({ length: Math.max(0, ...rows.map((row) => row.cells.length)) }, (_, index) => index);
}

/** The columns that are not empty throughout. */
export function filledIndices(rows: readonly Row[]): number[] {
  return indicesOf(rows).filter((index) => rows.some((row) => !isBlank(row.cells[index] ?? "")));
}

export const cellsAt = (rows: readonly Row[], index: number): string[] =>
  rows.map((row) => bare(row.cells[index] ?? ""));

export const hasNumber = (row: Row): boolean => row.cells.some(isNumber);

/** Rows that are unlikely to be titles. */
export const laterHalf = (rows: readonly Row[]): Row[] => rows.slice(rows.length >> 1);

/** The first run of rows with values. It ends where notes or a second table begin. */
export function firstTable(body: readonly Row[]): Row[] {
  const hasValue = (row: Row): boolean =>
    row.cells.some((cell) => isNumber(cell) || (!isBlank(cell) && isPlaceholder(cell)));
  const start = body.findIndex(hasValue);
  if (start < 0) return [];
  const isNote = (row: Row): boolean => row.afterBlank && row.cells.length !== body[start].cells.length;
  const end = body.findIndex((row, k) => k > start && (isNote(row) || !hasValue(row)));
  return body.slice(start, end < 0 ? undefined : end);
}

export function hasNames(row: Row | undefined, names: readonly string[] | undefined): boolean {
  const cells = new Set(row?.cells.map(fold));
  return names?.every((name) => cells.has(fold(name))) ?? false;
}

/** The columns that hold some numbers, and no more cells of text than of numbers. */
export function numericIndices(rows: readonly Row[]): number[] {
  return indicesOf(rows).filter((index) => {
    const cells = rows.map((row) => row.cells[index]).filter((cell) => !isPlaceholder(cell));
    return cells.length > 0 && 2 * cells.filter(isNumber).length >= cells.length;
  });
}

export const isWhole = (cell: string): boolean => /^\d+$/.test(cell);

export const areDistinct = (cells: readonly string[]): boolean => new Set(cells).size === cells.length;

/** Whether the cells are consecutive whole numbers. */
export const countsRows = (cells: readonly string[]): boolean =>
  cells.every((cell, k) => isWhole(cell) && Number(cell) === Number(cells[0]) + k);
