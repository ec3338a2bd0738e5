import type { Mode } from "../../../kernel/integral.js";
import { hypot } from "../../../kernel/math.js";
import { joined } from "../../../kernel/memory.js";
import type { Interval } from "../../../model/graph/node.js";
import { axisOf } from "../../coordinates.js";
import type { Solution } from "../../solution.js";
import { lineOf } from "./line.js";
import type { Part } from "./node-set.js";
import type { WeightedValues } from "./weighted-values.js";

/** A quantity's linear approximation at a mode, on the scale where it ranges over the whole line. */
export interface Tangent {
  readonly center: number;
  /** By the coordinates. */
  readonly gradient: Float64Array;
  /** Under the mode's normal approximation. */
  readonly sd: number;
}

/** There is none where the coordinates do not fix the quantity. */
export function tangentOf(
  solution: Solution,
  mode: Mode,
  spread: (part: Part) => WeightedValues,
  range: Interval,
): Tangent | undefined {
  const { point, factor } = mode;
  const size = point.length;
  const around = Array.from(point, (_, k) => axisOf(mode, k)).flatMap((step) =>
    [1, -1].map((sign) => point.map((value, j) => value + sign * step[j])),
  );
  const weights = new Float64Array(2 * size + 1);
  const { values } = spread({ solution, weights, coordinates: joined([...around, point]), spacing: 1 });
  if (values.length !== weights.length) return undefined;
  const near = lineOf(range).toLine(values);
  const slopes = Array.from(point, (_, k) => 0.5 * (near[2 * k] - near[2 * k + 1]));
  const gradient = point.map((_, j) =>
    slopes.reduce((sum, slope, k) => (k < j ? sum : sum + slope * factor[k * size + j]), 0),
  );
  return { center: near[2 * size], gradient, sd: hypot(...slopes) };
}

/** Two peaks are apart if the gap between them is this many times the sum of their standard deviations. */
const APART = 6;

/** Cuts the line between those peaks of a quantity's law that lie far apart, as under a mixture's labels. */
export function stretchesAround(tangents: readonly (Tangent | undefined)[]): Interval[] {
  const peaks = tangents.flatMap((tangent) => tangent ?? []).sort((a, b) => a.center - b.center);
  const cuts = peaks.slice(1).flatMap((_, k) => {
    const end = Math.max(...peaks.slice(0, k + 1).map(({ center, sd }) => center + APART * sd));
    const start = Math.min(...peaks.slice(k + 1).map(({ center, sd }) => center - APART * sd));
    return end < start ? 0.5 * (end + start) : [];
  });
  return [-Infinity, ...cuts].map((start, k) => [start, cuts[k] ?? Infinity]);
}
