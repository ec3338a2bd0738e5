// The moment M(a) = E (Z + a)₊^(ν − 1) of a standard normal Z, which is a parabolic cylinder function (DLMF 12.5.1).
// In the log of Z + a its integrand has one peak and is analytic in a strip, so the trapezoid rule gives it to 1e-10.

import { add, exp, expm1 as expm1OfLanes, mul, splat, sub, sumOfLanes } from "./index";
import { expm1, log, log1p } from "./scalar";

/** ∫ exp(−ν(eʷ − 1 − w) − ½u²(eʷ − 1)²) dw, where u is the peak's value of Z + a. */
function widthOf(nu: f64, squaredPeak: f64): f64 {
  const step = 1 / sqrt(25 + 1.6 * (nu + squaredPeak));
  let sum: f64 = 1;
  for (let w = step, terms: f64 = 1; terms > 1e-12; w += step) {
    const both = f64x2(-w, w);
    const change = expm1OfLanes(f64x2.pmin(both, splat(30)));
    const fall = add(mul(splat(nu), sub(change, both)), mul(splat(0.5 * squaredPeak), mul(change, change)));
    terms = sumOfLanes(exp(sub(splat(0), f64x2.pmin(fall, splat(700)))));
    sum += terms;
  }
  return step * sum;
}

export class NormalMoment {
  private nu: f64 = NaN;
  private widthAtZero: f64 = NaN;

  /** log M(a)/M(0), for ν ≥ 1. */
  logRatio(nu: f64, a: f64): f64 {
    if (a === 0) return 0;
    if (!(nu >= 1 && abs(a) < 1e150)) return NaN;
    if (nu !== this.nu) this.widthAtZero = widthOf(nu, nu);
    this.nu = nu;
    // The peak is at √ν·eᵗ, with t = asinh(a/2√ν).
    const half = abs(a) / (2 * sqrt(nu));
    const growth = half + (half * half) / (1 + sqrt(1 + half * half));
    const t = copysign(log1p(growth), a);
    const stretch = a > 0 ? 1 + growth : 1 / (1 + growth);
    return nu * (t - 0.5 * expm1(-2 * t)) + log(widthOf(nu, nu * stretch * stretch) / this.widthAtZero);
  }
}
