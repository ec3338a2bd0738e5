// Blocks of binomial and Poisson draws. Where they share their parameters and the distribution is narrow, they come
// from a table of the distribution function with a guide into it (Chen and Asau 1974).
import { ROUNDER } from "../math/tables";
import { areBinomialParameters, binomial } from "./binomial";
import { endOf, fillUniform } from "./generator";

/** Poisson(λ) is drawn as Binomial(2²⁵⁶, λ/2²⁵⁶), which is within λ/2²⁵⁶ of it in total variation. */
const POISSON_TRIALS: f64 = 1.157920892373162e77;
/** From this rate up, every draw rounds to the rate. */
const CERTAIN_RATE: f64 = 1e40;

const MAX_ENTRIES: i32 = 2048;
/** The table is used when it has at most this many entries for each draw, so that it pays even if built anew. */
const ENTRIES_PER_DRAW: i32 = 4;
const GUIDES_PER_ENTRY: i32 = 4;
const CUMULATIVE = memory.data(MAX_ENTRIES * 8, 16);
const GUIDE = memory.data(MAX_ENTRIES * GUIDES_PER_ENTRY * 2, 16);
// What the table was built for. It only saves time: the draws are the same without it.
let tableTrials: f64 = NaN;
let tableProbability: f64 = NaN;

function cumulativeAt(index: i32): f64 {
  return load<f64>(CUMULATIVE + (index << 3));
}

function buildTable(n: f64, p: f64, lowest: f64, entries: i32): void {
  const odds = p / (1 - p);
  let total = 0.0;
  for (let i = 0, k = lowest, mass = 1.0; i < entries; i++, k++) {
    total += mass;
    store<f64>(CUMULATIVE + (i << 3), total);
    mass *= ((n - k) * odds) / (k + 1);
  }
  const guides = entries * GUIDES_PER_ENTRY;
  for (let i = 0, guide = 0; i < entries; i++) {
    // Scaled so that a uniform's product with `guides` is both its place in the guide and the value to look for.
    const scaled = (cumulativeAt(i) / total) * guides;
    store<f64>(CUMULATIVE + (i << 3), scaled);
    for (const last = i32(ceil(scaled)); guide < last; guide++) store<u16>(GUIDE + (guide << 1), i);
  }
  tableTrials = n;
  tableProbability = p;
}

/** Fills a block with draws of the same parameters, unless a table would not pay. */
function fillFromTable(out: usize, count: i32, n: f64, p: f64): bool {
  if (!areBinomialParameters(n, p)) return false;
  const rarer = min(p, 1 - p);
  const mean = n * rarer;
  // By Bernstein's inequality each side leaves out less than e⁻⁴⁰, which is below the step of a uniform.
  const reach = 27 + 9 * sqrt(mean * (1 - rarer));
  if (reach > MAX_ENTRIES) return false;
  const lowest = max(0, floor(mean - reach));
  const entries = i32(min(n, ceil(mean + reach)) - lowest) + 1;
  if (entries > count * ENTRIES_PER_DRAW) return false;
  if (n !== tableTrials || rarer !== tableProbability) buildTable(n, rarer, lowest, entries);

  const origin = p > 0.5 ? n - lowest : lowest;
  const direction: f64 = p > 0.5 ? -1 : 1;
  const guides = f64(entries * GUIDES_PER_ENTRY);
  fillUniform(out, count);
  for (let at = out, end = endOf(out, count); at < end; at += 8) {
    const target = load<f64>(at) * guides;
    // This rounds down with no branch. A whole number may come out one too low, which only makes the search longer.
    let index = i32(load<u16>(GUIDE + (i32(reinterpret<i64>(target - 0.5 + ROUNDER)) << 1)));
    // A first step is common, and too hard to foresee for a branch.
    index += i32(cumulativeAt(index) <= target);
    while (cumulativeAt(index) <= target) index++;
    store<f64>(at, origin + direction * index);
  }
  return true;
}

export function fillBinomial(out: usize, count: i32, n: usize, nStep: i32, p: usize, pStep: i32): void {
  if (nStep === 0 && pStep === 0 && fillFromTable(out, count, load<f64>(n), load<f64>(p))) return;
  for (let i = 0; i < count; i++)
    store<f64>(out + (i << 3), binomial(load<f64>(n + i * nStep), load<f64>(p + i * pStep)));
}

function poisson(rate: f64): f64 {
  if (rate >= CERTAIN_RATE) return rate < Infinity ? rate : NaN;
  return rate < 0 ? NaN : binomial(POISSON_TRIALS, rate / POISSON_TRIALS);
}

export function fillPoisson(out: usize, count: i32, rates: usize, step: i32): void {
  const rate = load<f64>(rates);
  if (
    step === 0 &&
    rate >= 0 &&
    rate < CERTAIN_RATE &&
    fillFromTable(out, count, POISSON_TRIALS, rate / POISSON_TRIALS)
  )
    return;
  for (let i = 0; i < count; i++) store<f64>(out + (i << 3), poisson(load<f64>(rates + i * step)));
}
