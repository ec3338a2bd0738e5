import type { BayesFactorDesign, Stopping } from "../../applications/testing/planning/factor-design.js";
import { numeral } from "../draw/axis.js";
import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { BLUE, level, ORANGE, type Point, type Series, type Subplot } from "../draw/subplot.js";
import { checkResult, checkResults } from "../given.js";
import { decimated } from "./decimated.js";
import { BAR, barred, having, type Missing, sizeAxis } from "./estimates.js";

const SIDES = [
  { name: "forModel", label: "for the model", color: BLUE },
  { name: "forNull", label: "for the null", color: ORANGE },
] as const;

/**
 * The chances of a Bayes factor for the model and for the null, against n.
 *
 * @example plotDesign(await designCurve(m, { null: { p: 0.5 }, design: { p: 0.6 }, threshold: 10, sizes }))
 */
export function plotDesign(curve: readonly (BayesFactorDesign | Missing)[], options?: PlotOptions): SVGSVGElement {
  checkResults(curve, "designCurve", "n");
  const designs = having<BayesFactorDesign>("forModel", curve);
  const bars = designs.some(({ method }) => method === "simulation") ? ` ${BAR}` : "";
  const series = SIDES.flatMap(({ name, label, color }): Series[] => {
    const points = designs.map((at) => barred(at.n, at[name], 2 * at.standardErrors[name] + at.errors[name]));
    return [
      { kind: "thin", color, points },
      { label: label + bars, kind: "dots", color, points },
    ];
  });
  const y = { label: `probability of a factor of ${numeral(designs[0]?.threshold ?? NaN)}`, including: [0, 1] };
  return figure("The power of a design by the Bayes factor", [{ x: sizeAxis(curve), y, series }], options);
}

function runningTotal({ n }: Stopping, chances: Float64Array): Point[] {
  const totals = Float64Array.from(chances);
  for (let look = 1; look < totals.length; look++) totals[look] += totals[look - 1];
  return decimated(totals, (look) => n[look]);
}

/**
 * Some paths of the Bayes factor in a sequential design, up to where they stop; and below them the law of that time.
 *
 * @example plotStopping(await bayesFactorDesign(m, { null: { p: 0.5 }, threshold: 10, n: 200, from: 10, paths: 30 }))
 */
export function plotStopping(design: BayesFactorDesign, options?: PlotOptions): SVGSVGElement {
  checkResult(design, "bayesFactorDesign with from", "stopping");
  const stopping = design.stopping as Stopping;
  const edge = Math.log(design.threshold);
  const x = { label: "observations so far", including: [stopping.n[0], design.n] };
  const lines = stopping.paths.map((path): Series => {
    const last = path[path.length - 1];
    const color = last >= edge ? BLUE : last <= -edge ? ORANGE : undefined;
    return { kind: "thin", color, points: decimated(path, (look) => stopping.n[look]), isClipped: true };
  });
  const paths: Subplot = {
    x,
    y: { label: "log Bayes factor (nats)", including: [-1.3 * edge, 1.3 * edge] },
    series: [...lines, level(edge, `a factor of ${numeral(design.threshold)}`), level(-edge)],
  };
  const totals = SIDES.map(
    ({ name, label, color }): Series => ({
      label,
      kind: "line",
      color,
      points: runningTotal(stopping, stopping[name]),
    }),
  );
  const mean: Series = {
    label: `mean size ${design.meanSize.toFixed(1)}`,
    kind: "upright",
    points: [{ x: design.meanSize, y: null }],
  };
  const law: Subplot = {
    x,
    y: { label: "probability of having stopped", including: [0, 1] },
    series: [...totals, mean],
  };
  return figure("When a sequential design stops", lines.length > 0 ? [paths, law] : [law], options);
}
