import type { Data } from "../../inference/data.js";
import type { SimulationOptions } from "../../simulation/options.js";
import type { TruthOption } from "../../truth/truth.js";
import type { Optimum } from "./growth-optimal.js";
import type { PricesOption } from "./returns.js";

/** With a model, `prices` describes the history. */
interface CommonOptions extends SimulationOptions, PricesOption {
  /** With outcomes: of the Dirichlet prior on their probabilities, one for all or one each. Default ½. */
  readonly concentration?: number | ArrayLike<number>;
  /** With a model: the risky asset's price relative in terms of the observed variable, such as "exp(r)". Default that variable. */
  readonly payoff?: string;
  /** With a model: the price relative of cash. Default 1. */
  readonly cash?: number;
  /** The bound may fail with probability α + e^−τ. Defaults 0.05 and 3. */
  readonly alpha?: number;
  readonly tau?: number;
}

export interface ObservedPortfolioOptions extends CommonOptions {
  /** With outcomes, the row that came up in each period, counted from 0. With a model, its data. */
  readonly history: Data;
  /** What the optimum and D_n refer to. By default the outcomes' frequencies, or the posterior median. */
  readonly truth?: TruthOption | ArrayLike<number>;
}

export interface SimulatedPortfolioOptions extends CommonOptions {
  /** The number of periods. */
  readonly n: number;
  /** The outcomes' probabilities; or with a model, its parameter or any distribution. */
  readonly truth: TruthOption | ArrayLike<number>;
}

/** Proposition 3.D, with the quantile that its proof yields. */
export interface WealthBound {
  readonly alpha: number;
  readonly tau: number;
  /** D_n − c(1 − α)/2 + τ. The bound is broken where the loss is greater. */
  readonly loss: number;
  /** α + e^−τ: at most how often that happens as n grows. Null where the theorem's conditions fail. */
  readonly probability: number | null;
}

interface Common {
  readonly n: number;
  readonly truth: TruthOption | number[];
  /** The best portfolio under the truth. With a model, the weights are of cash and of the risky asset. */
  readonly optimal: Optimum;
  /** log S*ₙ/Sₙ: by how much the log wealth falls short of the optimal portfolio's. A simulation gives its mean. */
  readonly loss: number;
  /** A bound on the numerical error of `loss`. */
  readonly error: number;
  /** `loss`/n, and D_n/n, which bounds its mean. */
  readonly lossRate: number;
  readonly redundancyRate: number;
  /** D_n. */
  readonly redundancy: { readonly value: number; readonly standardError: number; readonly error: number };
  /** False where a standard error is above the default tolerance; it is then at most 0.01. Set `tolerance` to go on. */
  readonly onTarget: boolean;
}

export interface ObservedPortfolio extends Common {
  /** After the last period, from 1 at the start. Its relative error is within `error`. */
  readonly wealth: number;
  readonly logWealth: number;
  readonly optimalWealth: number;
  readonly logOptimalWealth: number;
  /** The wealth after 0, 1, …, n periods, and the optimal portfolio's. */
  readonly path: Float64Array;
  readonly optimalPath: Float64Array;
  /** Their logs, which stay finite where doubles overflow. */
  readonly logPath: Float64Array;
  readonly logOptimalPath: Float64Array;
  /** For each asset, its weight in each period. */
  readonly holdings: Float64Array[];
  /** The portfolio for the next period. */
  readonly weights: number[];
  readonly bound: WealthBound & { readonly broken: boolean };
}

export interface SimulatedPortfolio extends Common {
  /** Of `loss`, and n times that of `lossRate` and `growthRate`. */
  readonly standardError: number;
  readonly replicates: number;
  /** The mean of (log Sₙ)/n. */
  readonly growthRate: number;
  /** `frequency` is the share of the replicates that broke it. */
  readonly bound: WealthBound & { readonly frequency: number; readonly standardError: number };
}
