import { LOG_SQRT_2PI } from "../math/gamma";
import { Mode } from "../optimize/mode";
import { PLACES, Polynomial } from "../optimize/polynomial";
import { Target } from "../optimize/target";
import { ModeRule } from "./convergence";
import { Hermite, ORDERS } from "./hermite";
import { UnseenMass } from "./unseen";

export const INTERPOLANT_DIMENSIONS: i32 = 6;
const DEGREE: i32 = 8;
/** Past this difference from Laplace's approximation, and this many tolerances, the degrees will not converge in time. */
const NEAR_NORMAL: f64 = 4e-3;
const NEAR_TOLERANCES: f64 = 60;
/** A rule on the polynomial may take the work of this many true values, or in any case this many nodes. */
const MOST_VALUES: f64 = 4000;
const LEAST_NODES: f64 = 1000;

/**
 * Gauss–Hermite rules on polynomials through an expensive log-density, of total degree 4, 6 and 8. Each step gains a power
 * of n, as a step in the rules' own order does, but in three dimensions it takes 35, 66 and 135 values in all, for their
 * 72, 415 and 1,415.
 */
export class Interpolant extends ModeRule {
  private polynomial: Polynomial;

  constructor(
    private target: Target,
    private hermite: Hermite,
    private check: UnseenMass,
    mode: Mode,
    private tolerance: f64,
  ) {
    super();
    this.polynomial = new Polynomial(target, mode);
    this.levels = DEGREE / 2 - 1;
    // It runs only on a density that is all but normal, where each degree gains a power of n.
    this.leastRatio = 0;
    this.start = f64(mode.size - mode.first) * LOG_SQRT_2PI;
  }

  estimate(level: i32, lastDifference: f64): f64 {
    const degree = 4 + 2 * level;
    const order = ORDERS[level + 1];
    const mostNodes = max(LEAST_NODES, (MOST_VALUES * this.target.costOfValue) / this.polynomial.costAt(degree));
    const isNear = level === 0 || lastDifference < max(NEAR_NORMAL, NEAR_TOLERANCES * this.tolerance);
    if (!isNear || !this.hermite.affords(order, mostNodes)) return NaN;
    // The first level only serves to judge the second, which needs all its terms.
    if (level === 0) this.polynomial.raiseTo(degree);
    else this.polynomial.raiseForMeanTo(degree);
    this.target.surrogate = this.polynomial;
    const logSum = this.hermite.logSum(order, mostNodes);
    this.target.surrogate = null;
    return logSum;
  }

  neighbour(): f64 {
    return NaN;
  }

  unseen(largestDifference: f64): f64 {
    return this.check.beyond(PLACES[DEGREE - 1], largestDifference);
  }
}
