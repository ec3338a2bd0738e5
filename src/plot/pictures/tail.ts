import type { Envelope } from "../../consistency/conditions/convergence.js";
import { numeral } from "../draw/axis.js";
import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { BLUE, level, ORANGE, type Series, type Subplot } from "../draw/subplot.js";
import { checkResult, checkResults } from "../given.js";
import { barred, type Estimate, having, type Missing, reachOf, sizeAxis, withBars } from "./estimates.js";

/** `value` is −(1/n) log of the posterior probability of the tails. */
export interface TailPoint extends Estimate {
  /** The limit of `value`. */
  readonly rate?: number | null;
}

/** Past this ratio of the sizes, the small ones would be one dot on a linear axis. */
const WIDE = 1000;

/**
 * The log of the posterior's tails against n, with Fu and Kass's slope; and below it the exponent beside its limit.
 * It takes the result of `concentration` or of `tailPath`.
 *
 * @example plotTail(tailPath(m, data, { parameter: "mu", epsilon: 0.5 }))
 */
export function plotTail(curve: readonly (TailPoint | Missing)[], options?: PlotOptions): SVGSVGElement {
  checkResults(curve, "concentration or tailPath", "n");
  const points = having<TailPoint>("value", curve);
  const rate = points.find((point) => point.rate != null)?.rate ?? NaN;
  const x = sizeAxis(curve);
  const sizes = (x.including ?? []).toSorted((a, b) => a - b);
  const log = sizes[sizes.length - 1] > WIDE * sizes[0] && sizes.length < 20;
  const logs: Subplot = {
    x: { ...x, log },
    y: { label: "log P(tails | data) (nats)", log, including: log ? [] : [0] },
    series: [
      {
        label: `Fu–Kass slope −${numeral(rate)}`,
        kind: "dashed",
        points: (log ? sizes : [0, ...sizes]).map((n) => ({ x: n, y: -n * rate })),
      },
      {
        label: withBars("log tail", points),
        kind: "dots",
        color: BLUE,
        points: points.map((point) => barred(point.n, -point.n * point.value, point.n * reachOf(point))),
      },
    ],
  };
  const exponents: Subplot = {
    x,
    y: { label: "exponent −(log P)/n (nats)" },
    series: [
      level(rate, "Fu–Kass rate"),
      { kind: "dots", color: BLUE, points: points.map((point) => barred(point.n, point.value, reachOf(point))) },
    ],
  };
  return figure("The posterior's tails against the sample size", [logs, exponents], options);
}

/**
 * K(θ₀, θ) between Fu and Kass's envelopes K ± δ|Q|.
 *
 * @example plotEnvelopes(envelopeCurve(m, { truth }))
 */
export function plotEnvelopes(
  curve: {
    /** K and its envelopes on a grid of θ. */
    readonly envelopes: readonly Envelope[];
    /** The label of the axis. Default θ. */
    readonly parameter?: string;
  },
  options?: PlotOptions,
): SVGSVGElement {
  checkResult(curve, "envelopeCurve", "envelopes");
  const { envelopes, parameter = "θ" } = curve;
  const rows = envelopes.toSorted((a, b) => a.theta - b.theta);
  const along = (field: keyof Envelope) => rows.map((row) => ({ x: row.theta, y: row[field] }));
  const band = rows.map(({ theta, K, lower, upper }) => ({ x: theta, y: K, low: lower, high: upper }));
  const series: Series[] = [
    { kind: "band", color: ORANGE, points: band },
    { label: "K(θ₀, θ)", kind: "line", color: BLUE, points: along("K") },
    { label: "envelopes K ± δ|Q|", kind: "dashed", color: ORANGE, points: along("upper") },
    { kind: "dashed", color: ORANGE, points: along("lower") },
  ];
  const subplot = { x: { label: parameter }, y: { label: "divergence (nats per observation)" }, series };
  return figure("The divergence between its envelopes", [subplot], options);
}
