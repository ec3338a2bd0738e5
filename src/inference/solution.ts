import type { Integration, Loaded, Method } from "../kernel/integral.js";
import type { Points } from "../kernel/memory.js";
import type { Problem } from "../model/target/problem.js";
import type { Observations } from "./data.js";

/** The integral of one branch of the prior. `logValue` includes `offset`; the log-densities of modes do not. */
export interface Solution extends Integration, Loaded {
  readonly problem: Problem;
  readonly offset: number;
  /** `logValue` less `offset`, with the digits that their sum has lost. */
  readonly logRest: number;
  /** Where `points` are a summary, which holds only around the modes: the rows that hold everywhere. */
  readonly rows?: Points;
  /** Where parameters have been integrated out: the same integral around its modes in all of them, on the same data. */
  readonly inAllParameters?: (marginal: Solution, data: Observations) => Solution | undefined;
}

export interface Goal {
  /** The log evidence, where the integral is a part of it. */
  readonly logWhole?: number;
  readonly tolerance: number;
  readonly method?: Method;
  /** Starting points for local optimisation, which are tried before any search. */
  starts?(ready: Ready): ArrayLike<number>[];
  /** Whether those local optimisations are all that is wanted, and Laplace's approximation stands for the integral. */
  readonly optimisesOnly?: boolean;
}

/** A problem with its data and inputs, before it is integrated. */
export type Ready = Omit<Solution, keyof Integration | "logRest" | "rows" | "inAllParameters">;
