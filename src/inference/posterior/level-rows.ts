import { cached } from "../../cached.js";
import type { Observations } from "../data.js";

/** The numbers of each level's rows. */
const rowsByLevel = cached(({ points }: Observations, column: number): number[][] => {
  const lists: number[][] = [];
  for (const [row, code] of points.columns[column].entries()) {
    lists[code] ??= [];
    lists[code].push(row);
  }
  return lists;
});

/** The rows in which the index `column` has one level. */
export function rowsOfLevel(data: Observations, column: number, code: number): Observations {
  const rows = rowsByLevel(data, column)[code] ?? [];
  const own = (values: Float64Array): Float64Array => Float64Array.from(rows, (row) => values[row]);
  const weights = data.points.weights && own(data.points.weights);
  const points = { count: rows.length, columns: data.points.columns.map(own), weights };
  return { n: weights?.reduce((sum, weight) => sum + weight, 0) ?? rows.length, points };
}
