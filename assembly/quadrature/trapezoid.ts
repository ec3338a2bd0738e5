import { addressOf, Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { add, cos, mul, sin, splat, sumOfLanes } from "../math";
import { exp, log } from "../math/scalar";
import { Integrand } from "./integrand";
import { stretchAt, stretched } from "./stretch";

const MOST_NODES: i32 = 1000;
const MOST_FITS: i32 = 8;
/** The t by which the terms must have died out. It is 80 standard deviations. */
const FARTHEST: f64 = 12;
/** The shares of the tolerance for a term at an end, and for the error of any term. Both count against the heaviest term. */
const END_SHARE: f64 = 0.05;
const INNER_SHARE: f64 = 0.3;
/** A look so many times as far out as each end must find a lower density still. */
const PROBE: f64 = 2.5;
/** The frequencies that are examined, as shares of the highest that the nodes resolve. */
const BAND: StaticArray<f64> = [0.85, 0.925, 1];
/** The error over the transform's size there. It is at most 0.7 for a kink, and far less for anything smoother. */
const ERROR_BY_BAND: f64 = 0.8;

/**
 * The trapezoid rule along a line with one peak, whose values are inner integrals, at z = 3·sinh(t/3). By Poisson's formula
 * its error is twice the Fourier transform at 2π/h. The nodes show the transform up to π/h, and its greatest size near there
 * gives the error. That needs no second rule, and holds also where only a few derivatives exist.
 */
export class Trapezoid {
  private position: Doubles = doubles(1);
  private places: Doubles = doubles(MOST_NODES);
  private terms: Doubles = doubles(MOST_NODES);
  private count: i32 = 0;
  private center: f64 = 0;
  private sd: f64 = 1;
  private logPeak: f64 = 0;
  private logSlack: f64 = 0;
  /** Over the nodes so far, in units of the peak. */
  private sum: f64 = 0;
  private errors: f64 = 0;

  constructor(private integrand: Integrand) {}

  /** Says whether the line is of that kind and the tolerance is met. The peak's place, width and height need only be rough. */
  integrate(center: f64, sd: f64, logPeak: f64, tolerance: f64, result: Estimate): bool {
    this.center = center;
    this.sd = sd;
    this.logPeak = logPeak;
    if (!this.locatePeak()) return false;
    this.logSlack = this.logPeak + log(INNER_SHARE * tolerance);
    this.count = 0;
    this.sum = this.errors = 0;
    // The transform of a nearly normal density meets the tolerance from this frequency on.
    let spacing = (BAND[0] * Math.PI) / (1.1 - 0.46 * log(tolerance));
    this.addNode(0);
    const below = this.walkOutward(-spacing, END_SHARE * tolerance);
    const above = this.walkOutward(spacing, END_SHARE * tolerance);
    for (; above > below && !this.integrand.isExhausted; spacing /= 2) {
      const error = (this.errors + ERROR_BY_BAND * this.largestInBand(spacing)) / this.sum + END_SHARE * tolerance;
      result.set(this.logPeak + log(this.sd * spacing * this.sum), error);
      if (error <= tolerance) return isFinite(result.logValue);
      if (2 * this.count > MOST_NODES || !(this.errors < tolerance * this.sum)) break;
      for (let t = below + 0.5 * spacing; t < above; t += spacing) this.addNode(t);
    }
    return false;
  }

  private logValueAt(z: f64, logSlack: f64): f64 {
    this.position[0] = this.center + this.sd * z;
    this.integrand.evaluate(this.position, 1, logSlack);
    return this.integrand.logValues[0];
  }

  /** Moves to the normal density through three values, until that is near the one before. */
  private locatePeak(): bool {
    for (let fit = 0; fit < MOST_FITS; fit++) {
      const middle = this.logValueAt(0, this.logPeak - 5);
      const below = this.logValueAt(-1.5, middle - 5);
      const above = this.logValueAt(1.5, middle - 5);
      const slope = 0.5 * (above - below);
      // Over too short a stretch the errors of the values would pass for curvature.
      const bend = max(2 * middle - below - above, 0.05);
      if (!isFinite(slope + bend)) return false;
      const shift = min(max(slope / bend, -5), 5);
      this.center += 1.5 * this.sd * shift;
      this.sd *= 1.5 / sqrt(bend);
      this.logPeak = middle + 0.5 * slope * shift;
      if (bend > 0.3 && bend < 12 && abs(shift) < 1.5) return true;
    }
    return false;
  }

  private addNode(t: f64): f64 {
    const term = stretchAt(t) * exp(this.logValueAt(stretched(t), this.logSlack) - this.logPeak);
    this.places[this.count] = t;
    this.terms[this.count++] = term;
    this.sum += term;
    if (term > 0) this.errors += term * this.integrand.errors[0];
    return term;
  }

  /** Adds nodes until the terms are negligible and fall steeply, and gives the last t. It is NaN where they do not. */
  private walkOutward(step: f64, negligible: f64): f64 {
    for (let t = step, last = this.terms[0]; abs(t) < FARTHEST; t += step) {
      const term = this.addNode(t);
      if (term <= negligible * this.sum && term <= 0.5 * last) {
        const logEnd = this.logPeak + log(negligible * this.sum);
        const z = PROBE * stretched(t);
        return this.logValueAt(z, logEnd) + log(100 * abs(z)) < logEnd ? t : NaN;
      }
      last = term;
    }
    return NaN;
  }

  /** The greatest size of the terms' Fourier transform in the band. */
  private largestInBand(spacing: f64): f64 {
    let largest: f64 = 0;
    this.terms[this.count] = 0;
    for (let k = 0; k < BAND.length; k++) {
      const frequency = splat((BAND[k] * Math.PI) / spacing);
      let real = splat(0);
      let imaginary = splat(0);
      for (let i = 0; i < this.count; i += 2) {
        const terms = v128.load(addressOf(this.terms, i));
        const phases = mul(frequency, v128.load(addressOf(this.places, i)));
        real = add(real, mul(terms, cos(phases)));
        imaginary = add(imaginary, mul(terms, sin(phases)));
      }
      largest = max(largest, sumOfLanes(real) * sumOfLanes(real) + sumOfLanes(imaginary) * sumOfLanes(imaginary));
    }
    return sqrt(largest);
  }
}
