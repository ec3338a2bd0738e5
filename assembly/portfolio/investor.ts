import { addressOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { InvestorRecord } from "../generated/jobs";
import { Ledger } from "../generated/results";
import { log } from "../math/scalar";
import { Slice } from "../tape";
import { Forecast, forecastOf } from "./forecast";
import { Optimum } from "./optimum";

/**
 * Invests each period in the optimum of a forecast from the earlier ones, beside a benchmark whose weights are fixed.
 */
export class Investor {
  private benchmark: Doubles;
  private forecast: Forecast;
  private optimum: Optimum;
  private returns: Doubles;
  private logWealth: f64 = 0;
  private logBenchmark: f64 = 0;
  /** The relative error of the last period's return, from what the optimum's conditions were missed by. */
  private returnError: f64 = 0;

  constructor(record: InvestorRecord) {
    this.benchmark = record.benchmark;
    const forecast = forecastOf(record.forecast);
    this.forecast = forecast;
    this.optimum = new Optimum(forecast.outcomes, forecast.assets);
    this.returns = doubles(forecast.assets);
  }

  private restart(): void {
    this.forecast.restart();
    this.optimum.restart();
    this.logWealth = 0;
    this.logBenchmark = 0;
    this.returnError = 0;
  }

  /** Chooses the next period's weights, and gives the error of the forecast, of its optimum and of the last return. */
  private decide(): f64 {
    this.forecast.predict();
    this.optimum.solve(addressOf(this.forecast.probabilities), this.forecast.tolerance);
    return this.forecast.error + this.optimum.gap + this.returnError;
  }

  private settle(sample: Points, period: i32): void {
    let own: f64 = 0;
    let benchmark: f64 = 0;
    let returnError: f64 = 0;
    this.forecast.learn(sample, period, this.returns);
    for (let i = 0; i < this.optimum.assets; i++) {
      own += this.optimum.weights[i] * this.returns[i];
      returnError += this.optimum.weights[i] * this.returns[i] * abs(this.optimum.excess[i]);
      benchmark += this.benchmark[i] * this.returns[i];
    }
    this.returnError = own > 0 ? returnError / own : 0;
    this.logWealth += log(own);
    this.logBenchmark += log(benchmark);
  }

  /** The log of the benchmark's wealth over the investor's. */
  get loss(): f64 {
    return this.logBenchmark - this.logWealth;
  }

  /** Invests through a sample, and gives the largest error of any period. */
  invest(sample: Points): f64 {
    let error: f64 = 0;
    this.restart();
    for (let period = 0; period < sample.count; period++) {
      error = max(error, this.decide());
      this.settle(sample, period);
    }
    return max(error, this.returnError);
  }

  /** Invests through a history, and keeps the accounts of every period. */
  record(history: Points): Ledger {
    const rows = history.count + 1;
    const logWealth = doubles(rows);
    const logBenchmark = doubles(rows);
    const errors = doubles(rows);
    const weights = doubles(rows * this.optimum.assets);
    this.restart();
    for (let period = 0; period < rows; period++) {
      logWealth[period] = this.logWealth;
      logBenchmark[period] = this.logBenchmark;
      errors[period] = this.decide();
      for (let i = 0; i < this.optimum.assets; i++) weights[i * rows + period] = this.optimum.weights[i];
      if (period < history.count) this.settle(history, period);
    }
    const columns: Slice[] = [];
    for (let i = 0; i < this.optimum.assets; i++) columns.push(new Slice(addressOf(weights, i * rows), rows));
    return {
      logWealth: Slice.first(rows, logWealth),
      logBenchmark: Slice.first(rows, logBenchmark),
      errors: Slice.first(rows, errors),
      weights: columns,
    };
  }
}
