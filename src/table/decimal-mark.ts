// Where no value that is used shows the decimal mark, 3.040 is about three or about three thousand.
import { isNumber, readingsOf } from "./cells.js";
import { cellsAt, numericIndices } from "./head.js";
import type { Layout } from "./layout.js";
import type { DecimalMark } from "./options.js";

/** The numbers of the columns that are not used, percentages and those with a unit among them. */
function neighboursOf({ body, fields }: Layout): string[] {
  const withoutUnit = (cell: string): string => cell.replace(/(?<=\d)\s?(?:%|[\p{L}°/]+)$/u, "");
  const rows = body.map((row) => ({ ...row, cells: row.cells.map(withoutUnit) }));
  const used = new Set(fields.map(({ index }) => index));
  return numericIndices(rows).flatMap((index) => (used.has(index) ? [] : cellsAt(rows, index).filter(isNumber)));
}

/** 987 among 3.040 and 2.470: whole numbers, of which only the larger have a point. */
function mixesMagnitudes({ body, fields }: Layout): boolean {
  return fields.some(({ index }) => {
    const cells = cellsAt(body, index);
    const has = (pattern: RegExp): boolean => cells.some((cell) => pattern.test(cell));
    return has(/^-?\d{3}$/) && has(/^-?\d\.\d{3}$/) && !has(/^-?\d{3}\.\d{3}$/);
  });
}

/** The mark that the rest of the first lines shows, or nothing where it stays in doubt. */
export function markFromContext(layout: Layout, hasDoubtfulComma: boolean): DecimalMark | undefined {
  const neighbours = neighboursOf(layout);
  const readings = neighbours.map(readingsOf);
  const point = readings.some(([, withComma]) => Number.isNaN(withComma));
  const comma = readings.some(([withPoint]) => Number.isNaN(withPoint));
  // Between commas, a quoted "1,2" beside 3.040 may well be a list.
  if (comma) return point || (layout.delimiter === "," && !hasDoubtfulComma) ? undefined : ",";
  if (point) return ".";
  // Semicolons come with decimal commas. With no comma in sight, a point is taken at face value.
  const seesComma = hasDoubtfulComma || layout.delimiter === ";" || neighbours.some((cell) => cell.includes(","));
  return seesComma || mixesMagnitudes(layout) ? undefined : ".";
}
