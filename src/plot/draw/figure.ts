// Subplots one above another, in one SVG element.
import * as Plot from "@observablehq/plot";
import { optional, readOptions, satisfying } from "../../options.js";
import { scaleOf, scaleOfNames } from "./axis.js";
import { drawLegend } from "./legend.js";
import { marksOf } from "./marks.js";
import { type PlotOptions, pixels } from "./options.js";
import type { Axis, Point, Series, Subplot } from "./subplot.js";
import { append, defaultDocument, FONT_SIZE, printable, SVG, shortened, widthOf } from "./svg.js";

const aDocument = satisfying<Document>("a document", (value) => "createElementNS" in Object(value));
const CHECKS = { width: optional(pixels, 640), height: optional(pixels), document: optional(aDocument) };

const MARGINS = { marginTop: 10, marginRight: 18, marginBottom: 48 };
const [TOP, LEAST_HEIGHT, ROW_HEIGHT] = [6, 200, 22];

const leastHeightOf = ({ y: { names } }: Subplot): number =>
  names ? MARGINS.marginTop + MARGINS.marginBottom + ROW_HEIGHT * (names.length + 0.2) : LEAST_HEIGHT;

/** NaN for a value that has no place on the axis. */
function placer({ log }: Axis, values: readonly Point["y"][]): (value: Point["y"]) => number {
  const sign = log && values.some((value) => Number(value) > 0) ? 1 : -1;
  return (value) => (Number.isFinite(value) && (!log || sign * Number(value) > 0) ? Number(value) : NaN);
}

/** The series that have anything to show. */
function visible(subplot: Subplot): Series[] {
  const all = subplot.series;
  const [onX, onY] = (["x", "y"] as const).map((name) =>
    placer(
      subplot[name],
      all.flatMap(({ points }) => points.map((point) => point[name])),
    ),
  );
  const place = ({ x, y, low, high }: Point): Point => ({ x: onX(x), y: onY(y), low: onY(low), high: onY(high) });
  return (
    all
      .map((series) => ({ ...series, points: series.points.map(place) }))
      // A reference of one point would be no line at all.
      .map(
        (series): Series =>
          series.kind === "dashed" && series.points.length === 1 ? { ...series, kind: "level" } : series,
      )
      .filter(({ kind, points }) => points.some(({ x, y }) => Number.isFinite(kind === "upright" ? x : y)))
  );
}

function laidOut(subplot: Subplot, width: number, height: number) {
  const series = visible(subplot);
  const points = series.flatMap(({ points, isClipped }) => (isClipped ? [] : points));
  const heights = points.flatMap(({ y, low, high }) => [y, low, high]).filter(Number.isFinite) as number[];
  const names = subplot.y.names?.map((name) => shortened(name, 0.4 * width));
  const y = names ? scaleOfNames(names) : scaleOf(subplot.y, heights, Math.max(3, Math.floor(height / 32)));
  const places = points.map(({ x }) => x).filter(Number.isFinite);
  const margin = (names ? 14 : 38) + Math.max(8, ...y.ticks.map((tick) => widthOf(y.format(tick))));
  return { subplot, series, places, y, margin };
}

/** As many ticks as their labels have room for. */
function horizontal(axis: Axis, places: readonly number[], width: number) {
  const dense = scaleOf(axis, places, Math.floor(width / 44));
  const room = 22 + Math.max(22, ...dense.ticks.map((tick) => widthOf(dense.format(tick))));
  const scale = scaleOf(axis, places, Math.max(2, Math.floor(width / room)));
  const fits = (tick: number): boolean =>
    widthOf(scale.format(tick)) / 2 <= (1 - scale.shareAt(tick)) * width + MARGINS.marginRight;
  return { ...scale, ticks: scale.ticks.filter(fits) };
}

/** `title` says what the picture shows, for those who cannot see it. */
export function figure(title: string, subplots: readonly Subplot[], options?: PlotOptions): SVGSVGElement {
  const { width, height: wanted, document = defaultDocument() } = readOptions(options, CHECKS);
  const usual = subplots.length === 1 ? Math.min(400, Math.max(300, 0.6 * width)) : 266;
  const share = wanted === undefined ? usual : (wanted - TOP) / subplots.length;
  const layouts = subplots.map((subplot) => laidOut(subplot, width, Math.max(LEAST_HEIGHT, share) - 50));
  const marginLeft = Math.ceil(Math.max(...layouts.map(({ margin }) => margin)));

  const svg = document.createElementNS(SVG, "svg");
  append(svg, "title").textContent = printable(title);
  let top = TOP;
  for (const { subplot, series, places, y } of layouts) {
    const group = append(svg, "g", { transform: `translate(0,${top})` });
    const labelled = series.filter(({ label }) => label);
    const legendHeight = drawLegend(group, labelled, width < 480 ? 8 : marginLeft, width - 4);
    const asked = wanted !== undefined ? share - legendHeight : subplot.y.names ? 0 : share;
    const height = Math.round(Math.max(leastHeightOf(subplot), asked));
    const x = horizontal(subplot.x, places, width - marginLeft - MARGINS.marginRight);
    const inner = height - MARGINS.marginTop - MARGINS.marginBottom;
    const named = { labelAnchor: "center", labelArrow: "none", tickSize: 4 } as const;
    const plot = Plot.plot({
      ...MARGINS,
      document,
      width,
      height,
      marginLeft,
      x: { type: subplot.x.log ? "log" : "linear", domain: x.domain },
      y: { type: subplot.y.log ? "log" : "linear", domain: y.domain },
      marks: [
        Plot.gridY(y.ticks),
        Plot.frame({ strokeOpacity: 0.4 }),
        Plot.axisX(x.ticks, {
          ...named,
          text: x.format,
          label: shortened(subplot.x.label, width),
          labelOffset: 38,
        }),
        Plot.axisY(y.ticks, {
          ...named,
          text: y.format,
          labelOffset: marginLeft - 8,
          label: shortened(subplot.y.label, height + 30),
        }),
        series.every(({ kind }) => kind === "level")
          ? Plot.text(["no values to draw"], { frameAnchor: "top", dy: 12 })
          : null,
        series.map((each) => marksOf(each, y.domain[0], (value) => inner * y.shareAt(value))),
      ],
    });
    // Plot's style sheet is left behind, so a page need not allow inline styles.
    const marks = Array.from(plot.children).filter(({ localName }) => localName !== "style");
    append(group, "g", { transform: `translate(0,${legendHeight})` }).append(...marks);
    top += legendHeight + height;
  }
  const look = { fill: "currentColor", "font-family": "system-ui, sans-serif", "font-size": FONT_SIZE };
  const attributes = { width, height: top, viewBox: `0 0 ${width} ${top}`, role: "img", "text-anchor": "middle" };
  for (const [name, value] of Object.entries({ ...attributes, ...look })) svg.setAttribute(name, `${value}`);
  return svg;
}
