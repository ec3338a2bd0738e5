// A learning rate β raises the likelihood to the power β, constants and all. That is the likelihood of the same rows
// with β times their weights, so every closed form and every rule serves as it is.
import type { Points } from "../kernel/memory.js";
import { type Check, optional, satisfying } from "../options.js";
import type { DataOptions, Observations } from "./data.js";

export interface TemperingOptions extends DataOptions {
  /** The power β of the likelihood, from 1e-12 to 1e6. Default 1. The prior keeps its full weight. */
  readonly learningRate?: number;
}

export const learningRateCheck: Check<number> = optional(
  satisfying("a number from 1e-12 to 1e6", (value) => typeof value === "number" && value >= 1e-12 && value <= 1e6),
  1,
);

export function reweighted(points: Points, rate: number): Points {
  if (rate === 1) return points;
  const { count, columns, weights } = points;
  return { count, columns, weights: weights?.map((weight) => rate * weight) ?? new Float64Array(count).fill(rate) };
}

export function tempered(data: Observations, rate: number): Observations {
  if (rate === 1) return data;
  return { ...data, n: rate * data.n, points: reweighted(data.points, rate), tempering: { rate, whole: data } };
}
