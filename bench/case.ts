import type { Model, Theta } from "asymbayes";

export type Run = () => unknown;

export interface Prepared {
  readonly run: Run;
  /** The yardstick. */
  readonly beside?: Run;
  close?(): unknown;
}

export interface Traits {
  /** What `beside` is. By default a plain JavaScript loop that does the same. */
  readonly against?: string;
  /** How many terms, draws or replicates one run has. The times shown are for one. */
  readonly items?: number;
  /** How many bytes one run codes. */
  readonly bytes?: number;
  /** Whether a run takes so long that one is enough. */
  readonly once?: boolean;
  /** The goal for a run, in milliseconds. */
  readonly under?: number;
  /** The goal for the time of `beside` over that of `run`. */
  readonly speedup?: number;
}

export interface Case extends Traits {
  readonly name: string;
  /** Makes the data, and what is to be timed on it. */
  prepare(): Prepared | Promise<Prepared>;
}

/** A model's text, and a truth for it. */
export type Setting = readonly [text: string, truth: Theta];

/** A call of the library on a model and one column. */
export type OnData = (model: Model, data: Float64Array) => unknown;
