import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { type Span, spans } from "../draw/spans.js";
import { type Subplot, upright } from "../draw/subplot.js";
import { checkResults } from "../given.js";

/** A row of a posterior's `summary()`. One that lacks a figure is drawn without it. */
export interface CredibleInterval {
  /** That of a parameter, of a level such as `u[ctrl]`, or of a derived quantity. */
  readonly name: string;
  /** The 2.5% quantile. */
  readonly lower: number | null;
  /** The 50% quantile. */
  readonly median: number | null;
  /** The 97.5% quantile. */
  readonly upper: number | null;
}

const MOST_ROWS = 60;

/** The name within a level's, and nothing for a plain one. */
const familyOf = ({ name }: CredibleInterval): string => /^(.*?)\[/s.exec(name)?.[1] ?? "";

const spanOf = ({ name, lower, median, upper }: CredibleInterval): Span => ({
  name,
  from: lower,
  to: upper,
  at: median,
});

/**
 * Posterior medians in their 95% intervals. The levels of each indexed parameter have a subplot, with the first 60.
 *
 * @example plotForest(posterior(m, data).summary())
 */
export function plotForest(intervals: readonly CredibleInterval[], options?: PlotOptions): SVGSVGElement {
  checkResults(intervals, "a posterior's summary", "name");
  const families = intervals.length > 0 ? [...new Set(intervals.map(familyOf))] : [""];
  const subplots = families.map((family): Subplot => {
    const rows = intervals.filter((each) => familyOf(each) === family);
    const cut = rows.length > MOST_ROWS ? `, first ${MOST_ROWS} of ${rows.length}` : "";
    return spans({ label: `median and 95% interval${cut}` }, rows.slice(0, MOST_ROWS).map(spanOf), upright(0));
  });
  return figure("Posterior medians in their 95% intervals", subplots, options);
}
