import type { LogRatioCurve } from "../curves/log-ratio.js";
import { numeral } from "../draw/axis.js";
import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { BLUE, type Subplot } from "../draw/subplot.js";
import { checkResult } from "../given.js";
import { BAR, barred } from "./estimates.js";

/**
 * The simulated law of (1.7) over its chi-square limit: the density, and below it the upper tail.
 *
 * @example plotLogRatioLaw(logRatioCurve(await logRatioLaw(m, { truth, n: 1e4 })))
 */
export function plotLogRatioLaw(curve: LogRatioCurve, options?: PlotOptions): SVGSVGElement {
  checkResult(curve, "logRatioCurve", "weights", "bins", "tail", "limit");
  const { n, weights, bins, tail, limit } = curve;
  const x = { label: "log m/p₀ less its mean (nats)", including: [limit[0].value, limit[limit.length - 1].value] };
  const d = weights.length;
  const label = weights.every((weight) => weight === 1) ? `limit ½(χ² − ${d}), ${d} d.f.` : "limit ½Σλ(Z² − 1)";
  const densities: Subplot = {
    x,
    y: { label: "density (per nat)", including: [0, 1.1 * Math.max(...bins.map(({ density }) => density))] },
    series: [
      {
        label: `simulated at n = ${numeral(n)}`,
        kind: "bars",
        color: BLUE,
        points: bins.map(({ value, density }) => ({ x: value, y: density })),
        isClipped: true,
      },
      { label, kind: "dashed", points: limit.map(({ value, density }) => ({ x: value, y: density })), isClipped: true },
    ],
  };
  const shares = tail.map(({ value, above, standardError }) => barred(value, above, 2 * standardError));
  const tails: Subplot = {
    x,
    y: { label: "upper tail probability", log: true },
    series: [
      { label: `simulated ${BAR}`, kind: "band", color: BLUE, points: shares, isClipped: true },
      { kind: "line", color: BLUE, points: shares },
      { label: "limit", kind: "dashed", points: limit.map(({ value, above }) => ({ x: value, y: above })) },
    ],
  };
  return figure("The law of the log ratio over its chi-square limit", [densities, tails], options);
}
