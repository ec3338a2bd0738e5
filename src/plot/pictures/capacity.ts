import type { Capacity } from "../../asymptotics/minimax/capacity.js";
import { numeral } from "../draw/axis.js";
import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { BLUE, type Subplot } from "../draw/subplot.js";
import { checkResult } from "../given.js";

/**
 * The least favourable prior, as a stem at each of its points. A point at infinity is left out.
 *
 * @example plotCapacity(capacity(m, { n: 100 }))
 */
export function plotCapacity(result: Capacity, options?: PlotOptions): SVGSVGElement {
  checkResult(result, "capacity", "prior");
  const { prior, parameter, value, n } = result;
  checkResult(prior, "capacity", "points", "weights");
  const points = prior.points.map((x, j) => ({ x, y: prior.weights[j] }));
  const label = `capacity ${Number(value).toFixed(4)} nats at n = ${numeral(n)}`;
  const subplot: Subplot = {
    x: { label: parameter },
    y: { label: "prior probability", including: [0] },
    series: [{ label, kind: "stems", color: BLUE, points }],
  };
  return figure("The least favourable prior", [subplot], options);
}
