import * as Plot from "@observablehq/plot";
import type { Kind, Point, Series } from "./panel.js";

/** How each kind looks, in a panel and in the legend. */
export const STROKES: Partial<Record<Kind, { strokeWidth: number; strokeDasharray?: string }>> = {
  line: { strokeWidth: 2 },
  thin: { strokeWidth: 1 },
  dashed: { strokeWidth: 1.5, strokeDasharray: "6 4" },
  dotted: { strokeWidth: 1.5, strokeDasharray: "1 4" },
  level: { strokeWidth: 1, strokeDasharray: "3 3" },
  upright: { strokeWidth: 1, strokeDasharray: "3 3" },
};
export const OPACITIES: Partial<Record<Kind, number>> = { band: 0.2, bars: 0.45 };

/** Runs of points are cut to their first, lowest, highest and last, which leaves a line as it looks. */
export function thinned(points: readonly Point[], runs: number): readonly Point[] {
  const size = Math.ceil(points.length / runs);
  if (size <= 4) return points;
  const kept: Point[] = [];
  for (let first = 0; first < points.length; first += size) {
    const last = Math.min(first + size, points.length) - 1;
    let [lowest, highest] = [first, first];
    for (let k = first; k <= last; k++) {
      if (Number(points[k].y) < Number(points[lowest].y)) lowest = k;
      if (Number(points[k].y) > Number(points[highest].y)) highest = k;
    }
    for (const k of new Set([first, lowest, highest, last].sort((a, b) => a - b))) kept.push(points[k]);
  }
  return kept;
}

/** `floor` is the bottom of the panel, where a bar ends if the axis does not reach its lower end. */
export function marksOf({ kind, color = "currentColor", points, isClipped }: Series, floor: number): Plot.Markish {
  const data = [...points];
  const stroke = { stroke: color, ...STROKES[kind], clip: isClipped };
  const fill = { fill: color, fillOpacity: OPACITIES[kind], clip: isClipped };
  if (kind === "level") return Plot.ruleY(data, { y: "y", ...stroke });
  if (kind === "upright") return Plot.ruleX(data, { x: "x", ...stroke });
  if (kind === "band") return Plot.areaY(data, { x: "x", y1: "low", y2: "high", ...fill });
  if (kind === "bars") {
    const half = (data[1].x - data[0].x) / 2;
    return Plot.rect(data, { x1: ({ x }) => x - half, x2: ({ x }) => x + half, y1: 0, y2: "y", inset: 0.25, ...fill });
  }
  if (kind !== "dots") return Plot.line(data, { x: "x", y: "y", ...stroke });
  const barred = data.filter(({ y, high, low }) => Number.isFinite(y) && Number.isFinite(high) && high !== low);
  const bottom = ({ low = NaN }: Point): number => (Number.isNaN(low) ? floor : low);
  return [
    Plot.ruleX(barred, { x: "x", y1: bottom, y2: "high", stroke: color, strokeWidth: 1.25, marker: "tick" }),
    Plot.dot(data, { x: "x", y: "y", r: data.length > 40 ? 2 : 3, fill: color }),
  ];
}
