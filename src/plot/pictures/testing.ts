import type { TestPath } from "../../applications/testing/bayes-test.js";
import type { TestDesign } from "../../applications/testing/design.js";
import { lookBefore } from "../../text/tables/bayes-test.js";
import { numeral } from "../draw/axis.js";
import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { type Axis, BLUE, GREEN, level, ORANGE, type Series, type Subplot } from "../draw/subplot.js";
import { checkResult, checkResults } from "../given.js";
import { decimated } from "./decimated.js";
import { BAR, barred, having, type Missing, sizeAxis } from "./estimates.js";

/** The type II error on a log axis; or, where it is too small for a double, its log. */
function errorSubplot(designs: readonly TestDesign[], x: Axis): Subplot {
  const log = designs.every(({ logTypeII }) => logTypeII > -690);
  const shown = log ? Math.exp : Number;
  const real = designs.map(({ n, logTypeII, standardErrors, errors }) => {
    const reach = 2 * standardErrors.logTypeII + errors.logTypeII;
    const [y, low, high] = [0, -Math.min(reach, 1), reach].map((share) => shown(logTypeII + Math.log1p(share)));
    return { x: n, y, low, high };
  });
  const along = (logOf: (design: TestDesign) => number) => designs.map((at) => ({ x: at.n, y: shown(logOf(at)) }));
  return {
    x,
    y: { label: log ? "type II error (probability)" : "log type II error (nats)", log },
    series: [
      { label: "real error", kind: "dots", color: BLUE, points: real },
      { label: "limit", kind: "dashed", points: along((at) => at.asymptotic.logTypeII) },
      { label: "bounds (3.5), (3.6)", kind: "dotted", color: GREEN, points: along((at) => -at.criticalValue) },
      { kind: "dotted", color: GREEN, points: along((at) => Math.log(at.asymptotic.lower)) },
    ],
  };
}

/**
 * The Bayes test's average power and real level against n; and below them its type II error beside the limit and the
 * bounds of Proposition 3.C.
 *
 * @example plotPower(await powerCurve(m, { null: { p: 0.5 }, sizes: [10, 100, 1000] }))
 */
export function plotPower(curve: readonly (TestDesign | Missing)[], options?: PlotOptions): SVGSVGElement {
  checkResults(curve, "powerCurve", "n");
  const designs = having<TestDesign>("typeII", curve);
  const bars = designs.some(({ method }) => method === "simulation") ? ` ${BAR}` : "";
  const real = (kind: "typeI" | "typeII", map = (error: number) => error) =>
    designs.map((each) => barred(each.n, map(each[kind]), 2 * each.standardErrors[kind] + each.errors[kind]));
  const power = (error: number): number => 1 - error;
  const limit = designs.map(({ n, asymptotic }) => ({ x: n, y: power(asymptotic.typeII) }));
  const x = sizeAxis(curve);
  const powers: Subplot = {
    x,
    y: { label: "probability of rejecting", including: [0, 1] },
    series: [
      { label: `average power${bars}`, kind: "dots", color: BLUE, points: real("typeII", power) },
      { label: "its limit", kind: "dashed", points: limit, isClipped: true },
      { label: "type I error", kind: "dots", color: ORANGE, points: real("typeI") },
    ],
  };
  return figure("The power of the Bayes test against the sample size", [powers, errorSubplot(designs, x)], options);
}

/**
 * The log Bayes factor as observations arrive, and the line past which an anytime test of level `alpha` rejects.
 *
 * @example plotBayesFactor({ alpha: 0.05, ...bayesTest(m, data, { null: { p: 0.5 }, path: true }).path })
 */
export function plotBayesFactor(
  path: Pick<TestPath, "n" | "logBayesFactor"> & {
    /** The n to mark as that of the rejection. */
    readonly stoppedAt?: number | null;
    /** Where it is null, no line is drawn for the level. */
    readonly anytimePValue?: TestPath["anytimePValue"];
    /** The level of the test. Default 0.05. */
    readonly alpha?: number;
  },
  options?: PlotOptions,
): SVGSVGElement {
  checkResult(path, "bayesTest's path", "n", "logBayesFactor");
  const { n, logBayesFactor, stoppedAt, alpha = 0.05 } = path;
  const heights = Array.from(logBayesFactor, (value) => value ?? NaN);
  const points = [{ x: 0, y: 0 }, ...decimated(heights, (look) => n[look])];
  const before = lookBefore(n, stoppedAt);
  const stop =
    before === undefined ? `rejects at n = ${stoppedAt}` : `rejects by n = ${stoppedAt} (no look since ${before})`;
  const isValid = path.anytimePValue !== null;
  const series: Series[] = [
    { label: "for the model, against the null", kind: "line", color: BLUE, points },
    ...(isValid ? [{ ...level(-Math.log(alpha), `log 1/α, for α = ${numeral(alpha)}`), color: ORANGE }] : []),
    { label: stop, kind: "upright", points: [{ x: stoppedAt ?? NaN, y: null }] },
  ];
  const subplot = { x: { label: "observations so far" }, y: { label: "log Bayes factor (nats)" }, series };
  return figure("The path of the Bayes factor against the null", [subplot], options);
}
