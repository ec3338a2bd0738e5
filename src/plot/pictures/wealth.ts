import { figure, type PlotOptions } from "../draw/figure.js";
import { COLORS, type Series } from "../draw/panel.js";

export interface Benchmark {
  readonly label: string;
  readonly logPath: ArrayLike<number>;
}

/** A result of `universalPortfolio`, or of `bayesPortfolio` on a history. */
export interface Wealth {
  readonly path: ArrayLike<number>;
  readonly logPath?: ArrayLike<number>;
  readonly optimalPath?: ArrayLike<number>;
  /** Other strategies to draw beside it, as from `wealthBenchmarks`. */
  readonly benchmarks?: readonly Benchmark[];
}

const byPeriod = (logs: ArrayLike<number>) => Array.from(logs, (y, x) => ({ x, y }));
const logsOf = (path: ArrayLike<number>): Float64Array => Float64Array.from(path).map(Math.log);

/**
 * The log of the wealth in each period.
 *
 * @example plotWealth({ ...universalPortfolio(returns), benchmarks: wealthBenchmarks(returns) })
 */
export function plotWealth(
  { path, logPath, optimalPath, benchmarks = [] }: Wealth,
  options?: PlotOptions,
): SVGSVGElement {
  const label = optimalPath ? "Bayes portfolio" : "universal portfolio";
  const others = optimalPath
    ? [{ label: "optimal portfolio", logPath: logsOf(optimalPath) }, ...benchmarks]
    : benchmarks;
  const series: Series[] = [
    { label, kind: "line", color: COLORS[0], points: byPeriod(logPath ?? logsOf(path)) },
    ...others.map(({ label, logPath }, k): Series => {
      return { label, kind: "thin", color: COLORS[1 + (k % (COLORS.length - 1))], points: byPeriod(logPath) };
    }),
  ];
  const panel = { x: { label: "period" }, y: { label: "log wealth, from 1 (nats)" }, series };
  return figure("The wealth in each period", [panel], options);
}
