// What nodes can say of a quantity, and when that is accurate enough.
import type { Bounded } from "../../../bounded.js";
import type { Fit } from "../fit.js";
import type { Reading } from "./weighted-values.js";

export interface Moments {
  readonly mean: Bounded;
  readonly sd: Bounded;
}

export interface Guess extends Reading {
  readonly sd: number;
}

export interface NodeFigures {
  moments(): Moments | undefined;
  /** One that does not meet the tolerance still tells an integral where to look. */
  quantile(p: number): (Guess & { readonly isMet: boolean }) | undefined;
}

/** What was found, and its error in standard deviations. */
export interface Figure<T> {
  readonly found: T;
  readonly error: number;
}

/** A figure's error may be this many tolerances of a standard deviation. */
export const ALLOWED = 8;
/** A tail with less probability may lie where the evidence had no need to look. */
export const LEAST_TAIL = 0.005;

export const isMet = ({ tolerance }: Fit, figure?: Figure<unknown>): boolean =>
  figure !== undefined && figure.error <= ALLOWED * tolerance;

/** Heavy tails make any width too large, so the probability is held to that of a normal law as well. */
export const judged = (bias: number, reading: Reading, sd: number, width: number): Figure<Guess> => ({
  found: { ...reading, sd },
  error: Math.max(reading.error / Math.min(width, sd), reading.missed * Math.sqrt(2 * Math.PI)) + bias,
});
