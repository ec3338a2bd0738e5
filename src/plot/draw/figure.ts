// Panels one above another, in one SVG element.
import * as Plot from "@observablehq/plot";
import { later, optional, readOptions, satisfying } from "../../options.js";
import { scaleOf } from "./axis.js";
import { drawLegend } from "./legend.js";
import { marksOf, thinned } from "./marks.js";
import type { Axis, Panel, Point, Series } from "./panel.js";
import { append, defaultDocument, FONT_SIZE, printable, SVG, shortened, widthOf } from "./svg.js";

export interface PlotOptions {
  /** In pixels. Default 640. Text keeps its size, so give the width at which the picture is shown. */
  readonly width?: number;
  /** Default: what suits the width and the number of panels. No panel is made too low for its label. */
  readonly height?: number;
  /** Default: the page's, or in Node one of linkedom's. */
  readonly document?: Document;
}

const pixels = satisfying<number>("a number from 200 to 10000", (x) => typeof x === "number" && x >= 200 && x <= 1e4);
const CHECKS = { width: optional(pixels, 640), height: optional(pixels), document: later };

const MARGINS = { marginTop: 10, marginRight: 18, marginBottom: 42 };
const LEAST_HEIGHT = 190;

/** NaN for a value that has no place on the axis. */
function placer({ log }: Axis, values: readonly Point["y"][]): (value: Point["y"]) => number {
  const sign = log && values.some((value) => Number(value) > 0) ? 1 : -1;
  return (value) => (Number.isFinite(value) && (!log || sign * Number(value) > 0) ? Number(value) : NaN);
}

/** The series that have anything to show. */
function visible(panel: Panel, width: number): Series[] {
  const all = panel.series.map((series) => ({ ...series, points: thinned(series.points, width) }));
  const [onX, onY] = (["x", "y"] as const).map((name) =>
    placer(
      panel[name],
      all.flatMap(({ points }) => points.map((point) => point[name])),
    ),
  );
  const place = ({ x, y, low, high }: Point): Point => ({ x: onX(x), y: onY(y), low: onY(low), high: onY(high) });
  return all
    .map((series) => ({ ...series, points: series.points.map(place) }))
    .filter(({ kind, points }) => points.some(({ x, y }) => Number.isFinite(kind === "upright" ? x : y)));
}

function laidOut(panel: Panel, width: number, height: number) {
  const series = visible(panel, width);
  const points = series.flatMap(({ points, isClipped }) => (isClipped ? [] : points));
  const heights = points.flatMap(({ y, low, high }) => [y, low, high]).filter(Number.isFinite) as number[];
  const y = scaleOf(panel.y, heights, Math.floor(height / 38));
  const places = points.map(({ x }) => x).filter(Number.isFinite);
  return { panel, series, places, y, margin: 34 + Math.max(...y.ticks.map((tick) => widthOf(y.format(tick)))) };
}

/** As many ticks as their labels have room for. */
function horizontal(axis: Axis, places: readonly number[], width: number) {
  const dense = scaleOf(axis, places, Math.floor(width / 44));
  const room = 22 + Math.max(22, ...dense.ticks.map((tick) => widthOf(dense.format(tick))));
  return scaleOf(axis, places, Math.floor(width / room));
}

/** `title` says what the picture shows, for those who cannot see it. */
export function figure(title: string, panels: readonly Panel[], options?: PlotOptions): SVGSVGElement {
  const { width, height: wanted, ...given } = readOptions(options, CHECKS);
  const document = (given.document as Document | undefined) ?? defaultDocument();
  const usual = panels.length === 1 ? Math.min(400, Math.max(300, 0.6 * width)) : 260;
  const share = wanted === undefined ? usual : wanted / panels.length;
  const layouts = panels.map((panel) => laidOut(panel, width, Math.max(LEAST_HEIGHT, share) - 50));
  const marginLeft = Math.ceil(Math.max(...layouts.map(({ margin }) => margin)));

  const svg = document.createElementNS(SVG, "svg");
  append(svg, "title").textContent = printable(title);
  let top = 0;
  for (const { panel, series, places, y } of layouts) {
    const group = append(svg, "g", { transform: `translate(0,${top})` });
    const labelled = series.filter(({ label }) => label);
    const legendHeight = drawLegend(group, labelled, width < 480 ? 8 : marginLeft, width - 4);
    const height = Math.round(Math.max(LEAST_HEIGHT, wanted === undefined ? share : share - legendHeight));
    const x = horizontal(panel.x, places, width - marginLeft - MARGINS.marginRight);
    const named = { labelAnchor: "center", labelArrow: "none", tickSize: 4 } as const;
    const plot = Plot.plot({
      ...MARGINS,
      document,
      width,
      height,
      marginLeft,
      x: { type: panel.x.log ? "log" : "linear", domain: x.domain },
      y: { type: panel.y.log ? "log" : "linear", domain: y.domain },
      marks: [
        Plot.gridY(y.ticks),
        Plot.frame({ strokeOpacity: 0.4 }),
        Plot.axisX(x.ticks, {
          ...named,
          tickFormat: x.format,
          label: shortened(panel.x.label, width),
          labelOffset: 36,
        }),
        Plot.axisY(y.ticks, { ...named, tickFormat: y.format, label: shortened(panel.y.label, height + 30) }),
        series.map((each) => marksOf(each, y.domain[0])),
      ],
    });
    // Plot's style sheet is left behind, so a page needs no leave for inline styles.
    const marks = Array.from(plot.children).filter(({ localName }) => localName !== "style");
    append(group, "g", { transform: `translate(0,${legendHeight})` }).append(...marks);
    top += legendHeight + height;
  }
  const look = { fill: "currentColor", "font-family": "system-ui, sans-serif", "font-size": FONT_SIZE };
  const attributes = { width, height: top, viewBox: `0 0 ${width} ${top}`, role: "img", "text-anchor": "middle" };
  for (const [name, value] of Object.entries({ ...attributes, ...look })) svg.setAttribute(name, `${value}`);
  return svg;
}
