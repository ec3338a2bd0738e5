// Whether stored rows are those of a run, whatever kernel wrote them. A replicate's random numbers depend only on the
// seed and its number, so computing it again gives the same sample, and the same integrals to within their errors.
import { cached } from "../../cached.js";
import type { Executor, Run } from "../../simulation/executor.js";
import { type Column, columnsOf } from "./columns.js";
import type { StoredRun } from "./contents.js";

/** How many evenly spaced rows are computed again, and the most that are for being extreme. */
const [SPACED, EXTREME] = [16, 32];
/** The share of its column's range by which a sum over the sample may differ, and a mode. */
const [STATISTIC_SHARE, MODE_SHARE] = [1e-6, 1e-2];
/** Relative to a number, or to 1 if that is more. */
const ROUNDING = 1e-11;
/** How many times the largest new error a stored one may be, where it misses the tolerance. */
const ERROR_RATIO = 10;

interface Survey {
  /** The rows to compute again, by their index. */
  readonly probes: Map<number, Float64Array>;
  /** Of each column's finite values. */
  readonly ranges: number[];
}

/** The rows with a column's extremes are included, since runs of rare events differ only there. */
const survey = cached((stored: StoredRun): Survey => {
  type Row = [index: number, row: Float64Array];
  const [spaced, least, most]: Row[][] = [[], [], []];
  const [lows, highs] = [Infinity, -Infinity].map((start) => new Float64Array(stored.width).fill(start));
  const step = Math.max(1, (stored.replicates - 1) / (SPACED - 1));
  let seen = 0;
  for (const entry of stored.rows()) {
    if (seen++ === Math.round(spaced.length * step)) spaced.push(entry);
    entry[1].forEach((value, k) => {
      if (!least[k] || value < least[k][1][k]) least[k] = entry;
      if (!most[k] || value > most[k][1][k]) most[k] = entry;
      if (Number.isFinite(value)) [lows[k], highs[k]] = [Math.min(lows[k], value), Math.max(highs[k], value)];
    });
  }
  // The integrals come last in a row, and matter most.
  const extremes = least.flatMap((entry, k) => [entry, most[k]]).slice(-EXTREME);
  return {
    probes: new Map([...spaced, ...extremes].map(([index, row]) => [index, row.slice()])),
    ranges: Array.from(highs, (high, k) => Math.max(0, high - lows[k])),
  };
});

async function recompute(executor: Executor, run: Run, index: number): Promise<Float64Array> {
  const batches = executor.open({ ...run, span: { first: run.span.first + index, wanted: () => 1 } });
  try {
    return (await batches.next()).value as Float64Array;
  } finally {
    await batches.return();
  }
}

/** Computes some of the stored rows again. Gives how many if all of them agree, and else 0. */
export async function verify(stored: StoredRun, run: Run, executor: Executor): Promise<number> {
  if (stored.width !== run.experiment.width) return 0;
  const columns = columnsOf(run.experiment);
  const { probes, ranges } = survey(stored);
  // A row that never varies says nothing of the sample behind it.
  if (probes.size < stored.replicates && ranges.every((range) => range === 0)) return 0;

  function allowance({ role, tolerance }: Column, k: number, old: Float64Array, now: Float64Array): number {
    if (role === "statistic") return STATISTIC_SHARE * ranges[k];
    if (role === "mode") return run.experiment.usesModes ? MODE_SHARE * ranges[k] : Infinity;
    if (role === "error") return Number.isFinite(old[k]) && Number.isFinite(now[k]) ? Infinity : 0;
    return Math.max(tolerance, old[k + 1] + now[k + 1]);
  }
  const agree = (old: Float64Array, now: Float64Array): boolean =>
    columns.every((column, k) => {
      const most =
        allowance(column, k, old, now) + ROUNDING * Math.max(1, Math.min(Math.abs(old[k]), Math.abs(now[k])));
      return Object.is(old[k], now[k]) || most === Infinity || Math.abs(old[k] - now[k]) <= most;
    });

  const fresh: Float64Array[] = [];
  for (const [index, old] of probes) {
    const now = await recompute(executor, run, index);
    if (!agree(old, now)) return 0;
    fresh.push(now);
  }
  const largest = (rows: Iterable<Float64Array>, k: number): number => Math.max(...Array.from(rows, (row) => row[k]));
  const isTooRough = ({ role, tolerance }: Column, k: number): boolean =>
    role === "error" && largest(probes.values(), k) > Math.max(tolerance, ERROR_RATIO * largest(fresh, k), ROUNDING);
  return columns.some(isTooRough) ? 0 : probes.size;
}
