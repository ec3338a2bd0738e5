import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { BLUE, level, type Subplot } from "../draw/subplot.js";
import { checkResults } from "../given.js";
import { barred, type Estimate, having, type Missing, reachOf, sizeAxis, withBars } from "./estimates.js";

export interface RedundancyPoint extends Estimate {
  /** D_n less n times the divergence of the closest θ. */
  readonly excess?: number;
  /** The theorem's prediction. */
  readonly expansion?: number | null;
}

/**
 * D_n against log n beside the expansion, and below it their difference. For a misspecified model it draws the excess,
 * since n times the divergence would hide all else.
 *
 * @example plotRedundancy(await redundancyCurve(m, { truth, sizes: [10, 100, 1000] }))
 */
export function plotRedundancy(curve: readonly (RedundancyPoint | Missing)[], options?: PlotOptions): SVGSVGElement {
  checkResults(curve, "redundancyCurve", "n");
  const points = having<RedundancyPoint>("value", curve);
  const last = points.findLast(({ excess }) => excess !== undefined);
  const divergence = last ? (last.value - (last.excess as number)) / last.n : 0;
  const name = divergence > 0 ? "Dₙ − nK" : "Dₙ";
  const expanded = points.flatMap(({ expansion, ...point }) => (expansion == null ? [] : { expansion, ...point }));
  const x = sizeAxis(curve);
  const values: Subplot = {
    x,
    y: { label: `${divergence > 0 ? "excess" : "redundancy"} ${name} (nats)` },
    series: [
      {
        label: "Clarke–Barron expansion",
        kind: "dashed",
        points: expanded.map(({ n, expansion }) => ({ x: n, y: expansion - n * divergence })),
      },
      {
        label: withBars(name, points),
        kind: "dots",
        color: BLUE,
        points: points.map((each) => barred(each.n, each.excess ?? each.value - each.n * divergence, reachOf(each))),
      },
    ],
  };
  const gaps = expanded.map((each) => barred(each.n, each.value - each.expansion, reachOf(each)));
  const gap: Subplot = {
    x,
    y: { label: "Dₙ − expansion (nats)" },
    series: [level(0), { kind: "dots", color: BLUE, points: gaps }],
  };
  const hasNone = points.length > 0 && expanded.length === 0 && points.some(({ expansion }) => expansion === null);
  return figure("The redundancy against the sample size", hasNone ? [values] : [values, gap], options);
}
