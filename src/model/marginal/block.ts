import type { Law } from "../distributions/law.js";
import type { Node } from "../graph/node.js";
import type { Structure } from "../structure.js";
import type { Support } from "../support.js";

/** A parameter's law given the others. A "truncated" one is normal within an interval. */
export type Conjugacy = "normal" | "truncated" | "gamma" | "beta";

/** A parameter that is integrated out in closed form. */
export interface Conjugate {
  /** Its place among the parameters. */
  readonly place: number;
  readonly conjugacy: Conjugacy;
  /** The power of the parameter that has the gamma law: −1 under an inverse gamma prior, and otherwise 1. */
  readonly power: number;
}

/** The same, with its range in a joint's coordinates. */
export interface Eliminated extends Conjugate {
  readonly leaf: Node;
  readonly support: Support;
}

/** A log-density: what is summed over the rows, and what is added once. */
export interface LogDensity {
  readonly perRow: Node;
  readonly once: Node;
}

/** The law of an eliminated parameter, given those that are left. */
export interface Conditional {
  /** Its mean where it is normal, and otherwise a typical value. */
  center(): Node;
  /** Exact where it is normal, and otherwise rough. */
  standardDeviation(): Node;
  /** A new value at every θ of a batch. A truncated parameter has none. */
  draw(): Node;
}

/** What integrating some parameters out leaves. */
export interface Marginal extends LogDensity {
  /** By the parameter's leaf. */
  readonly conditionals: ReadonlyMap<Node, Conditional>;
  /** The normal ones, by their leaves, as linear functions of as many independent standard normal scores. */
  normalsAt?(scores: readonly Node[]): ReadonlyMap<Node, Node>;
  /** All that the conditionals need of the data. */
  readonly operands: readonly Node[];
  /** A bound on what rounding has done to the log-density, beyond its own last digits. */
  rounding?(): Node;
  /** The error of the log-density, where it holds integrals that are not exact. */
  readonly error?: Node;
}

/** An indexed parameter as it is integrated out. */
export interface Latent {
  readonly name: string;
  /** The column that holds each row's level. */
  readonly index: Node;
  /** The variable of integration at a row's level, with its prior. */
  readonly leaf: Node;
  readonly prior: Law;
  /** The parameter as written, in terms of the latent variables. */
  readonly value: Node;
}

/** The indexed parameters of an integral. */
export interface Levels {
  readonly structure: Structure;
  readonly latents: readonly Latent[];
  /** Whether they are jointly normal given the other parameters. */
  readonly areNormal: boolean;
  /** Expressions in the latent variables that must not be negative. */
  readonly constraints: readonly Node[];
}
