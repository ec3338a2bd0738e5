// Plot's own legends are HTML, which a file of SVG cannot hold.
import { OPACITIES, STROKES } from "./marks.js";
import { cornersOf } from "./shapes.js";
import type { Series } from "./subplot.js";
import { append, shortened, widthOf } from "./svg.js";

const [ROW, SWATCH, GAP] = [18, 26, 14];

function drawSwatch(entry: Element, { kind, color = "currentColor" }: Series): void {
  const stroke = STROKES[kind];
  if (stroke) {
    const { strokeWidth, strokeDasharray = "none" } = stroke;
    const look = { "stroke-width": strokeWidth, "stroke-dasharray": strokeDasharray, "stroke-linecap": "round" };
    append(entry, "path", { d: kind === "upright" ? "M10,-7v14" : "M1,0h18", stroke: color, ...look });
  } else if (kind === "dots" || kind === "stems") {
    const corners = cornersOf(color, 3);
    const look = { transform: "translate(14,0)", fill: color };
    append(entry, corners ? "polygon" : "circle", corners ? { points: corners.join(" "), ...look } : { r: 3, ...look });
  } else append(entry, "rect", { y: -5, width: 20, height: 10, fill: color, "fill-opacity": OPACITIES[kind] ?? 1 });
}

/** Draws the entries in rows from `left` to `right`, and gives the height that they took. */
export function drawLegend(parent: Element, series: readonly Series[], left: number, right: number): number {
  const legend = append(parent, "g", { "aria-label": "legend", "text-anchor": "start" });
  let [x, rows] = [Infinity, 0];
  for (const each of series) {
    const label = shortened(each.label ?? "", right - left - SWATCH);
    if (x + SWATCH + widthOf(label) > right) [x, rows] = [left, rows + 1];
    const entry = append(legend, "g", { transform: `translate(${Math.round(x)},${rows * ROW - 6})` });
    drawSwatch(entry, each);
    append(entry, "text", { x: SWATCH, dy: "0.32em" }).textContent = label;
    x += SWATCH + widthOf(label) + GAP;
  }
  return rows * ROW;
}
