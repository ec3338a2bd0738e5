// The logs of the regularised incomplete gamma and beta functions and of their complements. The smaller tail comes from
// its series or continued fraction (DLMF 8.7.1, 8.9.2 and 8.17.22), times a factor in the saddle-point form that keeps
// its digits at any shape. The other is its complement.
import { deviance, factorialRest, splat } from "./index";
import { exp, expm1, log, log1p, logNormalCdf } from "./scalar";

/** Near the mean the terms number some ten times the root of the shape. Past this many the result is NaN. */
const MOST_TERMS: i32 = 1000000;
const PRECISION: f64 = 3e-16;
const TINY: f64 = 1e-300;

const rest = (x: f64): f64 => f64x2.extract_lane(factorialRest(splat(x), 0), 0);

function devianceOf(x: f64, m: f64): f64 {
  return f64x2.extract_lane(deviance(splat(x), splat(m), splat(log(x) - log(m))), 0);
}

/** A continued fraction b₀ + a₁/(b₁ + a₂/(b₂ + …)), by Lentz's method. */
class Fraction {
  value: f64 = 1;
  private above: f64 = 1;
  private below: f64 = 0;

  start(first: f64): void {
    this.value = this.above = first === 0 ? TINY : first;
    this.below = 0;
  }

  /** Takes one more term, and says whether the value still changes. */
  extend(a: f64, b: f64): bool {
    const below = b + a * this.below;
    const above = b + a / this.above;
    this.below = 1 / (below === 0 ? TINY : below);
    this.above = above === 0 ? TINY : above;
    const factor = this.above * this.below;
    this.value *= factor;
    return abs(factor - 1) > PRECISION;
  }
}

/** The logs of the probabilities at or below a value, and above it. They are right to 1e-11 of their size (test/kernel/tails.test.ts). */
export class LogTails {
  below: f64 = 0;
  above: f64 = 0;
  /** The number of terms that the last call took. */
  terms: i32 = 0;
  private fraction: Fraction = new Fraction();

  private setBelow(logBelow: f64): void {
    this.below = this.terms < MOST_TERMS ? min(logBelow, 0) : NaN;
    this.above = this.below > -1 ? log(-expm1(this.below)) : log1p(-exp(this.below));
  }

  private swap(): void {
    const below = this.below;
    this.below = this.above;
    this.above = below;
  }

  /** Of the gamma law with shape a and rate 1. */
  ofGamma(a: f64, x: f64): void {
    this.terms = 0;
    if (!(x > 0 && x < Infinity && a > 0)) {
      this.setBelow(x <= 0 && a > 0 ? -Infinity : isNaN(x + a) ? NaN : 0);
      return;
    }
    // log[xᵃ e⁻ˣ / a!]
    const logFactor = -rest(a) - devianceOf(a, x);
    if (x < a + 1) {
      let sum: f64 = 1;
      for (let term: f64 = 1; term > 0.1 * PRECISION * sum && ++this.terms < MOST_TERMS; sum += term)
        term *= x / (a + f64(this.terms));
      this.setBelow(logFactor + log(sum));
      return;
    }
    const fraction = this.fraction;
    fraction.start(x - a + 1);
    for (let k: f64 = 1; fraction.extend(k * (a - k), x - a + 1 + 2 * k) && ++this.terms < MOST_TERMS; ) k++;
    this.setBelow(logFactor + log(a) - log(fraction.value));
    this.swap();
  }

  /** Of the beta law at x. `y` is 1 − x, with its own digits. */
  ofBeta(a: f64, b: f64, x: f64, y: f64): void {
    this.terms = 0;
    if (!(x > 0 && y > 0 && a > 0 && b > 0)) {
      this.setBelow(isNaN(a + b + x + y) ? NaN : a <= 0 || (y <= 0 && b > 0) ? 0 : -Infinity);
      return;
    }
    // The fraction loses a digit for each power of ten in a shape. The gamma limit is then the better, to b³/a².
    const isLimit = max(a, b) > 3e5 * (1 + min(a, b) * sqrt(min(a, b))) && min(x, y) < 0.01;
    const isSwapped = isLimit ? a > b : x * (b + 1) > y * (a + 1);
    if (isSwapped) this.ofOrderedBeta(b, a, y, x, isLimit);
    else this.ofOrderedBeta(a, b, x, y, isLimit);
    if (isSwapped) this.swap();
  }

  private ofOrderedBeta(a: f64, b: f64, x: f64, y: f64, isLimit: bool): void {
    if (isLimit) {
      this.ofGamma(a, -(b + 0.5 * (a - 1)) * (x < 0.5 ? log1p(-x) : log(y)));
      return;
    }
    const n = a + b;
    const fraction = this.fraction;
    fraction.start(1);
    for (let m: f64 = 0, changes = true; changes && ++this.terms < MOST_TERMS; m++) {
      changes = fraction.extend((-(a + m) * (n + m) * x) / ((a + 2 * m) * (a + 2 * m + 1)), 1);
      changes = fraction.extend(((m + 1) * (b - m - 1) * x) / ((a + 2 * m + 1) * (a + 2 * m + 2)), 1) || changes;
    }
    // log[xᵃ yᵇ / (a·B(a, b))]
    const logFactor = rest(n) - rest(a) - rest(b) - devianceOf(a, n * x) - devianceOf(b, n * y) + log(b / n);
    this.setBelow(logFactor - log(fraction.value));
  }

  /** Of Student's law at z. */
  ofStudent(nu: f64, z: f64): void {
    const ratio = (z * z) / nu;
    this.ofBeta(0.5 * nu, 0.5, 1 / (1 + ratio), 1 / (1 + 1 / ratio));
    this.setBelow(nu < 1e30 ? this.below - Math.LN2 : logNormalCdf(-abs(z)));
    if (z > 0) this.swap();
  }
}
