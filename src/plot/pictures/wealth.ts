import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { COLORS, level, type Series, type Subplot } from "../draw/subplot.js";
import { checkResult, checkResults } from "../given.js";
import { decimated } from "./decimated.js";

export interface Benchmark {
  /** Its name in the legend. */
  readonly label: string;
  /** The log of its wealth after 0, 1, …, n periods. */
  readonly logPath: ArrayLike<number>;
}

/** A result of `universalPortfolio`, or of `bayesPortfolio` on a history. */
export interface Wealth {
  /** The log of the wealth after 0, 1, …, n periods. */
  readonly logPath: ArrayLike<number>;
  /** The same for the optimal portfolio. */
  readonly logOptimalPath?: ArrayLike<number>;
  /** Other strategies to draw beside it, as from `wealthBenchmarks`. */
  readonly benchmarks?: readonly Benchmark[];
}

/**
 * The log of the wealth in each period; and below a Bayes portfolio's, how far it falls short of the optimal one's.
 *
 * @example plotWealth({ ...universalPortfolio(returns), benchmarks: wealthBenchmarks(returns) })
 */
export function plotWealth(wealth: Wealth, options?: PlotOptions): SVGSVGElement {
  checkResult(wealth, "a portfolio on a history", "logPath");
  const { logPath, logOptimalPath, benchmarks = [] } = wealth;
  checkResults(benchmarks, "wealthBenchmarks", "label", "logPath");
  const label = logOptimalPath ? "Bayes portfolio" : "universal portfolio";
  const others = logOptimalPath ? [{ label: "optimal portfolio", logPath: logOptimalPath }, ...benchmarks] : benchmarks;
  const series: Series[] = [
    { label, kind: "line", color: COLORS[0], points: decimated(logPath) },
    ...others.map(({ label, logPath }, k): Series => {
      return { label, kind: "thin", color: COLORS[1 + (k % (COLORS.length - 1))], points: decimated(logPath) };
    }),
  ];
  const x = { label: "period" };
  const subplots: Subplot[] = [{ x, y: { label: "log wealth, from 1 (nats)" }, series }];
  if (logOptimalPath) {
    const points = decimated(Float64Array.from(logOptimalPath).map((optimal, period) => optimal - logPath[period]));
    subplots.push({
      x,
      y: { label: "shortfall log S*/S (nats)" },
      series: [level(0), { kind: "line", color: COLORS[0], points }],
    });
  }
  return figure("The wealth in each period", subplots, options);
}
