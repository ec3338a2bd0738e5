// The mixture's ideal code length, from the counts alone. Contexts are independent, so their figures add.
import { Lengths } from "../generated/results";
import { logGamma } from "../math/gamma";
import { firstLane, splat } from "../math/lanes";
import { log, log1p } from "../math/scalar";
import { handBack } from "../tape";
import { Contexts, countOf, SYMBOLS, totalOf } from "./counts";

export function lgamma(x: f64): f64 {
  return firstLane(logGamma(splat(x), 0));
}

/** The redundancy's formula is Stirling's, applied to each log Γ that holds a count. */
function addTable(lengths: Lengths, table: usize, alpha: f64): void {
  const n = f64(totalOf(table));
  const mass = SYMBOLS * alpha;
  let seen: f64 = 0;
  let logGammas: f64 = 0;
  let logCounts: f64 = 0;
  let entropy: f64 = 0;
  for (let symbol: u32 = 0; symbol < SYMBOLS; symbol++) {
    const count = f64(countOf(table, symbol));
    if (count === 0) continue;
    seen++;
    logGammas += lgamma(count + alpha);
    logCounts += log(count);
    entropy += count * log1p((n - count) / count);
  }
  const ofSymbols = seen * lgamma(alpha);
  const ofMass = lgamma(mass);
  const ofTotal = lgamma(n + mass);
  const prior = ofSymbols - ofMass;
  lengths.mixture += ofTotal - logGammas + prior;
  lengths.entropy += entropy;
  lengths.asymptoticRedundancy +=
    (mass - 0.5) * log(n) - (alpha - 0.5) * logCounts - 0.5 * (seen - 1) * log(2 * Math.PI) + prior;
  lengths.size += abs(ofTotal) + abs(logGammas) + abs(ofSymbols) + abs(ofMass) + entropy + seen;
  lengths.contexts++;
}

export function newContexts(order: u32): Contexts {
  return new Contexts(order);
}

export function countBlock(contexts: Contexts, input: usize, count: u32): void {
  for (let i: u32 = 0; i < count; i++) {
    const table = inline.always(contexts.currentTable());
    inline.always(contexts.record(table, load<u8>(input + i)));
  }
}

export function idealLengths(contexts: Contexts, concentration: f64): usize {
  const lengths = new Lengths();
  for (let context: u32 = 0; context <= contexts.mask; context++) {
    const table = contexts.tableOf(context);
    if (table) addTable(lengths, table, concentration);
  }
  return handBack<Lengths>(lengths);
}
