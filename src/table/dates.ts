// Dates are never read as data. They show which column is no asset, and which way a table of prices runs.
import { cellsAt, filledIndices, firstTable } from "./head.js";
import type { MixedColumns, Reading } from "./options.js";
import type { Row } from "./rows.js";

export const isYear = (cell: string): boolean => /^(?:18|19|20)\d\d$/.test(cell);

/** 20240105 or 202401. */
export const isPackedDate = (cell: string): boolean => /^(?:18|19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?$/.test(cell);

const fromParts = (year: number, month: number, day: number): number =>
  month <= 12 && day <= 31
    ? Date.UTC(year < 100 ? year + (year < 70 ? 2000 : 1900) : year, month - 1, day)
    : Number.NaN;

/** A cell's time if the day comes before the month, and if after. NaN where it is then no date. */
function timesOf(cell: string): [dayFirst: number, monthFirst: number] {
  const [a, b, c] = /^(\d\d?)[./-](\d\d?)[./-](\d\d|\d{4})\b/.exec(cell)?.slice(1).map(Number) ?? [];
  if (a) return [fromParts(c, b, a), fromParts(c, a, b)];
  const spelled = isPackedDate(cell) ? cell.replace(/^(\d{4})(\d\d)(\d\d)?/, "$1/$2/$3") : cell;
  const time = /\b(?:18|19|20)\d\d\b|-\p{L}{3}-/u.test(spelled) ? Date.parse(spelled) : Number.NaN;
  return [time, time];
}

/** Whether the cells are dates that run backwards, and cannot be read so that they run forwards. */
function runBackwards(cells: readonly string[]): boolean {
  const times = cells.map(timesOf);
  const runs = (sign: number): boolean =>
    [0, 1].some((way) => times.every((time, k) => k === 0 || sign * (time[way] - times[k - 1][way]) >= 0));
  return runs(-1) && !runs(1);
}

/** Whether one of the first two columns has such dates. */
export function isNewestFirst(body: readonly Row[], fields: readonly { readonly index: number }[]): boolean {
  const rows = firstTable(body);
  const unused = filledIndices(rows)
    .slice(0, 2)
    .filter((index) => fields.every((field) => field.index !== index));
  return unused.some((index) => runBackwards(cellsAt(rows, index)));
}

/** The columns in the order of time, since many sources of prices put the newest first. */
export function oldestFirst<Found extends MixedColumns>(
  { columns, newestFirst }: Reading<Found>,
  onNotice: (message: string) => void,
): Found {
  if (!newestFirst) return columns;
  onNotice("The dates run backwards, so the rows were taken from the last to the first.");
  return Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values.toReversed()])) as Found;
}
