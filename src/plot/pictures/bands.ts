import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { BLUE, type Subplot } from "../draw/subplot.js";
import { checkResults } from "../given.js";
import type { CredibleInterval } from "./forest.js";
import { rangeAxis } from "./sensitivity.js";

/** A posterior's interval against a value that its model defines, such as a time or a prior's scale. */
export interface Band {
  /** The name of the value. */
  readonly name: string;
  /** The parameter or derived quantity. */
  readonly quantity: string;
  /** In ascending order of `at`. */
  readonly points: readonly (Partial<CredibleInterval> & {
    /** The value that was set. */
    readonly at: number;
  })[];
}

/**
 * Posterior medians in their 95% bands, a subplot each.
 *
 * @example plotBands([{ name: "t", quantity: "alive", points: [{ at: 1, lower: 0.7, median: 0.8, upper: 0.9 }] }])
 */
export function plotBands(bands: readonly Band[], options?: PlotOptions): SVGSVGElement {
  checkResults(bands, "a posterior at several values", "name", "quantity", "points");
  const subplots = (bands.length > 0 ? bands : [{ name: "value", quantity: "posterior", points: [] }]).map(
    ({ name, quantity, points }): Subplot => {
      const drawn = points.map(({ at, lower, median, upper }) => ({
        x: at,
        y: median,
        low: lower ?? NaN,
        high: upper,
      }));
      return {
        x: rangeAxis(name, points),
        y: { label: quantity },
        series: [
          { label: "posterior median", kind: "line", color: BLUE, points: drawn },
          { label: "95% interval", kind: "band", color: BLUE, points: drawn },
        ],
      };
    },
  );
  return figure(`The posterior, over ${bands[0]?.name ?? "a value"}`, subplots, options);
}
