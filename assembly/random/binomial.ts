// One binomial draw in constant time, with little to set up: waiting times for a small mean, and otherwise the
// transformed rejection BTRS of Hörmann (1993).
import {
  add,
  choose,
  div,
  factorialRest,
  firstLane,
  log,
  mul,
  pair,
  secondLane,
  splat,
  sub,
  sumOfLanes,
} from "../math/index";
import { ordinaryLog1p } from "../math/log";
import { log as scalarLog } from "../math/scalar";
import { gather, ROUNDER } from "../math/tables";
import { uniform } from "./generator";
import { byWaiting } from "./waiting";

/** BTRS's hat covers the distribution from this mean up. */
const LEAST_REJECTION_MEAN: f64 = 10;

const TABULATED: i32 = 64;
const STIRLING_ERRORS = memory.data(TABULATED * 8, 16);
for (let k = 1; k < TABULATED; k++) {
  store<f64>(STIRLING_ERRORS + (k << 3), firstLane(factorialRest(splat(k), 0)) - 0.5 * scalarLog(2 * Math.PI * k));
}

/** log Γ(k) − (k − ½) log k + k − ½ log 2π for whole k ≥ 1, to 10⁻¹⁴. */
function stirlingError(k: v128): v128 {
  const inverse = div(splat(1), k);
  const square = mul(inverse, inverse);
  const series = mul(inverse, sub(splat(1.0 / 12), mul(square, sub(splat(1.0 / 360), mul(square, splat(1.0 / 1260))))));
  const index = add(f64x2.pmin(k, splat(TABULATED)), splat(ROUNDER));
  return choose(f64x2.lt(k, splat(TABULATED)), gather(STIRLING_ERRORS, TABULATED, index), series);
}

/**
 * Whether height ≤ P(mode + offset) / P(mode). The lanes hold the successes and the failures. No term is much
 * larger than the offset, so rounding moves the distribution by no more than the last bit of p does.
 */
function isUnderDensity(height: f64, n: f64, p: f64, mode: f64, offset: f64): bool {
  const from = add(pair(mode, n - mode), splat(1));
  const shift = pair(offset, -offset);
  const to = add(from, shift);
  const growth = mul(sub(to, splat(0.5)), ordinaryLog1p(div(shift, from)));
  const logs = log(pair(height, (firstLane(from) * (1 - p)) / (secondLane(from) * p)));
  const correction = sub(stirlingError(to), stirlingError(from));
  return sumOfLanes(add(add(growth, correction), mul(logs, pair(1, offset)))) <= 0;
}

function byRejection(n: f64, p: f64): f64 {
  const mean = n * p;
  const deviation = sqrt(n * (p * (1 - p)));
  const b = 1.15 + 2.53 * deviation;
  const a = -0.0873 + 0.0248 * b + 0.01 * p;
  const mode = floor(mean + p);
  // Candidates are offsets from the mode, as a sum with a huge mean would round before its floor was taken.
  const centre = mean - mode + 0.5;
  while (true) {
    const u = inline.always(uniform()) - 0.5;
    const v = inline.always(uniform());
    const margin = 0.5 - abs(u);
    const inverse = 1 / margin;
    const offset = floor(a * (2 * u * inverse) + (b * u + centre));
    if (margin >= 0.07 && (0.92 - v) * b >= 4.2) return mode + offset;
    if (offset < -mode || offset > n - mode) continue;
    const height = (v * (2.83 * b + 5.1) * deviation) / (b * (a * inverse * inverse + b));
    if (inline.always(isUnderDensity(height, n, p, mode, offset))) return mode + offset;
  }
}

export function areBinomialParameters(n: f64, p: f64): bool {
  return n >= 0 && n < Infinity && n === floor(n) && p >= 0 && p <= 1;
}

/** The number of successes in n trials, or NaN for invalid parameters. */
export function binomial(n: f64, p: f64): f64 {
  if (!inline.always(areBinomialParameters(n, p))) return NaN;
  if (n === 0) return 0;
  if (n === 1) return f64(inline.always(uniform()) < p);
  const rarer = p > 0.5 ? 1 - p : p;
  const count = n * rarer < LEAST_REJECTION_MEAN ? byWaiting(n, rarer) : byRejection(n, rarer);
  return p > 0.5 ? n - count : count;
}

/** Shares n among `size` cells. Each probability is its cell's, given none of the earlier cells, so the last is 1. */
export function multinomial(n: f64, probabilities: usize, size: i32, counts: usize): void {
  const bytes = usize(size) << 3;
  let offset: usize = 0;
  for (; offset < bytes && n !== 0; offset += 8) {
    const count = binomial(n, load<f64>(probabilities + offset));
    store<f64>(counts + offset, count);
    n -= count;
  }
  for (; offset < bytes; offset += 8) store<f64>(counts + offset, 0);
}
