import { isResult, placeOf, type Swept } from "../../applications/sensitivity.js";
import { flattened } from "../../text/table.js";
import type { Summary } from "../../text/tables/posterior.js";
import type { Band } from "../pictures/bands.js";
import type { CredibleInterval } from "../pictures/forest.js";

const MOST_BANDS = 4;
/** The share of its width by which an interval must move to be worth a subplot. */
const NOTICEABLE = 0.05;

/** Of a summary at the default levels. */
export function intervalsOf({ quantiles }: Summary): CredibleInterval[] {
  const [lower, median, upper] = quantiles.map(({ values }) => new Map(flattened(values) as [string, number | null][]));
  return Array.from(median, ([name, value]) => ({
    name,
    lower: lower.get(name) ?? null,
    median: value,
    upper: upper.get(name) ?? null,
  }));
}

function moves({ points }: Band): boolean {
  const [lowers, uppers] = (["lower", "upper"] as const).map((end) => points.flatMap((point) => point[end] ?? []));
  const range = (values: number[]): number => Math.max(...values) - Math.min(...values);
  return Math.max(range(lowers), range(uppers)) > NOTICEABLE * range([...lowers, ...uppers]);
}

/** The first few quantities that move with the value, or of all if none does. */
export function bandsOf(points: readonly Swept<Summary>[]): Band[] {
  const rows = points.map((point) => new Map(isResult(point) ? intervalsOf(point).map((row) => [row.name, row]) : []));
  const all = Array.from(new Set(rows.flatMap((row) => [...row.keys()])), (quantity) => ({
    name: Object.keys(points[0].set)[0],
    quantity,
    points: points.map((point, k) => ({ at: placeOf(point), ...rows[k].get(quantity) })),
  }));
  return (all.some(moves) ? all.filter(moves) : all).slice(0, MOST_BANDS);
}
