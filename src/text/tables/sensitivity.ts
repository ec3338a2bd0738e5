import { type Contrast, isResult, placeOf, type Swept } from "../../applications/sensitivity.js";
import type { Table } from "../table.js";
import { comparisonTable } from "./compare.js";
import { posteriorTable, type Summary } from "./posterior.js";

/** The table of the values that did not fail, with those values in a first column. */
export function sweptTable<Result>(points: readonly Swept<Result>[], tabulate: (results: Result[]) => Table): Table {
  const results = points.filter(isResult);
  const { titles, rows } = tabulate(results);
  return {
    titles: [...Object.keys(points[0].set), ...titles],
    rows: rows.map((row, k) => [placeOf(results[k]), ...row]),
  };
}

export function contrastsTable(points: readonly Swept<Contrast>[], tolerance?: number): Table {
  const labelOf = ({ model, against }: Contrast): string => `${model} against ${against}`;
  return sweptTable(points, (rows) => comparisonTable(rows, rows.map(labelOf), tolerance));
}

/** The table of each posterior in turn. */
export function sweptPosteriorTable(
  points: readonly Swept<Summary>[],
  options: Parameters<typeof posteriorTable>[1],
): Table {
  const tables = points.filter(isResult).map((point) => ({ at: placeOf(point), ...posteriorTable(point, options) }));
  return {
    titles: [...Object.keys(points[0].set), ...tables[0].titles],
    rows: tables.flatMap(({ at, rows }) => rows.map((row) => [at, ...row])),
  };
}
