// The records that the kernel returns. From these declarations, .build/records.ts derives a writer in
// assembly/generated/results.ts and a reader in ./generated/results.ts.
import type { Method, Status } from "../../assembly/quadrature/method.js";
import type { Integer } from "./tape.js";

/** A local maximum of a target, in the target's coordinates. */
export interface Mode {
  readonly point: Float64Array;
  readonly logDensity: number;
  /** Laplace's approximation of the log of its mass. */
  readonly logMass: number;
  /** Whether the gradient vanishes and the Hessian is negative definite. */
  readonly regular: boolean;
  /** The lower triangular R, row by row in a full matrix, for which R·(θ − point) has unit covariance. */
  readonly factor: Float64Array;
}

export interface FoundModes {
  /** The heaviest comes first. */
  readonly modes: Mode[];
}

export interface Integration {
  readonly status: Integer<Status>;
  readonly method: Integer<Method>;
  readonly logValue: number;
  readonly error: number;
  /** The error that rounding leaves in `logValue`, beside `error`. */
  readonly noise: number;
  /** The highest point found. */
  readonly globalMode: Mode;
  /** The modes that were found, and left out for their little mass. */
  readonly faintModes: Mode[];
  /** The modes that hold mass, heaviest first. With discrete coordinates, those of the last term only. */
  readonly modes: Mode[];
}

/** A law's first result, and its quadrature rule in its own coordinate. */
export interface LawRule {
  readonly result: number;
  readonly nodes: Float64Array;
  readonly weights: Float64Array;
}

/** The points of a quadrature rule, with their weights in it and in a coarser rule. */
export interface RulePoints {
  readonly weights: Float64Array;
  /** Empty where there is no coarser rule. */
  readonly coarse: Float64Array;
  /** One point behind the other. */
  readonly coordinates: Float64Array;
}

export interface PosteriorNodes {
  readonly parts: RulePoints[];
  readonly modes: Mode[];
}

export interface IntegralWithPoints {
  readonly logValue: number;
  readonly error: number;
  /** The operations that are left to spend. */
  readonly budget: number;
  readonly points: RulePoints;
}

export interface OptimalWeights {
  readonly weights: Float64Array;
  /** A bound on how much faster any other portfolio grows. */
  readonly gap: number;
}

/** A fund's course through some periods. */
export interface Carried {
  /** After each period that the fund was accurate for. */
  readonly logWealth: Float64Array;
  readonly error: number;
  /** Each asset's share and its error, if the fund lasted to the end. */
  readonly shares: Float64Array;
  readonly shareErrors: Float64Array;
}

/** An investor's course. Each list has an entry before every period, and one after the last. */
export interface Ledger {
  readonly logWealth: Float64Array;
  readonly logBenchmark: Float64Array;
  /** The error of the forecast and of its optimum. */
  readonly errors: Float64Array;
  /** A list for each asset. */
  readonly weights: Float64Array[];
}

/** Ideal code lengths, in nats. */
export interface Lengths {
  readonly mixture: number;
  readonly entropy: number;
  readonly asymptoticRedundancy: number;
  /** The sum of the sizes of the terms in `mixture` and `entropy`, which bounds their rounding. */
  readonly size: number;
  readonly contexts: number;
}

export interface DistinctValues {
  readonly values: Float64Array;
  readonly weights: Float64Array;
}

/** Bins `first` to `last`, with `Layout.Moments` entries for each in both tables. */
export interface Bins {
  readonly least: number;
  readonly most: number;
  readonly first: Integer;
  readonly last: Integer;
  readonly moments: Float64Array;
  /** The observations of each bin whose weight is at most `Layout.Moments`. */
  readonly kept: Float64Array;
}

/** The error of a summary in groups of neighbouring θ. */
export interface SummaryErrors {
  /** A bound for each group, which is ∞ where it is over the allowance. */
  readonly errors: Float64Array;
  /** For each segment, 1 if it has to be refined. */
  readonly tooCoarse: Float64Array;
  /** The sum at each group's last θ. */
  readonly sums: Float64Array;
}

/** The error of a summary in an integral, and the θ at which it was checked: `groups` groups of `size` each. */
export interface MonitorReport {
  readonly error: number;
  /** For each segment, 1 if it has to be refined. */
  readonly tooCoarse: Float64Array;
  readonly thetas: Float64Array;
  readonly groups: Integer;
  readonly size: Integer;
}

/** The weight of each law of a channel. */
export interface BestPrior {
  readonly weights: Float64Array;
}

/** The mean of nH at each depth that a run reached. */
export interface Annealed {
  readonly depths: Float64Array;
  readonly slopes: Float64Array;
  /** log ∫ e^(−nH)·prior at the last depth. */
  readonly logMass: number;
  /** The last particles, batch by batch and then coordinate by coordinate. */
  readonly particles: Float64Array;
  /** For each coordinate, the value of its parameter at which they crowd. */
  readonly centers: Float64Array;
  /** The operations that H takes. */
  readonly cost: number;
}

/** The log of the particles' mean weight, averaged over samples; and how far that falls short for want of particles. */
export interface MeanLogEvidence {
  readonly value: number;
  readonly bias: number;
}
