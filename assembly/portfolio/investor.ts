import { addressOf, Doubles, doubles } from "../arrays";
import { Points } from "../evaluate/points";
import { log } from "../math/scalar";
import { Tape } from "../tape";
import { Forecast, readForecast } from "./forecast";
import { Optimum } from "./optimum";

const TOLERANCE: f64 = 1e-13;

/** Invests each period in the optimum of a forecast from the earlier ones, beside a rival whose weights are fixed. */
export class Investor {
  private rival: Doubles;
  private forecast: Forecast;
  private optimum: Optimum;
  private returns: Doubles;
  private logWealth: f64 = 0;
  private logRival: f64 = 0;
  /** The relative error of the last period's return, from what the optimum's conditions were missed by. */
  private doubt: f64 = 0;

  constructor(tape: Tape) {
    this.rival = tape.doubles();
    const forecast = readForecast(tape);
    this.forecast = forecast;
    this.optimum = new Optimum(forecast.outcomes, forecast.assets);
    this.returns = doubles(forecast.assets);
  }

  private restart(): void {
    this.forecast.restart();
    this.optimum.restart();
    this.logWealth = 0;
    this.logRival = 0;
    this.doubt = 0;
  }

  /** Chooses the next period's weights, and gives the error of the forecast, of its optimum and of the last return. */
  private decide(): f64 {
    this.forecast.predict();
    this.optimum.solve(addressOf(this.forecast.probabilities), TOLERANCE);
    return this.forecast.error + this.optimum.gap + this.doubt;
  }

  private settle(sample: Points, period: i32): void {
    let own: f64 = 0;
    let rival: f64 = 0;
    let doubt: f64 = 0;
    this.forecast.learn(load<f64>(sample.columns + (usize(period) << 3)), this.returns);
    for (let i = 0; i < this.optimum.assets; i++) {
      own += this.optimum.weights[i] * this.returns[i];
      doubt += this.optimum.weights[i] * this.returns[i] * abs(this.optimum.excess[i]);
      rival += this.rival[i] * this.returns[i];
    }
    this.doubt = own > 0 ? doubt / own : 0;
    this.logWealth += log(own);
    this.logRival += log(rival);
  }

  /** Appends the log of the rival's final wealth over the investor's, and the largest error of any period. */
  take(sample: Points, row: f64[]): void {
    let error: f64 = 0;
    this.restart();
    for (let period = 0; period < sample.count; period++) {
      error = max(error, this.decide());
      this.settle(sample, period);
    }
    row.push(this.logRival - this.logWealth);
    row.push(max(error, this.doubt));
  }

  /** Writes columns with an entry before each period and one after the last: both log wealths, the error, the weights. */
  record(history: Points, out: usize): void {
    const stride = usize(history.count + 1) << 3;
    this.restart();
    for (let period = 0; period <= history.count; period++, out += 8) {
      store<f64>(out, this.logWealth);
      store<f64>(out + stride, this.logRival);
      store<f64>(out + 2 * stride, this.decide());
      for (let i = 0; i < this.optimum.assets; i++) store<f64>(out + usize(3 + i) * stride, this.optimum.weights[i]);
      if (period < history.count) this.settle(history, period);
    }
  }
}
