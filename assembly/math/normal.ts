// The standard normal distribution function.
import { NORMAL_TAIL } from "./coefficients";
import { exp } from "./exp";
import { add, choose, div, firstLane, inBoth, inEither, mul, Outlined, secondLane, splat, sub } from "./lanes";
import { log } from "./log";
import { polynomial, ROUNDER } from "./tables";

/** exp(−a²/2) up to a = 39. The upper half of a's bits has an exact square, so the exponent's rounding is not magnified. */
function gaussian(a: v128): v128 {
  const high = v128.and(a, i64x2.splat(i64(-1) << 27));
  const minusHalf = splat(-0.5);
  const main = exp(mul(mul(high, minusHalf), high));
  // This is below 5e-5 in size, so three terms give its exponential.
  const rest = mul(mul(sub(a, high), minusHalf), add(a, high));
  return add(main, mul(mul(main, rest), add(splat(1), mul(rest, add(splat(0.5), mul(rest, splat(1.0 / 6)))))));
}

/** Φ(−a)·exp(a²/2), for a ≥ 0. */
function scaledTail(a: v128): v128 {
  const shifted = add(a, splat(4));
  const t = choose(f64x2.lt(a, splat(Infinity)), div(sub(a, splat(4)), shifted), splat(1));
  return div(polynomial(t, NORMAL_TAIL, 26), shifted);
}

function fromTail(z: v128): Outlined {
  const a = f64x2.abs(z);
  const scaled = scaledTail(a);
  const positive = f64x2.gt(z, splat(0));
  const exponent = mul(mul(a, splat(0.5)), a);
  if (!inEither(positive)) return sub(log(scaled), exponent);
  const tail = mul(scaled, gaussian(f64x2.pmin(a, splat(39))));
  // One logarithm serves both signs, with what the rounding of 1 − tail has lost added back.
  const rounded = sub(splat(1), tail);
  const lost = div(sub(sub(splat(1), rounded), tail), rounded);
  return add(log(choose(positive, rounded, scaled)), choose(positive, lost, f64x2.neg(exponent)));
}

// Between these, log Φ is its Taylor series about the nearest knot, which is several times quicker.
const LOWEST: f64 = -12;
const HIGHEST: f64 = 7;
const KNOTS_PER_UNIT: f64 = 16;
const KNOTS: i32 = 305;
const TERMS: i32 = 12;
/** Filled on first use. */
const SERIES = memory.data(KNOTS * TERMS * 8, 16);

/** λ = φ/Φ, the slope of log Φ. */
function slopeAt(z: v128): Outlined {
  const scaled = scaledTail(f64x2.abs(z));
  const above = div(gaussian(z), sub(splat(1), mul(scaled, gaussian(z))));
  return div(choose(f64x2.gt(z, splat(0)), above, div(splat(1), scaled)), splat(sqrt(2 * Math.PI)));
}

/** As λ′ = −λ·(z + λ), each coefficient of λ follows from the earlier ones. The series is then its integral. */
function fillSeries(z: f64, series: usize): void {
  const slope = series + 8;
  store<f64>(series, firstLane(fromTail(splat(z))));
  store<f64>(slope, firstLane(slopeAt(splat(z))));
  for (let k = 0; k + 2 < TERMS; k++) {
    let sum = z * load<f64>(slope + (k << 3)) + (k > 0 ? load<f64>(slope + ((k - 1) << 3)) : 0);
    for (let j = 0; j <= k; j++) sum += load<f64>(slope + (j << 3)) * load<f64>(slope + ((k - j) << 3));
    store<f64>(slope + ((k + 1) << 3), -sum / f64(k + 1));
  }
  for (let k = 2; k < TERMS; k++) store<f64>(series + (k << 3), load<f64>(series + (k << 3)) / f64(k));
}

function fillTable(): void {
  for (let knot = 0; knot < KNOTS; knot++) fillSeries(LOWEST + f64(knot) / KNOTS_PER_UNIT, SERIES + knot * TERMS * 8);
}

/** A series with its even terms summed in one lane and its odd ones in the other. */
function halvesAt(series: usize, square: v128): v128 {
  let sum = v128.load(series, 80);
  sum = add(mul(sum, square), v128.load(series, 64));
  sum = add(mul(sum, square), v128.load(series, 48));
  sum = add(mul(sum, square), v128.load(series, 32));
  sum = add(mul(sum, square), v128.load(series, 16));
  return add(mul(sum, square), v128.load(series));
}

/** log Φ(z). Worst error 5.6 ULP, in both tails. */
export function logNormalCdf(z: v128): Outlined {
  if (load<f64>(SERIES) === 0) fillTable();
  const isTabulated = v128.and(f64x2.ge(z, splat(LOWEST)), f64x2.le(z, splat(HIGHEST)));
  const within = v128.and(z, isTabulated);
  const rounder = splat(ROUNDER - LOWEST * KNOTS_PER_UNIT);
  const knots = add(mul(within, splat(KNOTS_PER_UNIT)), rounder);
  const step = sub(within, mul(sub(knots, rounder), splat(1 / KNOTS_PER_UNIT)));
  const square = mul(step, step);
  const first = halvesAt(SERIES + i32x4.extract_lane(knots, 0) * TERMS * 8, splat(firstLane(square)));
  const second = halvesAt(SERIES + i32x4.extract_lane(knots, 2) * TERMS * 8, splat(secondLane(square)));
  const value = add(v128.shuffle<f64>(first, second, 0, 2), mul(step, v128.shuffle<f64>(first, second, 1, 3)));
  return inBoth(isTabulated) ? value : choose(isTabulated, value, fromTail(z));
}
