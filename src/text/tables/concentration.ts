import type { Concentration } from "../../consistency/concentration.js";
import type { FailedSize } from "../../simulation/curve.js";
import { rounded } from "../digits.js";
import type { Cell, Table } from "../table.js";

function rowOf(point: Concentration | FailedSize): Cell[] {
  if ("failure" in point) return [point.n, "failed", null, null, null];
  const { n, value, standardError, error, rate, probability, replicates } = point;
  const share = probability && { value: probability.value, error: probability.standardError };
  return [n, { value, error: standardError + error }, rounded(rate, 1e-6), share, replicates];
}

export function concentrationTable(points: readonly (Concentration | FailedSize)[]): Table {
  return {
    titles: ["n", "−log tail / n", "rate", "P(tail > exp(−nr))", "replicates"],
    rows: points.map(rowOf),
  };
}
