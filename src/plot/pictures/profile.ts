import type { Theta } from "../../model/values.js";
import { numeral } from "../draw/axis.js";
import { figure } from "../draw/figure.js";
import type { PlotOptions } from "../draw/options.js";
import { COLORS, level, type Series } from "../draw/subplot.js";
import { checkResults } from "../given.js";
import { barred, type Estimate, reachOf } from "./estimates.js";

/** A result of `redundancyProfile`, whole or in part, with the name of its prior. */
export interface LabelledProfile {
  /** Its name in the legend. */
  readonly label?: string;
  /** The number of observations. */
  readonly n: number;
  /** The minimax value, to draw as a level. */
  readonly minimax?: number | null;
  /** The capacity, which is drawn in its place. */
  readonly capacity?: number | null;
  /** D_n at each θ₀. */
  readonly points: readonly ({
    /** The θ₀ of this point. */
    readonly truth: Theta;
    /** The theorem's prediction there. */
    readonly expansion?: number | null;
  } & Partial<Estimate>)[];
}

const coordinatesOf = (truth: Theta): [string, number][] =>
  Object.entries(truth).flatMap(([name, value]): [string, number][] =>
    typeof value === "number" ? [[name, value]] : value.map((each, k) => [`${name}[${k}]`, each]),
  );

/**
 * D_n over θ₀ under each of several priors, with its expansion and the first capacity or minimax value. The axis is the first
 * parameter that varies.
 *
 * @example plotProfile([{ label: "Jeffreys", ...(await redundancyProfile(m, { truths, n: 1000 })) }])
 */
export function plotProfile(profiles: readonly LabelledProfile[], options?: PlotOptions): SVGSVGElement {
  checkResults(profiles, "redundancyProfile", "n", "points");
  const truths = profiles.flatMap(({ points }) => points.map(({ truth }) => new Map(coordinatesOf(truth))));
  const names = [...(truths[0]?.keys() ?? [])];
  const name = names.find((each) => truths.some((truth) => truth.get(each) !== truths[0].get(each))) ?? names[0];
  const series = profiles.flatMap(({ label = "Dₙ", points }, k): Series[] => {
    const color = COLORS[k % COLORS.length];
    const placed = points
      .map((point) => ({ ...point, x: new Map(coordinatesOf(point.truth)).get(name) ?? NaN }))
      .sort((a, b) => a.x - b.x);
    return [
      { kind: "line", color, points: placed.map(({ x, expansion }) => ({ x, y: expansion })) },
      { label, kind: "dots", color, points: placed.map((each) => barred(each.x, each.value ?? NaN, reachOf(each))) },
    ];
  });
  const key: Series[] = series.some(({ kind, points }) => kind === "line" && points.some(({ y }) => y != null))
    ? [{ label: "expansion", kind: "line", points: [{ x: NaN, y: 0 }], isClipped: true }]
    : [];
  const { capacity, minimax: expansion } = profiles.find((each) => (each.capacity ?? each.minimax) != null) ?? {};
  const minimax = capacity == null ? level(expansion, "minimax value") : level(capacity, "capacity");
  const size = profiles.length > 0 ? ` at n = ${numeral(profiles[0].n)}` : "";
  const x = { label: `true value of ${name ?? "θ"}`, including: truths.flatMap((truth) => truth.get(name) ?? []) };
  const subplot = { x, y: { label: `Dₙ${size} (nats)` }, series: [...series, ...key, minimax] };
  return figure("The redundancy over the true parameter", [subplot], options);
}
