// What the pictures of estimates by sample size share.
import type { Axis, Point } from "../draw/subplot.js";

/** A result, or the `Progress` towards one. */
export interface Estimate {
  /** The number of observations. */
  readonly n: number;
  /** The estimate. */
  readonly value: number;
  /** The standard error of `value`. */
  readonly standardError?: number;
  /** The estimated error apart from sampling error. */
  readonly error?: number;
}

/** A size or a θ₀ that failed, or is still to come. Its place is kept on the axis. */
export interface Missing {
  /** The number of observations. */
  readonly n: number;
  /** Why it failed. */
  readonly failure?: unknown;
}

export const BAR = "± 2 s.e.";

/** Half an error bar: two standard errors, and the bound on what is not sampling error. */
export const reachOf = ({ standardError = 0, error = 0 }: Partial<Estimate>): number => 2 * standardError + error;

/** An estimate with no bound, as while a simulation is planned, gets no dot. */
export const barred = (x: number, y: number, reach: number): Point =>
  reach === Infinity ? { x, y: NaN } : { x, y, low: y - reach, high: y + reach };

/** A label, and what its bars mean if there is sampling error. */
export const withBars = (label: string, estimates: readonly Partial<Estimate>[]): string =>
  estimates.some(({ standardError }) => standardError) ? `${label} ${BAR}` : label;

/** Those that have the field, in the order of n. */
export function having<Found extends { readonly n: number }>(
  field: keyof Found,
  points: readonly (Found | Missing)[],
): Found[] {
  return (points.filter((point) => field in point && point.n > 0) as Found[]).sort((a, b) => a.n - b.n);
}

export function sizeAxis(points: readonly Missing[], label = "sample size n (observations)"): Axis {
  return { label, log: true, including: points.map(({ n }) => n).filter((n) => n > 0) };
}
