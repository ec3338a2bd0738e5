import * as Plot from "@observablehq/plot";
import { cornersOf } from "./shapes.js";
import type { Kind, Point, Series } from "./subplot.js";

/** How each kind looks, in a subplot and in the legend. */
export const STROKES: Partial<Record<Kind, { strokeWidth: number; strokeDasharray?: string }>> = {
  line: { strokeWidth: 2 },
  thin: { strokeWidth: 1 },
  dashed: { strokeWidth: 1.5, strokeDasharray: "6 4" },
  dotted: { strokeWidth: 1.5, strokeDasharray: "1 4" },
  level: { strokeWidth: 1, strokeDasharray: "3 3" },
  upright: { strokeWidth: 1, strokeDasharray: "3 3" },
};
export const OPACITIES: Partial<Record<Kind, number>> = { band: 0.2, bars: 0.45 };

function symbolOf(corners?: number[][]): Plot.SymbolType {
  if (!corners) return "circle";
  return {
    draw(path: CanvasPath) {
      for (const [k, [x, y]] of corners.entries()) path[k === 0 ? "moveTo" : "lineTo"](x, y);
      path.closePath();
    },
  };
}

/** `floor` is the bottom of the subplot, where a bar ends if the axis does not reach its lower end. */
export function marksOf(
  { kind, color = "currentColor", points, isClipped }: Series,
  floor: number,
  pixelsAt: (y: number) => number,
): Plot.Markish {
  const data = [...points];
  const stroke = { stroke: color, ...STROKES[kind], clip: isClipped };
  const fill = { fill: color, fillOpacity: OPACITIES[kind], clip: isClipped };
  const bottom = ({ low }: Point): number => (Number.isFinite(low) ? Number(low) : floor);
  if (kind === "level") return Plot.ruleY(data, { y: "y", ...stroke });
  if (kind === "upright") return Plot.ruleX(data, { x: "x", ...stroke });
  if (kind === "band") return Plot.areaY(data, { x: "x", y1: bottom, y2: "high", ...fill });
  if (kind === "bars") {
    const half = (data[1].x - data[0].x) / 2;
    return Plot.rect(data, { x1: ({ x }) => x - half, x2: ({ x }) => x + half, y1: 0, y2: "y", inset: 0.25, ...fill });
  }
  if (kind === "stems")
    return [Plot.ruleX(data, { x: "x", y: "y", ...stroke }), Plot.dot(data, { x: "x", y: "y", ...fill })];
  if (kind !== "dots") return Plot.line(data, { x: "x", y: "y", ...stroke });
  const r = data.length > 40 ? 2 : 3;
  // The ends of a bar that is shorter than its dot would only blur the dot.
  const barred = data.filter(
    (point) => Number.isFinite(point.y) && pixelsAt(Number(point.high)) - pixelsAt(bottom(point)) > 2 * r,
  );
  return [
    Plot.ruleX(barred, { x: "x", y1: bottom, y2: "high", stroke: color, strokeWidth: 1.25, marker: "tick" }),
    Plot.dot(data, { x: "x", y: "y", r, symbol: symbolOf(cornersOf(color, r)), fill: color }),
  ];
}
