// The prior on given points that maximises the mutual information, by a primal–dual interior-point method (Nocedal and
// Wright 2006, chapter 19). The weights w are left unnormalised, so that the conditions are D(Pⱼ ‖ Σ wP) + sⱼ = 0 and
// wⱼsⱼ = 0 with w, s ≥ 0. A law overlaps only its neighbours, so Newton's system is banded.
import { addressOf, countOf, Doubles, doubles, Integers, integers } from "../arrays";
import { ChannelRecord } from "../generated/jobs";
import { BestPrior } from "../generated/results";
import { add, log, mul, splat, sumOfLanes } from "../math";
import { handBack, Slice, Tape } from "../tape";

const MOST_STEPS: i32 = 200;
/** A step stops this share of the way to where a weight or a slack would be 0. */
const CAUTION: f64 = 0.99;

function dot(a: usize, b: usize, count: i32): f64 {
  const bytes = usize(max(count, 0) & ~1) << 3;
  let sum = splat(0);
  for (let i: usize = 0; i < bytes; i += 16) sum = add(sum, mul(v128.load(a + i), v128.load(b + i)));
  return sumOfLanes(sum) + (count > 0 && count & 1 ? load<f64>(a + bytes) * load<f64>(b + bytes) : 0);
}

/** A symmetric matrix whose row j is stored from column `firsts[j]` to the diagonal. */
class Skyline {
  private entries: Doubles;
  /** Where column 0 of each row would lie. */
  private origins: Integers;

  constructor(readonly firsts: Integers) {
    const origins = integers(firsts.length);
    let size = 0;
    for (let j = 0; j < firsts.length; j++) {
      origins[j] = size - firsts[j];
      size += j + 1 - firsts[j];
    }
    this.origins = origins;
    this.entries = doubles(size);
  }

  private at(j: i32, k: i32): usize {
    return addressOf(this.entries, this.origins[j] + k);
  }

  /** Takes the entries row by row, and keeps their Cholesky factor. */
  set(j: i32, k: i32, entry: f64): void {
    const from = max(this.firsts[j], this.firsts[k]);
    const rest = entry - dot(this.at(j, from), this.at(k, from), k - from);
    store<f64>(this.at(j, k), k < j ? rest / load<f64>(this.at(k, k)) : sqrt(max(rest, 1e-14 * entry)));
  }

  /** Replaces x by A⁻¹x. */
  solve(x: Doubles): void {
    const firsts = this.firsts;
    for (let j = 0; j < firsts.length; j++) {
      x[j] = (x[j] - dot(this.at(j, firsts[j]), addressOf(x, firsts[j]), j - firsts[j])) / load<f64>(this.at(j, j));
    }
    for (let j = firsts.length - 1; j >= 0; j--) {
      x[j] /= load<f64>(this.at(j, j));
      for (let k = firsts[j]; k < j; k++) x[k] -= x[j] * load<f64>(this.at(j, k));
    }
  }
}

/** For each law, the first law that shares an outcome with it. */
function firstOverlaps(channel: ChannelRecord): Integers {
  const laws = channel.laws;
  const firsts = integers(laws.length);
  for (let j = 0, k = 0; j < laws.length; j++) {
    while (k > 0 && laws[k - 1].first + countOf(laws[k - 1].masses) > laws[j].first) k--;
    while (k < j && laws[k].first + countOf(laws[k].masses) <= laws[j].first) k++;
    firsts[j] = k;
  }
  return firsts;
}

class Search {
  weights: Doubles;
  private slacks: Doubles;
  private divergences: Doubles;
  private step: Doubles;
  private mixture: Doubles;
  /** A value for each outcome. */
  private scratch: Doubles;
  /** Σ p log p of each law. */
  private negentropies: Doubles;
  private system: Skyline;

  constructor(private channel: ChannelRecord) {
    const count = channel.laws.length;
    this.weights = doubles(count);
    this.slacks = doubles(count);
    this.divergences = doubles(count);
    this.step = doubles(count);
    this.negentropies = doubles(count);
    this.mixture = doubles(channel.outcomes);
    this.scratch = doubles(channel.outcomes);
    this.system = new Skyline(firstOverlaps(channel));
    for (let j = 0; j < count; j++) {
      const masses = channel.laws[j].masses;
      this.takeLogs(masses);
      this.negentropies[j] = dot(addressOf(masses), addressOf(this.scratch), countOf(masses));
      this.weights[j] = 0.3;
      this.slacks[j] = 0.1;
    }
  }

  private takeLogs(values: Doubles): void {
    for (let i = 0; i < countOf(values); i += 2) {
      v128.store(addressOf(this.scratch, i), log(f64x2.pmax(v128.load(addressOf(values, i)), splat(1e-300))));
    }
  }

  /** Finds the mixture and each divergence from it. It gives the greatest of them less their mean. */
  measure(): f64 {
    const laws = this.channel.laws;
    const mixture = this.mixture;
    mixture.fill(0);
    for (let j = 0; j < laws.length; j++) {
      const masses = laws[j].masses;
      for (let i = 0, at = laws[j].first; i < countOf(masses); i++) mixture[at + i] += this.weights[j] * masses[i];
    }
    this.takeLogs(mixture);
    let greatest: f64 = -Infinity;
    let total: f64 = 0;
    for (let j = 0; j < laws.length; j++) {
      const masses = laws[j].masses;
      const crossed = dot(addressOf(masses), addressOf(this.scratch, laws[j].first), countOf(masses));
      this.divergences[j] = this.negentropies[j] - crossed;
      greatest = max(greatest, this.divergences[j]);
      total += this.weights[j];
    }
    return greatest - dot(addressOf(this.weights), addressOf(this.divergences), laws.length) / total;
  }

  /** The matrix is Σ pⱼpₖ/m, with s/w added on the diagonal. */
  private factorise(): void {
    const laws = this.channel.laws;
    for (let j = 0; j < laws.length; j++) {
      const law = laws[j];
      const end = law.first + countOf(law.masses);
      for (let i = law.first; i < end; i++) this.scratch[i] = law.masses[i - law.first] / max(this.mixture[i], 1e-300);
      for (let k = this.system.firsts[j]; k <= j; k++) {
        const other = laws[k];
        const from = max(law.first, other.first);
        const shared = min(end, other.first + countOf(other.masses)) - from;
        const overlap = dot(addressOf(this.scratch, from), addressOf(other.masses, from - other.first), shared);
        this.system.set(j, k, k < j ? overlap : overlap + this.slacks[j] / this.weights[j]);
      }
    }
  }

  /** Newton's step toward wⱼsⱼ = `share` of their present mean. It gives the length taken, which is at most 1. */
  advance(share: f64): f64 {
    const count = this.channel.laws.length;
    const weights = this.weights;
    const slacks = this.slacks;
    const step = this.step;
    const barrier = (share * dot(addressOf(weights), addressOf(slacks), count)) / count;
    this.factorise();
    for (let j = 0; j < count; j++) step[j] = this.divergences[j] + barrier / weights[j];
    this.system.solve(step);
    let fastest = CAUTION;
    for (let j = 0; j < count; j++) {
      const relative = step[j] / weights[j];
      fastest = max(fastest, max(-relative, 1 + relative - barrier / (weights[j] * slacks[j])));
    }
    const length = CAUTION / fastest;
    for (let j = 0; j < count; j++) {
      slacks[j] += length * ((barrier - slacks[j] * step[j]) / weights[j] - slacks[j]);
      weights[j] += length * step[j];
    }
    return length;
  }
}

/** Stops where no law's divergence is more than `gap` above their mean. */
export function bestPrior(record: usize, gap: f64): usize {
  const channel = ChannelRecord.read(new Tape(record));
  const search = new Search(channel);
  let length: f64 = 0.5;
  for (let steps = 0; search.measure() > gap && steps < MOST_STEPS; steps++) {
    length = search.advance(max(0.1, (1 - length) * (1 - length)));
  }
  return handBack<BestPrior>({ weights: Slice.first(channel.laws.length, search.weights) });
}
