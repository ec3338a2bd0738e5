import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { BLUE, level, ORANGE, type Series, type Subplot } from "../draw/subplot.js";
import { checkResults } from "../given.js";
import { barred, type Estimate, having, type Missing, reachOf, sizeAxis, withBars } from "./estimates.js";

export interface RedundancyPoint extends Estimate {
  /** D_n less n times the divergence of the closest θ. */
  readonly excess?: number;
  /** The theorem's prediction. */
  readonly expansion?: number | null;
  /** The term c/n, to draw beside the gap. */
  readonly nextTerm?: number | null;
  /** A result of `learningCoefficient`, whose line is drawn through the last point. */
  readonly growth?: {
    /** The multiple of log n. */
    readonly lambda: number;
    /** One more than the multiple of −log log n. */
    readonly multiplicity: number;
  } | null;
}

/** Values at sizes from the first to the last of the points that are at least `least`, close enough to look smooth. */
function along(points: readonly RedundancyPoint[], least: number, f: (n: number) => number): Series["points"] {
  const [first, last] = [Math.max(points[0].n, least), points[points.length - 1].n];
  return Array.from({ length: first < last ? 65 : 0 }, (_, k) => first * (last / first) ** (k / 64)).map((x) => ({
    x,
    y: f(x),
  }));
}

function growthOf(points: readonly RedundancyPoint[]): Series[] {
  const last = points.at(-1);
  if (!last?.growth) return [];
  const { lambda, multiplicity } = last.growth;
  const shape = (n: number): number => lambda * Math.log(n) - (multiplicity - 1) * Math.log(Math.log(n));
  const logs = multiplicity > 1 ? ` − ${multiplicity > 2 ? `${multiplicity - 1} ` : ""}log log n` : "";
  const label = `${Number(Number(lambda).toFixed(2))} log n${logs} + constant`;
  return [
    { label, kind: "dashed", isClipped: true, points: along(points, 3, (n) => last.value + shape(n) - shape(last.n)) },
  ];
}

function nextTermOf(points: readonly RedundancyPoint[]): Series[] {
  const known = points.find(({ nextTerm }) => nextTerm != null);
  if (!known) return [];
  const line = along(points, 1, (n) => (Number(known.nextTerm) * known.n) / n);
  return [{ label: "next term, c/n", kind: "line", color: ORANGE, isClipped: true, points: line }];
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
      ...growthOf(points),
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
    series: [level(0), ...nextTermOf(points), { kind: "dots", color: BLUE, points: gaps }],
  };
  const hasNone = points.length > 0 && expanded.length === 0 && points.some(({ expansion }) => expansion === null);
  return figure("The redundancy against the sample size", hasNone ? [values] : [values, gap], options);
}
