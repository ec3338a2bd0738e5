import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { type Axis, COLORS, level, type Series } from "../draw/subplot.js";
import { checkResults } from "../given.js";
import { barred } from "./estimates.js";

/** A result against a value that a model defines, such as a prior's scale. */
export interface SensitivityCurve {
  /** Its name in the legend. */
  readonly label?: string;
  /** The name of the value. */
  readonly name: string;
  /** What the result is, such as "log evidence". */
  readonly quantity: string;
  /** A height to mark. */
  readonly level?: number;
  /** In ascending order of `at`. One with no `value` leaves a gap. */
  readonly points: readonly {
    /** The value that was set. */
    readonly at: number;
    /** The result there. */
    readonly value?: number;
    /** Its estimated error. */
    readonly error?: number;
  }[];
}

export function rangeAxis(label: string, points: readonly { readonly at: number }[]): Axis {
  const places = points.map(({ at }) => at);
  const least = Math.min(...places);
  return { label, log: least > 0 && Math.max(...places) >= 10 * least, including: places };
}

/**
 * The evidence or Bayes factors against a value. The first curve names the axes, and positive values that span a
 * factor of ten get a log axis.
 *
 * @example plotSensitivity([{ name: "r", quantity: "log evidence", points: [{ at: 0.5, value: -31.2 }] }])
 */
export function plotSensitivity(curves: readonly SensitivityCurve[], options?: PlotOptions): SVGSVGElement {
  checkResults(curves, "evidence or compare at several values", "name", "quantity", "points");
  const { name = "value", quantity = "result", level: height } = curves[0] ?? {};
  const series = curves.flatMap(({ label, points }, k): Series[] => {
    const drawn = {
      color: COLORS[k % COLORS.length],
      points: points.map(({ at, value = NaN, error = 0 }) => barred(at, value, error)),
    };
    return [
      { ...drawn, kind: "line" },
      { ...drawn, kind: "dots", label },
    ];
  });
  const x = rangeAxis(
    name,
    curves.flatMap(({ points }) => points),
  );
  const subplot = { x, y: { label: quantity }, series: [...series, level(height)] };
  return figure(`The ${quantity}, over ${name}`, [subplot], options);
}
