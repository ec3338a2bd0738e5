import { Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { LOG_SQRT_2PI } from "../math/gamma";
import { exp, log } from "../math/scalar";
import { converge, ModeRule, Rigour } from "./convergence";
import { ORDERS, ruleOf } from "./hermite";
import { Integrand } from "./integrand";
import { NODES } from "./panel";

/** The standard deviations at which the density is probed, and the log by which it must have fallen there. */
const PROBES: StaticArray<f64> = [-14, 14, -6, 6];
const FALLS: StaticArray<f64> = [50, 50, 14, 14];

/**
 * Gauss–Hermite rules along a line whose values are inner integrals. Where it is all but normal, a dozen values do the work
 * of a hundred on panels.
 */
export class OuterHermite extends ModeRule {
  private positions: Doubles = doubles(NODES);
  private center: f64 = 0;
  private sd: f64 = 1;
  private logPeak: f64 = 0;
  private logSlack: f64 = 0;
  private order: i32 = 0;
  /** What the errors of the values add to the last rule's. */
  private inherited: f64 = 0;

  constructor(private integrand: Integrand) {
    super();
    this.levels = 5;
  }

  /** Says whether the line is of that kind and the tolerance is met. The peak's place, width and mass need only be rough. */
  integrate(center: f64, sd: f64, logMass: f64, tolerance: f64, rigour: Rigour, result: Estimate): bool {
    const logValues = this.integrand.logValues;
    this.center = center;
    this.sd = sd;
    this.logPeak = logMass - log(sd) - LOG_SQRT_2PI;
    if (!this.fitParabola(this.logPeak + log(1e-3))) return false;
    for (let i = 0; i < PROBES.length; i++) this.positions[i] = this.center + this.sd * PROBES[i];
    this.integrand.evaluate(this.positions, PROBES.length, this.logPeak);
    for (let i = 0; i < PROBES.length; i++) if (!(logValues[i] < this.logPeak - FALLS[i])) return false;
    this.logSlack = this.logPeak + log(0.2 * tolerance);
    return converge(this, tolerance, rigour, result);
  }

  /** Moves to the normal density through three values, unless that is far from the rough one. */
  private fitParabola(logSlack: f64): bool {
    const logValues = this.integrand.logValues;
    for (let i = 0; i < 3; i++) this.positions[i] = this.center + 1.5 * this.sd * f64(i - 1);
    this.integrand.evaluate(this.positions, 3, logSlack);
    const slope = 0.5 * (logValues[2] - logValues[0]);
    const bend = 2 * logValues[1] - logValues[0] - logValues[2];
    this.center += (1.5 * this.sd * slope) / bend;
    this.sd *= 1.5 / sqrt(bend);
    this.logPeak = logValues[1] + (0.5 * slope * slope) / bend;
    return bend > 0.3 && abs(slope) < 2 * bend && bend < Infinity;
  }

  private logSum(order: i32): f64 {
    const integrand = this.integrand;
    const rule = ruleOf(order);
    for (let i = 0; i < order; i++) this.positions[i] = this.center + this.sd * load<f64>(rule + usize(i << 4));
    integrand.evaluate(this.positions, order, this.logSlack);
    let sum: f64 = 0;
    let errors: f64 = 0;
    for (let i = 0; i < order; i++) {
      const term = exp(integrand.logValues[i] - this.logPeak + load<f64>(rule + usize(i << 4), 8));
      sum += term;
      errors += term * integrand.errors[i];
    }
    this.inherited = errors / sum;
    return this.logPeak + log(this.sd * sum);
  }

  estimate(level: i32, _lastDifference: f64): f64 {
    this.order = ORDERS[level];
    return this.logSum(this.order);
  }

  neighbour(): f64 {
    return this.logSum(this.order + 1);
  }

  unseen(_largestDifference: f64): f64 {
    return this.inherited;
  }
}
