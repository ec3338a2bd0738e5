// What the Bayes strategy needs of a market. finite.ts and parametric.ts each make one.

import { readData } from "../../inference/data.js";
import { rowsIn } from "../../inference/rows.js";
import type { ForecastRecord, ProgramWithInputs, RowsRecord } from "../../kernel/jobs.js";
import type { Points } from "../../kernel/memory.js";
import type { Model } from "../../model/model.js";
import type { RareEvent } from "../../simulation/mean.js";
import type { TruthOption } from "../../truth/truth.js";
import type { Optimum } from "./growth-optimal.js";

/** The law of the returns. */
export interface MarketTruth {
  /** As the user would write it. */
  readonly given: TruthOption | number[];
  /** As the market's `model` takes it. */
  readonly option: TruthOption;
  readonly optimal: Optimum;
  /** Draws observations. */
  sampler(): ProgramWithInputs & { readonly rows?: RowsRecord };
  rareEvents(n: number): RareEvent[];
}

/** The predictive distribution. */
export interface Forecast {
  readonly fine: ForecastRecord;
  /** The same by a coarser rule, where there is an integral. Its results show the error. */
  readonly coarse?: ForecastRecord;
  /** Where θ is sampled: the independent parts that `fine` is made of. Their scatter shows that error. */
  readonly parts?: readonly ForecastRecord[];
}

/** Checks a history, and keeps it in order. */
export function historyIn(model: Model, history: unknown): Points {
  readData(model, history);
  return rowsIn(model, history);
}

/** Some consecutive periods of a history. */
export const periodsOf = ({ columns }: Points, from: number, to: number): Points => ({
  count: to - from,
  columns: columns.map((column) => column.subarray(from, to)),
});

export interface Market {
  /** The model of the observations, whose redundancy bounds the loss. */
  readonly model: Model;
  readonly assets: number;
  /** The log of the return that the forecast counts as 1. */
  readonly logUnit: number;
  readHistory(history: unknown): Points;
  readTruth(truth: unknown): MarketTruth;
  /** The truth that a history suggests, as `readTruth` takes it. */
  fit(history: Points): unknown;
  /**
   * A forecast whose relative error, all through these histories, is meant to stay within `tolerance`. Where θ is
   * sampled, it has `effort` times the usual number of points instead.
   */
  forecastFor(histories: readonly Points[], tolerance: number, effort?: number): Forecast;
}
