import { redundancy } from "../../asymptotics/redundancy.js";
import { AsymbayesError } from "../../errors.js";
import { chiSquareQuantile } from "../../inference/chi-square.js";
import { exp } from "../../kernel/math.js";
import { invest, type Ledger, sizeOfForecast } from "../../kernel/portfolio.js";
import { draw } from "../../kernel/programs.js";
import { LIMITS } from "../../limits.js";
import type { Model } from "../../model/model.js";
import { compile } from "../../model/program/compile.js";
import { expOfEach } from "../../model/program/each.js";
import {
  type Checked,
  isRecord,
  later,
  openProbability,
  optional,
  positiveNumber,
  readOptions,
  satisfying,
  wholeNumber,
} from "../../options.js";
import { experimentOf } from "../../simulation/experiment.js";
import { meanOf } from "../../simulation/mean.js";
import { DEFAULT_TOLERANCE, SIMULATION_CHECKS } from "../../simulation/options.js";
import { errorAt, valueAt } from "../../simulation/row.js";
import { shareOf } from "../../simulation/tally.js";
import { finiteMarket, outcomesOf } from "./finite.js";
import { WIDEST_GAP } from "./growth-optimal.js";
import type { Forecast, Market, MarketTruth } from "./market.js";
import type {
  ObservedPortfolio,
  ObservedPortfolioOptions,
  SimulatedPortfolio,
  SimulatedPortfolioOptions,
} from "./results.js";
import { prices, type Returns, readReturns, roundingOf } from "./returns.js";
import { riskyMarket } from "./risky.js";

const CHECKS = {
  ...SIMULATION_CHECKS,
  history: later,
  n: optional(wholeNumber(1, LIMITS.periods)),
  truth: later,
  prices,
  alpha: optional(openProbability, 0.05),
  tau: optional(positiveNumber, 3),
};
const MODEL_CHECKS = {
  payoff: optional(satisfying<string>("an expression as text", (value) => typeof value === "string")),
  cash: optional(positiveNumber),
};
type Settings = Checked<typeof CHECKS>;

/** Histories on which a simulation's forecast is fitted and tried. */
const PILOTS = 8;
/** The relative error that a forecast aims at, for a history and for a simulation; and one that is beyond use. */
const [OBSERVED_ERROR, SIMULATED_ERROR, WORST_ERROR] = [1e-6, 1e-4, 0.01];
/** The default tolerance is pursued for this much work, in periods times the forecast's size. Then 1% of the wealth will do. */
const [PATIENCE, ROUGHEST] = [5e7, 0.01];

function drawn(truth: MarketTruth, n: number, count: number, seed: number): Float64Array[] {
  const { program, inputs } = truth.sampler();
  const all = draw(program, inputs, n * count, seed);
  return Array.from({ length: count }, (_, i) => all.subarray(i * n, (i + 1) * n));
}

/** Invests through a history, and gives a bound on the error of the log wealth. */
function run({ fine, coarse }: Forecast, { optimal }: MarketTruth, history: Float64Array): Ledger & { error: number } {
  const ledger = invest({ forecast: fine, benchmark: optimal.weights }, history);
  const failed = ledger.errors.findIndex((error) => !(error <= (coarse ? WORST_ERROR : WIDEST_GAP)));
  if (failed >= 0) {
    const cause = "The data up to there may be all but impossible under the model and its prior";
    throw new AsymbayesError(
      "CONVERGENCE",
      `No portfolio could be found to the tolerance in period ${failed + 1}. ${cause}.`,
    );
  }
  const other = coarse ? invest({ forecast: coarse, benchmark: optimal.weights }, history).logWealth : ledger.logWealth;
  const difference = other.reduce((most, value, t) => Math.max(most, Math.abs(value - ledger.logWealth[t]) || 0), 0);
  return { ...ledger, error: difference + WIDEST_GAP * Math.sqrt(history.length) + roundingOf(ledger.logWealth) };
}

/** D_n and the bound that rests on it. */
async function theoryOf({ model }: Market, truth: MarketTruth, n: number, settings: Settings) {
  const { alpha, tau, seed, tolerance = ROUGHEST, workers, executor, signal } = settings;
  const options = { truth: truth.option, n, seed, tolerance, workers, executor, signal };
  const { value, standardError, error, expansion } = await redundancy(model, options);
  const d = model.dimension;
  const loss = value - 0.5 * (chiSquareQuantile(d, alpha, "lower") - d) + tau;
  const applies = expansion !== null && typeof truth.option !== "string";
  return {
    n,
    truth: truth.given,
    optimal: truth.optimal,
    redundancy: { value, standardError, error },
    onTarget: standardError <= (settings.tolerance ?? DEFAULT_TOLERANCE),
    redundancyRate: value / Math.max(n, 1),
    bound: { alpha, tau, loss, probability: applies ? Math.min(1, alpha + exp(-tau)) : null },
  };
}

async function observed(market: Market, settings: Settings): Promise<ObservedPortfolio> {
  const history = market.readHistory(settings.history);
  const n = history.length;
  if (n > LIMITS.periods || n * market.assets > LIMITS.returns) {
    const limit = `${LIMITS.periods} periods, and ${LIMITS.returns} periods times assets`;
    throw new AsymbayesError("LIMIT", `A history can have at most ${limit}.`);
  }
  const truth = market.readTruth(settings.truth === undefined ? market.fit(history) : settings.truth);
  const forecast = market.forecastFor(n > 0 ? [history] : drawn(truth, 1, 1, settings.seed), OBSERVED_ERROR);
  const { error, weights, ...ledger } = run(forecast, truth, history);
  const [own, optimal] = [ledger.logWealth, ledger.logBenchmark].map((logs) =>
    logs.map((value, period) => value + period * market.logUnit),
  );
  const [path, optimalPath] = [own, optimal].map(expOfEach);
  const loss = own[n] === optimal[n] ? 0 : ledger.logBenchmark[n] - ledger.logWealth[n];
  const { bound, ...theory } = await theoryOf(market, truth, n, settings);
  return {
    ...theory,
    wealth: path[n],
    logWealth: own[n],
    optimalWealth: optimalPath[n],
    logOptimalWealth: optimal[n],
    loss,
    error,
    lossRate: loss / Math.max(n, 1),
    bound: { ...bound, broken: loss > bound.loss },
    weights: weights.map((column) => column[n]),
    holdings: weights.map((column) => column.subarray(0, n)),
    path,
    optimalPath,
    logPath: own,
    logOptimalPath: optimal,
  };
}

async function simulated(market: Market, n: number, settings: Settings): Promise<SimulatedPortfolio> {
  const truth = market.readTruth(settings.truth);
  const pilots = drawn(truth, n, PILOTS, settings.seed);
  const forecast = market.forecastFor(pilots, SIMULATED_ERROR);
  const bias = forecast.coarse ? Math.max(...pilots.map((history) => run(forecast, truth, history).error)) : 0;
  const { bound, ...theory } = await theoryOf(market, truth, n, settings);

  const investor = { forecast: forecast.fine, benchmark: truth.optimal.weights };
  const experiment = experimentOf(n, truth.sampler(), { program: compile([]), inputs: [] }, [], investor);
  const { tolerance = DEFAULT_TOLERANCE } = settings;
  let broken = 0;
  const quantity = {
    subject: "the loss in log wealth",
    value: (row: Float64Array) => valueAt(row, 0),
    error: (row: Float64Array) => errorAt(row, 0),
    tolerance: () => settings.tolerance ?? ROUGHEST,
    aim: () => tolerance,
    patience: Math.ceil(PATIENCE / (n * sizeOfForecast(forecast.fine))),
    rareEvents: truth.rareEvents(n),
    observe(rows: readonly Float64Array[]): void {
      broken += rows.filter((row) => valueAt(row, 0) > bound.loss).length;
    },
  };
  const { value: loss, standardError, error, replicates } = await meanOf(experiment, quantity, settings);
  const share = shareOf(broken, replicates);
  return {
    ...theory,
    loss,
    standardError,
    error: error + bias + WIDEST_GAP * Math.sqrt(n),
    replicates,
    onTarget: theory.onTarget && standardError <= tolerance,
    lossRate: loss / n,
    growthRate: truth.optimal.growthRate - loss / n,
    bound: { ...bound, frequency: share.value, standardError: share.standardError },
  };
}

function read(market: Returns | Model, options: unknown): [Market, Settings] {
  if (isRecord(market) && typeof market.text === "string") {
    const { payoff, cash, ...settings } = readOptions(options, { ...CHECKS, ...MODEL_CHECKS });
    if (settings.prices && settings.history === undefined) {
      throw new AsymbayesError("OPTION", "With a model, the option prices describes a history, and there is none.");
    }
    return [riskyMarket(market as unknown as Model, settings.prices, payoff, cash), settings];
  }
  const { concentration, ...settings } = readOptions(options, { ...CHECKS, concentration: later });
  const returns = readReturns(market, settings.prices);
  if (!settings.prices || settings.history !== undefined || settings.n !== undefined) {
    return [finiteMarket(returns, concentration), settings];
  }
  // A table of prices is its own history.
  const { market: outcomes, history } = outcomesOf(returns);
  return [finiteMarket(readReturns(outcomes, false), concentration), { ...settings, history }];
}

/**
 * Invests each period in the growth-optimal portfolio of the predictive distribution, through an observed history or
 * simulated ones. The market is a list of possible return vectors, or a model of one risky asset against cash.
 *
 * @example await bayesPortfolio([[1, 2], [1, 0]], { truth: [0.6, 0.4], n: 100 })
 * @example await bayesPortfolio(model("r ~ normal(mu, 0.2); mu ~ normal(0, 0.1)"), { payoff: "exp(r)", history })
 */
export function bayesPortfolio(market: Returns | Model, options: ObservedPortfolioOptions): Promise<ObservedPortfolio>;
export function bayesPortfolio(
  market: Returns | Model,
  options: SimulatedPortfolioOptions,
): Promise<SimulatedPortfolio>;
export function bayesPortfolio(
  prices: Returns,
  options: Omit<ObservedPortfolioOptions, "history"> & {
    /** Says that the market is a table of prices, which is also the history. */
    readonly prices: true;
  },
): Promise<ObservedPortfolio>;
export async function bayesPortfolio(
  given: Returns | Model,
  options: unknown,
): Promise<ObservedPortfolio | SimulatedPortfolio> {
  const [market, settings] = read(given, options);
  const { history, n, signal } = settings;
  if ((history === undefined) === (n === undefined)) {
    throw new AsymbayesError(
      "OPTION",
      "Give either a history to invest through, or n periods to simulate under a truth.",
    );
  }
  signal?.throwIfAborted();
  return n === undefined ? observed(market, settings) : simulated(market, n, settings);
}
