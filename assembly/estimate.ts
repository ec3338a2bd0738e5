import { exp, logAddExp } from "./math/scalar";

/** An integral in the log domain. */
export class Estimate {
  logValue: f64 = -Infinity;
  /** The error as a share of the value, which is also the error of `logValue`. */
  error: f64 = 0;

  set(logValue: f64, error: f64): void {
    this.logValue = logValue;
    this.error = error;
  }

  /** Adds another integral. */
  include(logValue: f64, error: f64): void {
    if (logValue === -Infinity) return;
    const before = this.logValue;
    this.logValue = logAddExp(before, logValue);
    const kept = before === -Infinity ? 0 : this.error * exp(before - this.logValue);
    this.error = kept + error * exp(logValue - this.logValue);
  }
}
