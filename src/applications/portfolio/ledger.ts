// Invests by a forecast, and bounds the error of the log wealth by investing with its checks too.
import { AsymbayesError } from "../../errors.js";
import type { ForecastRecord } from "../../kernel/jobs.js";
import type { Points } from "../../kernel/memory.js";
import { invest, type Ledger } from "../../kernel/portfolio.js";
import { tallyOf, varianceOf } from "../../simulation/tally.js";
import { WIDEST_GAP } from "./growth-optimal.js";
import type { Forecast } from "./market.js";
import { roundingOf } from "./returns.js";

/** A forecast's relative error that is beyond use. For a sample it stands for an effective size of 20. */
const [WORST_ERROR, WORST_SAMPLED] = [0.01, 0.05];
/** Student's quantile for 8 parts, which is exceeded once in 200 times. */
export const STANDARD_ERRORS = 4;

/** The log wealth by a forecast, and by its checks. */
interface Paths {
  readonly fine: Float64Array;
  readonly coarse: Float64Array;
  readonly parts: readonly Float64Array[];
}

function follow(forecast: Forecast, benchmark: readonly number[], history: Points): [Ledger, Paths] {
  const { fine, coarse, parts = [] } = forecast;
  const by = (record: ForecastRecord): Ledger => invest({ forecast: record, benchmark }, history);
  const ledger = by(fine);
  const worst = forecast.parts ? WORST_SAMPLED : coarse ? WORST_ERROR : WIDEST_GAP;
  const failed = ledger.errors.findIndex((error) => !(error <= worst));
  if (failed >= 0) {
    const cause = "The data up to there may be all but impossible under the model and its prior";
    throw new AsymbayesError(
      "CONVERGENCE",
      `No portfolio could be found to the tolerance in period ${failed + 1}. ${cause}.`,
    );
  }
  const { logWealth } = ledger;
  return [
    ledger,
    {
      fine: logWealth,
      coarse: coarse ? by(coarse).logWealth : logWealth,
      parts: parts.map((part) => by(part).logWealth),
    },
  ];
}

/** The parts' scatter gives the sampling error. A part's bias is as many times the whole's as there are parts. */
function samplingError(whole: number, parts: readonly number[]): number {
  if (parts.length === 0) return 0;
  const tally = tallyOf(parts);
  return (
    STANDARD_ERRORS * Math.sqrt(varianceOf(tally) / tally.count) +
      (2 * Math.abs(tally.mean - whole)) / (tally.count - 1) || 0
  );
}

const ruleErrorOf = ({ fine, coarse }: Paths): number =>
  coarse.reduce((most, value, t) => Math.max(most, Math.abs(value - fine[t]) || 0), 0) +
  WIDEST_GAP * Math.sqrt(fine.length - 1) +
  roundingOf(fine);

/** Invests through a history, with a bound on the error of the log wealth all along it. */
export function investThrough(
  forecast: Forecast,
  benchmark: readonly number[],
  history: Points,
): Ledger & { error: number } {
  const [ledger, paths] = follow(forecast, benchmark, history);
  const atPeriod = (value: number, t: number): number =>
    samplingError(
      value,
      paths.parts.map((part) => part[t]),
    );
  return {
    ...ledger,
    error: ruleErrorOf(paths) + paths.fine.reduce((most, value, t) => Math.max(most, atPeriod(value, t)), 0),
  };
}

/** A bound on what a forecast adds to the mean of the last log wealth, from some histories. */
export function biasOf(forecast: Forecast, benchmark: readonly number[], pilots: readonly Points[]): number {
  if (!forecast.coarse && !forecast.parts) return 0;
  const all = pilots.map((history) => follow(forecast, benchmark, history)[1]);
  const meanOf = (path: (paths: Paths) => Float64Array): number =>
    tallyOf(all.map((paths) => path(paths).at(-1) as number)).mean;
  const parts = all[0].parts.map((_, k) => meanOf(({ parts }) => parts[k]));
  return (
    Math.max(...all.map(ruleErrorOf)) +
    samplingError(
      meanOf(({ fine }) => fine),
      parts,
    )
  );
}
