import { redundancy } from "../../asymptotics/redundancy.js";
import { AsymbayesError, orNull } from "../../errors.js";
import { chiSquareQuantile } from "../../inference/chi-square.js";
import { isConjugate } from "../../inference/conjugate/closed-form.js";
import { exp } from "../../kernel/math.js";
import type { Points } from "../../kernel/memory.js";
import { sizeOfForecast } from "../../kernel/portfolio.js";
import { draw, drawSample } from "../../kernel/programs.js";
import { LIMITS } from "../../limits.js";
import { marginalModel } from "../../model/hyperparameters.js";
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
import { biasOf, investThrough, STANDARD_ERRORS } from "./ledger.js";
import { type Market, type MarketTruth, periodsOf } from "./market.js";
import { parametricMarket } from "./parametric.js";
import type {
  ObservedPortfolio,
  ObservedPortfolioOptions,
  SimulatedPortfolio,
  SimulatedPortfolioOptions,
} from "./results.js";
import { prices, type Returns, readReturns } from "./returns.js";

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
  payoff: optional(
    satisfying<string | string[]>("an expression as text, or a list of them", (value) => {
      const texts = Array.isArray(value) && value.length <= LIMITS.assets ? Array.from(value) : [value];
      return texts.length > 0 && texts.every((text) => typeof text === "string");
    }),
  ),
  cash: optional(positiveNumber),
};
type Settings = Checked<typeof CHECKS>;

/** Histories on which a simulation's forecast is fitted and tried. */
const PILOTS = 8;
/** The relative error that a forecast aims at, for a history and for a simulation. */
const [OBSERVED_ERROR, SIMULATED_ERROR] = [1e-6, 1e-4];
/** The default tolerance is pursued for this much work, in periods times the forecast's size. Then 1% of the wealth will do. */
const [PATIENCE, ROUGHEST] = [5e7, 0.01];
/** Where θ is sampled, a period costs some hundred times as much. */
const ROUGHEST_SAMPLED = 0.05;

function drawn(truth: MarketTruth, n: number, count: number, seed: number): Points[] {
  const { program, inputs, rows } = truth.sampler();
  const columns = rows
    ? drawSample({ n: n * count, observations: { program, inputs }, rows }, seed)
    : [draw(program, inputs, n * count, seed)];
  return Array.from({ length: count }, (_, i) => periodsOf({ count: n * count, columns }, i * n, (i + 1) * n));
}

/** D_n and the bound that rests on it. */
async function theoryOf({ model }: Market, truth: MarketTruth, n: number, settings: Settings) {
  // Past three parameters each evidence is sampled too, unless it has a closed form.
  const roughest = model.dimension > 3 && !isConjugate(model) ? ROUGHEST_SAMPLED : ROUGHEST;
  const { alpha, tau, seed, tolerance = roughest, workers, executor, signal } = settings;
  const options = { truth: truth.option, n, seed, tolerance, workers, executor, signal };
  const { value, standardError, error, expansion } = await redundancy(model, options);
  const d = marginalModel(model).dimension;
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

/** Where θ is sampled and a tolerance is given, the sample grows until the log wealth has that standard error. */
function ledgerOf(market: Market, truth: MarketTruth, history: Points, { seed, tolerance = Infinity }: Settings) {
  const histories = history.count > 0 ? [history] : drawn(truth, 1, 1, seed);
  let forecast = market.forecastFor(histories, OBSERVED_ERROR);
  for (let effort = 4; ; effort *= 4) {
    const ledger = investThrough(forecast, truth.optimal.weights, history);
    if (!forecast.parts || ledger.error <= STANDARD_ERRORS * tolerance) return ledger;
    const larger = orNull(() => market.forecastFor(histories, OBSERVED_ERROR, effort), "LIMIT");
    if (!larger) {
      const message = `The log wealth could only be found to ±${ledger.error.toPrecision(2)}. Raise the tolerance.`;
      throw new AsymbayesError("CONVERGENCE", message, {
        estimate: ledger.logBenchmark[history.count] - ledger.logWealth[history.count],
        error: ledger.error,
      });
    }
    forecast = larger;
  }
}

async function observed(market: Market, settings: Settings): Promise<ObservedPortfolio> {
  const history = market.readHistory(settings.history);
  const n = history.count;
  if (n > LIMITS.periods || n * market.assets > LIMITS.returns) {
    const limit = `${LIMITS.periods} periods, and ${LIMITS.returns} periods times assets`;
    throw new AsymbayesError("LIMIT", `A history can have at most ${limit}.`);
  }
  const truth = market.readTruth(settings.truth === undefined ? market.fit(history) : settings.truth);
  const { error, weights, ...ledger } = ledgerOf(market, truth, history, settings);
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
  const bias = biasOf(forecast, truth.optimal.weights, pilots);
  const { bound, ...theory } = await theoryOf(market, truth, n, settings);

  const investor = { forecast: forecast.fine, benchmark: truth.optimal.weights };
  const experiment = experimentOf(n, truth.sampler(), { program: compile([]), inputs: [] }, [], investor);
  const { tolerance = DEFAULT_TOLERANCE } = settings;
  let broken = 0;
  const quantity = {
    subject: "the loss in log wealth",
    value: (row: Float64Array) => valueAt(row, 0),
    // For a sample the row holds 1 over its least effective size, and a rare history may take that near 1.
    error: (row: Float64Array) =>
      forecast.parts && errorAt(row, 0) <= 1 ? 0.09 * Math.min(1, 10 * errorAt(row, 0)) : errorAt(row, 0),
    tolerance: () => settings.tolerance ?? (forecast.parts ? ROUGHEST_SAMPLED : ROUGHEST),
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
    return [parametricMarket(market as unknown as Model, settings.prices, payoff, cash), settings];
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
 * simulated ones. The market is a list of possible return vectors, or a model whose observations give the returns.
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
