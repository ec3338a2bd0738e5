// The loops over periods and outcomes (assembly/portfolio/). Returns have a column for each asset.

import { writeForecastRecord, writeInvestorRecord } from "./generated/jobs.js";
import { readCarried, readLedger, readOptimalWeights } from "./generated/results.js";
import { withKernel } from "./instance.js";
import type { ForecastRecord, InvestorRecord } from "./jobs.js";
import { type Points, upload, uploadPoints } from "./memory.js";
import type { Carried, Ledger } from "./results.js";
import { TapeReader, tapeOf, uploadRecord } from "./tape.js";

export type { Carried, Ledger };

/** The growth-optimal weights, and a bound on how much faster any others grow. */
export function optimalWeights(outcomes: Required<Points>): { weights: number[]; gap: number } {
  return withKernel((kernel) => {
    const result = kernel.optimalWeights(uploadPoints(kernel, outcomes), outcomes.columns.length);
    const { weights, gap } = readOptimalWeights(new TapeReader(kernel, result));
    return { weights: Array.from(weights), gap };
  });
}

/** Stakes in constant portfolios. `count` is a multiple of the kernel's batch. */
export interface Fund extends Required<Points> {
  /** What each stake differs by in a coarser rule. Draws have none: runs of them are compared. */
  readonly weightErrors?: Float64Array;
}

export function carryFund(fund: Fund, periods: Points, tolerance: number, mostLead: number): Carried {
  return withKernel((kernel) => {
    const [portfolios, returns] = [uploadPoints(kernel, fund), uploadPoints(kernel, periods)];
    const weightErrors = fund.weightErrors ? upload(kernel, [fund.weightErrors]) : 0;
    const result = kernel.carryFund(portfolios, weightErrors, returns, fund.columns.length, tolerance, mostLead);
    return readCarried(new TapeReader(kernel, result));
  });
}

/** Runs an investor through a history. */
export function invest(investor: InvestorRecord, history: Points): Ledger {
  return withKernel((kernel) => {
    const periods = uploadPoints(kernel, history);
    return readLedger(
      new TapeReader(kernel, kernel.invest(uploadRecord(kernel, writeInvestorRecord, investor), periods)),
    );
  });
}

/** How many numbers a forecast holds. The work of a period is in proportion to that. */
export const sizeOfForecast = (forecast: ForecastRecord): number => tapeOf(writeForecastRecord, forecast).length;
