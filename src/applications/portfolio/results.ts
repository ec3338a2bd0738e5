import type { Data } from "../../inference/data.js";
import type { SimulationOptions } from "../../simulation/options.js";
import type { TruthOption } from "../../truth/truth.js";
import type { Optimum } from "./growth-optimal.js";
import type { PricesOption } from "./returns.js";

/** With a model, `prices` describes the history. */
interface CommonOptions extends SimulationOptions, PricesOption {
  /** With outcomes: of the Dirichlet prior on their probabilities, one for all or one each. Default ½. */
  readonly concentration?: number | ArrayLike<number>;
  /**
   * With a model: one asset's price relative in terms of the observed variables, such as "exp(r)", which is held against
   * cash; or a list with one for each asset. By default each observed variable is one, beside cash.
   */
  readonly payoff?: string | readonly string[];
  /** With a model: the price relative of cash, which is the first asset. Default 1; a list of payoffs has cash only if this is given. */
  readonly cash?: number;
  /** The bound may fail with probability α + e^−τ. Default α = 0.05. */
  readonly alpha?: number;
  /** The τ of that probability. Default 3. */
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
  /** The outcomes' probabilities; or with a model, its parameters or any distribution. */
  readonly truth: TruthOption | ArrayLike<number>;
}

/** Proposition 3.D, with the quantile that its proof yields. */
export interface WealthBound {
  /** The α that it was computed for. */
  readonly alpha: number;
  /** The τ that it was computed for. */
  readonly tau: number;
  /** D_n − c(1 − α)/2 + τ. The bound is broken where the loss is greater. */
  readonly loss: number;
  /** α + e^−τ: at most how often that happens as n grows. Null where the theorem's conditions fail. */
  readonly probability: number | null;
}

interface Common {
  /** The number of periods. */
  readonly n: number;
  /** The law of the returns: as for `redundancy`, or the outcomes' probabilities. */
  readonly truth: TruthOption | number[];
  /** The best portfolio under the truth. With a model, the weights are of any cash and then of the payoffs. */
  readonly optimal: Optimum;
  /** log S*ₙ/Sₙ: by how much the log wealth falls short of the optimal portfolio's. A simulation gives its mean. */
  readonly loss: number;
  /** The estimated numerical error of `loss`. */
  readonly error: number;
  /** `loss`/n. */
  readonly lossRate: number;
  /** D_n/n, which bounds the mean of `lossRate`. */
  readonly redundancyRate: number;
  /** D_n. */
  readonly redundancy: {
    /** In nats. */
    readonly value: number;
    /** The standard error of `value`. */
    readonly standardError: number;
    /** The estimated error apart from sampling error. */
    readonly error: number;
  };
  /** False where a standard error is above the default tolerance; it is then at most 0.01, or 0.05 where θ is sampled. Set `tolerance` to go on. */
  readonly onTarget: boolean;
}

export interface ObservedPortfolio extends Common {
  /** After the last period, from 1 at the start. Its relative error is within `error`. */
  readonly wealth: number;
  /** The log of `wealth`. */
  readonly logWealth: number;
  /** What the optimal portfolio has after the last period. */
  readonly optimalWealth: number;
  /** The log of `optimalWealth`. */
  readonly logOptimalWealth: number;
  /** The wealth after 0, 1, …, n periods. */
  readonly path: Float64Array;
  /** The optimal portfolio's wealth after 0, 1, …, n periods. */
  readonly optimalPath: Float64Array;
  /** The log of `path`, which stays finite where doubles overflow. */
  readonly logPath: Float64Array;
  /** The log of `optimalPath`. */
  readonly logOptimalPath: Float64Array;
  /** For each asset, its weight in each period. */
  readonly holdings: Float64Array[];
  /** The portfolio for the next period. */
  readonly weights: number[];
  /** The bound on the loss. */
  readonly bound: WealthBound & {
    /** Whether this history's loss exceeds it. */
    readonly broken: boolean;
  };
}

export interface SimulatedPortfolio extends Common {
  /** Of `loss`, and n times that of `lossRate` and `growthRate`. */
  readonly standardError: number;
  /** How many histories were simulated. */
  readonly replicates: number;
  /** The mean of (log Sₙ)/n. */
  readonly growthRate: number;
  /** The bound on the loss, and how often it failed. */
  readonly bound: WealthBound & {
    /** The share of the replicates that broke it. */
    readonly frequency: number;
    /** The standard error of `frequency`. */
    readonly standardError: number;
  };
}
