import type { Draws, Theta } from "../../model/values.js";
import type { DrawOptions } from "./draws.js";
import type { Loo } from "./loo.js";
import type { Row } from "./predictive.js";
import type { DataSet } from "./replicate.js";

/** A row of a posterior's table. A mean or a standard deviation that does not exist is null. */
export interface SummaryRow {
  /** That of a parameter, of a level such as `u[ctrl]`, or of a derived quantity. */
  readonly name: string;
  /** The posterior mean. */
  readonly mean: number | null;
  /** The posterior standard deviation. */
  readonly sd: number | null;
  /** The 2.5% quantile. */
  readonly lower: number;
  /** The 50% quantile. */
  readonly median: number;
  /** The 97.5% quantile. */
  readonly upper: number;
}

/** Each entry of `mode`, `mean` and `sd` is computed when it is read, and throws `CONDITION` if it does not exist. */
export interface Posterior {
  /** The number of observations. */
  readonly n: number;
  /** The highest point of the joint density, in the parameters as written. */
  readonly mode: Theta;
  /** Each parameter's posterior mean. */
  readonly mean: Theta;
  /** Each parameter's posterior standard deviation. */
  readonly sd: Theta;
  /** The estimated errors of `mean` and `sd`. */
  readonly errors: {
    /** Of each mean. */
    readonly mean: Theta;
    /** Of each standard deviation. */
    readonly sd: Theta;
  };
  /** The least value at or below which a parameter lies with probability p. A categorical one is named as `p[0]`. */
  quantile(name: string, p: number): number;
  /** The log of a parameter's marginal density, or of its probability at a value that has one. */
  logDensity(name: string, value: number): number;
  /** The density of a new observation, or its probability if it is discrete. */
  predictive(x: Row): number;
  /** n independent draws, by parameter name. */
  draws(n: number, options?: DrawOptions): Draws;
  /** The parameters in the order of their priors, then the derived quantities. */
  summary(): SummaryRow[];
  /** Exact leave-one-out cross-validation. */
  loo(): Loo;
  /** A data set from the predictive law, with the covariates, the levels and any first rows of a series as they were. */
  replicate(options?: DrawOptions): DataSet;
}
