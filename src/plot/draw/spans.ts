import { type Axis, BLUE, type Series, type Subplot } from "./subplot.js";

/** A named row: a line between two values, and a dot. */
export interface Span {
  readonly name: string;
  readonly from: number | null;
  readonly to: number | null;
  readonly at: number | null;
}

/** A row that runs from 0 to its dot. */
export const bar = (name: string, value: number | null): Span => ({ name, from: 0, to: value, at: value });

/** Named rows, from the top down, over any `references`. */
export function spans(x: Axis, rows: readonly Span[], ...references: Series[]): Subplot {
  const lines = rows.flatMap(({ from, to }, row) => [from, to, null].map((end) => ({ x: end ?? NaN, y: row })));
  return {
    x,
    y: { label: "", names: rows.map(({ name }) => name) },
    series: [
      ...references,
      { kind: "line", color: BLUE, points: lines },
      { kind: "dots", color: BLUE, points: rows.map(({ at }, row) => ({ x: at ?? NaN, y: row })) },
    ],
  };
}
