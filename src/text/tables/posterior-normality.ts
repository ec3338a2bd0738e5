import type { PosteriorNormality } from "../../consistency/normality.js";
import type { FailedSize } from "../../simulation/curve.js";
import { rounded } from "../digits.js";
import type { Cell, Table } from "../table.js";

type Point = PosteriorNormality | FailedSize;

function rowOf(point: Point): Cell[] {
  if ("failure" in point) return [point.n, "failed", null, null, null];
  const { n, value, standardError, error, interval, replicates } = point;
  const mass = interval && { value: interval.probability.value, error: interval.probability.standardError + error };
  return [
    n,
    { value, error: standardError + error },
    mass,
    interval && rounded(interval.probability.limit, 1e-6),
    replicates,
  ];
}

export function normalityTable(result: Point | readonly Point[]): Table {
  return {
    titles: ["n", "E|log w − log φ|", "P(interval)", "Φ(b) − Φ(a)", "replicates"],
    rows: [result].flat().map(rowOf),
  };
}
