// The wealth of the universal portfolio is the integral of each constant portfolio's wealth over the prior. That
// integral is taken once, and its weighted points are then carried through the periods for as long as their error meets
// the tolerance. Once the wealth has moved too far from them, it is taken anew.

import { AsymbayesError } from "../../errors.js";
import { BUDGET } from "../../kernel/integral.js";
import type { Points } from "../../kernel/memory.js";
import { type Carried, carryFund } from "../../kernel/portfolio.js";
import { LIMITS } from "../../limits.js";
import { expOfEach } from "../../model/program/each.js";
import { type Checked, optional, positiveNumber, readOptions, seed } from "../../options.js";
import { fundAfter, priorFund } from "./funds.js";
import { periodsOf } from "./market.js";
import { type PricesOption, prices, type Returns, readReturns, roundingOf } from "./returns.js";

export interface UniversalPortfolioOptions extends PricesOption {
  /** Of the Dirichlet prior on constant portfolios. Default 1, the uniform prior; ½ has the best worst case. */
  readonly concentration?: number;
  /** The error in `logWealth` to reach, or 0.1 if that is less. Default 1e-6 up to three assets, and 0.01 above. */
  readonly tolerance?: number;
  /** For importance sampling. Default 1. */
  readonly seed?: number;
}

export interface UniversalPortfolio {
  /** The number of periods. */
  readonly n: number;
  /** After the last period, from 1 at the start. Where doubles overflow, use `logWealth`. */
  readonly wealth: number;
  /** The log of `wealth`. */
  readonly logWealth: number;
  /** The estimated error of `logWealth` and of every entry of `logPath`, which is the relative error of the wealth. */
  readonly error: number;
  /** The wealth after 0, 1, …, n periods. */
  readonly path: Float64Array;
  /** The log of `path`. */
  readonly logPath: Float64Array;
  /** The portfolio for the next period. */
  readonly weights: number[];
  /** The estimated error of each weight. */
  readonly weightError: number;
  /** How the integral over portfolios was taken. */
  readonly method: "quadrature" | "importance";
}

const CHECKS = { concentration: optional(positiveNumber, 1), tolerance: optional(positiveNumber), seed, prices };
type Settings = Checked<typeof CHECKS> & { readonly tolerance: number };

const QUADRATURE_ASSETS = 3;
/** A rule is carried until a node has outgrown the fund this much: what it left out may have grown as much. */
const RULE_LEAD = 30;
/** Draws are carried until one may hold this share of the fund. Beyond, their scatter would hide the error. */
const DRAW_SHARE = 0.02;
/** Below this concentration, draws from the prior all but miss the inside of the simplex. */
const LEAST_DRAWN = 0.02;
/** Above this concentration the prior is too narrow for a rule in doubles, and a few draws from it are as good. */
const MOST_INTEGRATED = 1e14;
/** From this concentration on, doubles cannot tell the prior from a point. */
const POINT = 1e100;
/** The least concentration for a rule, and for importance sampling. */
const [LEAST_INTEGRATED, LEAST_SAMPLED] = [1e-100, 0.01];

/** Carries ever more draws from the prior, for as long as more of them would get further. */
function fromPrior(periods: Points, { concentration, tolerance, seed }: Settings): Carried {
  const assets = periods.columns.length;
  // With few assets, the integrator's evenly spread points soon do better than more draws.
  const most = Math.min(16 * assets ** 3, 2 ** 23 / assets, BUDGET / (assets * periods.count));
  for (let size = 2048; ; size *= 4) {
    const fund = priorFund(assets, concentration, size, seed);
    const carried = carryFund(fund, periods, tolerance, DRAW_SHARE * size);
    if (carried.shares.length > 0 || 4 * size > most) return carried;
  }
}

function unreached({ count }: Points, done: number, { tolerance }: Settings): AsymbayesError {
  const found = `The wealth could be followed to ±${tolerance} for only ${done} of the ${count} periods`;
  return new AsymbayesError("CONVERGENCE", `${found}. Raise the tolerance or the concentration, or use fewer assets.`);
}

/** Fills `logPath`, and gives its error and the last shares. */
function follow(periods: Points, settings: Settings, logPath: Float64Array): Omit<Carried, "logWealth"> {
  const { concentration, tolerance, seed } = settings;
  const assets = periods.columns.length;
  const sampled = assets > QUADRATURE_ASSETS;
  // In its logit, a small weight has a density that falls as slowly as the concentration is small.
  const plateau = concentration < 0.2 ? 30 / concentration : undefined;
  let [done, error, budget] = [0, 0, BUDGET];
  if (assets === 1 || concentration > MOST_INTEGRATED || (sampled && concentration >= LEAST_DRAWN)) {
    const carried = fromPrior(periods, settings);
    logPath.set(carried.logWealth, 1);
    if (carried.shares.length > 0) return carried;
    [done, error] = [carried.logWealth.length + 1, carried.error];
  }
  for (;;) {
    if (assets > LIMITS.dimension + 1 || budget < 0) throw unreached(periods, Math.max(0, done - 1), settings);
    const effort = sampled
      ? { tolerance: 0.7 * tolerance, multiple: 2, seed: seed + done, budget }
      : { tolerance: Math.max(1e-13, tolerance * (assets === 2 ? 1e-4 : 0.01)), multiple: 0, seed, budget, plateau };
    const { fund, ...anchor } = fundAfter(periodsOf(periods, 0, done), concentration, effort);
    if (!fund) throw unreached(periods, Math.max(0, done - 1), settings);
    const [inherited, mostLead] = sampled ? [0, DRAW_SHARE * fund.count] : [RULE_LEAD * anchor.error, RULE_LEAD];
    const carried = carryFund(fund, periodsOf(periods, done, periods.count), tolerance - inherited, mostLead);
    const level = done === 0 && !sampled ? 0 : anchor.logWealth;
    if (done > 0) logPath[done] = level;
    logPath.set(
      carried.logWealth.map((value) => level + value),
      done + 1,
    );
    error = Math.max(error, anchor.error, inherited + (carried.logWealth.length > 0 ? carried.error : 0));
    if (carried.shares.length > 0) return { ...carried, error };
    done += carried.logWealth.length + 1;
    budget = anchor.budget - fund.count * assets * carried.logWealth.length;
  }
}

/**
 * The universal portfolio of Cover (1991): the mean wealth of all constant portfolios, under a Dirichlet prior.
 *
 * @example universalPortfolio([[1, 2], [1, 0.5]]).wealth // 13/12
 */
export function universalPortfolio(returns: Returns, options?: UniversalPortfolioOptions): UniversalPortfolio {
  const given = readOptions(options, CHECKS);
  const periods = readReturns(returns, given.prices, LIMITS.universalAssets);
  const sampled = periods.columns.length > QUADRATURE_ASSETS;
  const { concentration, tolerance = sampled ? 0.01 : 1e-6 } = given;
  const least = sampled ? LEAST_SAMPLED : LEAST_INTEGRATED;
  if (concentration < least) {
    throw new AsymbayesError(
      "LIMIT",
      `With this many assets the concentration must be at least ${least}; got ${concentration}.`,
    );
  }
  const logPath = new Float64Array(periods.count + 1);
  const { error, shares, shareErrors } = follow(
    periods,
    { ...given, concentration: Math.min(concentration, POINT), tolerance: Math.min(tolerance, 0.1) },
    logPath,
  );
  const path = expOfEach(logPath);
  const rounding = roundingOf(logPath);
  return {
    n: periods.count,
    wealth: path[periods.count],
    logWealth: logPath[periods.count],
    error: error + rounding,
    path,
    logPath,
    weights: Array.from(shares),
    weightError: Math.max(...shareErrors) + rounding,
    method: sampled || concentration > MOST_INTEGRATED ? "importance" : "quadrature",
  };
}
