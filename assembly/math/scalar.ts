// The vector functions on one double, for code outside the hot loops.
import { exp as expLanes, expm1 as expm1Lanes } from "./exp";
import { LOG_SQRT_2PI } from "./gamma";
import { firstLane, splat } from "./lanes";
import { log1p as log1pLanes, log as logLanes } from "./log";
import { logNormalCdf as logNormalCdfLanes } from "./normal";

export function exp(x: f64): f64 {
  return firstLane(expLanes(splat(x)));
}

export function expm1(x: f64): f64 {
  return firstLane(expm1Lanes(splat(x)));
}

export function log(x: f64): f64 {
  return firstLane(logLanes(splat(x)));
}

export function log1p(x: f64): f64 {
  return firstLane(log1pLanes(splat(x)));
}

/** log(eᵃ + eᵇ), without overflow. Either may be infinite. */
export function logAddExp(a: f64, b: f64): f64 {
  const larger = max(a, b);
  return isFinite(larger) ? larger + log1p(exp(min(a, b) - larger)) : larger;
}

export function logNormalCdf(z: f64): f64 {
  return firstLane(logNormalCdfLanes(splat(z)));
}

/** log(Φ(upper) − Φ(lower)). `width` is upper − lower, with the digits that their difference may have lost. */
export function logNormalMass(lower: f64, upper: f64, width: f64): f64 {
  if (lower > -upper) return logNormalMass(-upper, -lower, width);
  const middle = 0.5 * (lower + upper);
  // The next term of this series is below 2e-11.
  if (width * max(1, -middle) < 0.01) {
    return log(width) - 0.5 * middle * middle - LOG_SQRT_2PI + ((middle * middle - 1) * width * width) / 24;
  }
  const larger = logNormalCdf(upper);
  return larger === -Infinity ? larger : larger + log(-expm1(logNormalCdf(lower) - larger));
}
