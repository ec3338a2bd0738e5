import { growthOptimal } from "../../applications/portfolio/growth-optimal.js";
import { type PricesOption, prices, type Returns, readReturns } from "../../applications/portfolio/returns.js";
import { readOptions } from "../../options.js";
import type { Benchmark } from "../pictures/wealth.js";

/** More lines could not be told apart. */
const MOST_ASSETS = 4;

/** The log wealth of the best constant portfolio in hindsight, and of the four best assets held alone. */
export function wealthBenchmarks(returns: Returns, options?: PricesOption): Benchmark[] {
  const { count, columns } = readReturns(returns, readOptions(options, { prices }).prices);
  if (count === 0) return [];
  function pathOf(relative: (period: number) => number): Float64Array {
    const logPath = new Float64Array(count + 1);
    for (let period = 0; period < count; period++) logPath[period + 1] = logPath[period] + Math.log(relative(period));
    return logPath;
  }
  const { weights } = growthOptimal(returns, options);
  const best = pathOf((period) => weights.reduce((sum, weight, i) => sum + weight * columns[i][period], 0));
  const assets = columns.map((column, i) => ({
    label: Array.isArray(returns) ? `asset ${i + 1}` : Object.keys(returns)[i],
    logPath: pathOf((period) => column[period]),
  }));
  assets.sort((a, b) => b.logPath[count] - a.logPath[count] || 0);
  return [{ label: "best constant portfolio", logPath: best }, ...assets.slice(0, MOST_ASSETS)];
}
