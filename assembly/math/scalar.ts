// The vector functions on one double, for code outside the hot loops.
import { exp as expLanes, expm1 as expm1Lanes } from "./exp";
import { firstLane, splat } from "./lanes";
import { log1p as log1pLanes, log as logLanes } from "./log";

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
