import type { PosteriorCurve } from "../curves/posterior.js";
import { numeral } from "../draw/axis.js";
import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { BLUE, type Series, type Subplot } from "../draw/subplot.js";
import { checkResults } from "../given.js";
import { barred, type Estimate, having, type Missing, reachOf, sizeAxis, withBars } from "./estimates.js";

function subplotOf({ parameter, n, points, atoms, ceiling }: PosteriorCurve): Subplot {
  const label = `posterior at n = ${numeral(n, 7)}`;
  const curve = points.map(({ value, density }) => ({ x: value, y: density, low: 0, high: density }));
  const stems = atoms.map(({ value, probability }) => ({ x: value, y: probability }));
  const isClipped = ceiling != null;
  const series: Series[] = [
    { kind: "band", color: BLUE, points: curve, isClipped },
    { label, kind: "line", color: BLUE, points: curve, isClipped },
    { label: curve.length > 0 ? "probability of one value" : label, kind: "stems", color: BLUE, points: stems },
    { label: "normal limit", kind: "dashed", points: points.map(({ value, normal }) => ({ x: value, y: normal })) },
  ];
  const density = atoms.length > 0 ? "density, or probability" : `density (per unit of ${parameter})`;
  const y = { label: curve.length > 0 ? density : "probability", including: [0, ceiling ?? 0] };
  return { x: { label: parameter, including: points.map(({ value }) => value) }, y, series };
}

/**
 * Marginal posteriors beside their normal limits, a subplot each.
 *
 * @example plotPosterior(posteriorCurves(m, data))
 */
export function plotPosterior(curves: readonly PosteriorCurve[], options?: PlotOptions): SVGSVGElement {
  checkResults(curves, "posteriorCurves", "parameter", "points", "atoms");
  const blank: Subplot = { x: { label: "parameter" }, y: { label: "density" }, series: [] };
  return figure("Posteriors beside their normal limits", curves.length > 0 ? curves.map(subplotOf) : [blank], options);
}

/** Results of `posteriorNormality` against n, beside a fall as 1/√n from the last of them. */
export function plotNormality(curve: readonly (Estimate | Missing)[], options?: PlotOptions): SVGSVGElement {
  checkResults(curve, "posteriorNormality", "n");
  const points = having<Estimate>("value", curve);
  const last = points[points.length - 1];
  const slope = points.length > 1 ? points.map(({ n }) => ({ x: n, y: last.value * Math.sqrt(last.n / n) })) : [];
  const dots = points.map((point) => barred(point.n, point.value, reachOf(point)));
  const series: Series[] = [
    { label: "slope of 1/√n", kind: "dotted", points: slope, isClipped: true },
    { label: withBars("distance from the normal limit", points), kind: "dots", color: BLUE, points: dots },
  ];
  const subplot = { x: sizeAxis(curve), y: { label: "E|log w − log φ| (nats)", log: true }, series };
  return figure("The posterior's distance from its normal limit", [subplot], options);
}
