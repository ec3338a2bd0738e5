import {
  type Checked,
  callback,
  isRecord,
  oneOf,
  optional,
  positiveNumber,
  satisfying,
  seed,
  wholeNumber,
} from "../options.js";
import type { Executor } from "./executor.js";

/** An estimate while its simulation runs. */
export interface Progress {
  /** The sample size that is being simulated. */
  readonly n: number;
  /** The estimate so far. */
  readonly value: number;
  /** The standard error of `value`. It is infinite, with 0 `replicates`, while a long simulation is being planned. */
  readonly standardError: number;
  /** How many samples it rests on. */
  readonly replicates: number;
  /** The share of this size's work that is done, as far as can be foreseen. */
  readonly fraction: number;
}

export interface SimulationOptions {
  /** The same seed gives the same bits everywhere. Default 1. */
  readonly seed?: number;
  /** The standard error to reach. Default 0.001. */
  readonly tolerance?: number;
  /** Runs exactly this many replicates, in the place of a tolerance. Default: as many as that needs. */
  readonly replicates?: number;
  /** Past this many the call ends in `CONVERGENCE`. Default 10⁷. */
  readonly maxReplicates?: number;
  /** The most threads to use. It never changes the result. Default: one a core. */
  readonly workers?: number;
  /** Runs the replicates elsewhere, such as on a cluster from `asymbayes/cluster`. Default: this machine's threads. */
  readonly executor?: Executor;
  /** Once aborted, the call rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Hears the estimate after each block of replicates, and for D_n also after any long silence. What it throws ends the call. */
  readonly onProgress?: (progress: Progress) => void;
}

/** For a call that gives several points. */
export interface PointOptions<Point> {
  /** Hears each point as it is finished, so that an abort loses none. What it throws ends the call. */
  readonly onPoint?: (point: Point) => void;
}

/** To spread into the checks of a call that may simulate. */
export const SIMULATION_CHECKS = {
  seed,
  tolerance: optional(positiveNumber),
  replicates: optional(wholeNumber(2, 1e12)),
  maxReplicates: optional(wholeNumber(2, 1e12)),
  workers: optional(wholeNumber(1, 1024)),
  executor: optional(satisfying<Executor>("a cluster", (value) => isRecord(value) && typeof value.open === "function")),
  signal: optional(satisfying<AbortSignal>("an AbortSignal", (value) => value instanceof AbortSignal)),
  onProgress: optional(callback<(progress: Progress) => void>()),
};

export const samplingCheck = optional(oneOf("auto", "observations", "counts"), "auto");
export const methodCheck = optional(oneOf("auto", "exact", "simulation"), "auto");

/** Whether a standard error is within the tolerance, or the default one. */
export const isOnTarget = (standardError: number, { tolerance = DEFAULT_TOLERANCE }: SimulationOptions): boolean =>
  standardError <= tolerance;

/** Whether a call leaves the length of its run open, which is then limited by its work. */
export const isLimited = ({ tolerance, replicates, maxReplicates }: SimulationOptions): boolean =>
  (tolerance ?? replicates ?? maxReplicates) === undefined;

export type Settings = Checked<typeof SIMULATION_CHECKS> & {
  /** To call between pieces of work that give no estimate (./progress.ts), saying whether the next is a long one. */
  readonly onWork?: (isLong?: boolean) => void;
};

export const DEFAULT_TOLERANCE = 1e-3;
/** By default, a small probability is found to this share of itself. */
export const DEFAULT_SHARE = 0.01;
