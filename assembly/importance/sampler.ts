import { Doubles, doubles } from "../arrays";
import { Estimate } from "../estimate";
import { exp, log, log1p } from "../math/scalar";
import { BLOCK, Columns } from "./columns";
import { COARSENESS } from "./component";
import { Field, Pool } from "./pool";
import { MOST_COMPONENTS, Proposal, UNRESOLVED } from "./proposal";
import { RUN, SHIFTS } from "./sequence";

/** How many of the largest terms the tail is judged from. */
const TAIL: i32 = 24;

/** The integral by one proposal, from ever more points. Each component is a stratum (Owen and Zhou 2000). */
export class Sampler {
  readonly pool: Pool;
  /** The number of points so far. */
  size: f64 = 0;
  /** The share of the last estimate that came from points which doubles barely resolve. */
  unresolvedShare: f64 = 0;
  /** The log of the weight that counts as 1 in the sums. */
  private logUnit: f64 = 0;
  /** The sum of the weights of the points in each stratum that doubles barely resolve. */
  private unresolved: Doubles = doubles(MOST_COMPONENTS);
  /** The number of points in each stratum at which the density could not be computed. */
  private lost: Doubles = doubles(MOST_COMPONENTS);
  private block: Columns;
  private largest: Doubles = doubles(TAIL + 1);

  /** `fixed` holds the discrete coordinates. */
  constructor(
    private proposal: Proposal,
    private fixed: Doubles,
  ) {
    this.pool = new Pool(proposal.dimension);
    this.block = new Columns(proposal.dimension + 1, BLOCK);
  }

  /** Starts afresh with at least `least` points of each component but the defensive ones. */
  start(least: i32): void {
    const proposal = this.proposal;
    this.pool.clear();
    this.size = 0;
    this.logUnit = -f64.MAX_VALUE;
    for (let c = 0; c < proposal.count; c++) {
      proposal.at(c).sequence.restart();
      this.unresolved[c] = this.lost[c] = 0;
      for (let shift = 0; shift < SHIFTS; shift++) proposal.at(c).sums[shift] = 0;
    }
    for (let c = 0; c < proposal.count; c++) {
      let going = this.double(c);
      while (going && c >= proposal.defensive && proposal.at(c).sequence.blocks * BLOCK < least) going = this.double(c);
    }
  }

  /**
   * Adds points until there are `size` or the budget is spent. They go where they cut the variance most, but a
   * stratum that has shown little of it is not believed.
   */
  extend(size: f64): void {
    const proposal = this.proposal;
    while (this.size < size) {
      let typical = f64.MIN_NORMAL_VALUE;
      for (let c = 0; c < proposal.count; c++) typical += proposal.at(c).share * proposal.at(c).variance;
      let neediest = 0;
      let most: f64 = 0;
      for (let c = 0; c < proposal.count; c++) {
        const need = proposal.at(c).pointShare * sqrt(1 + proposal.at(c).variance / typical);
        if (need <= most) continue;
        most = need;
        neediest = c;
      }
      if (!this.double(neediest)) return;
    }
  }

  /** Only a whole lattice is even, so a stratum grows by doubling. Says whether the budget allowed it. */
  private double(stratum: i32): bool {
    const component = this.proposal.at(stratum);
    const blocks = component.sequence.blocks;
    const before = this.size;
    while (component.sequence.blocks < max(2 * blocks, 1) && (blocks === 0 || this.proposal.target.budget > 0)) {
      this.addBlock(stratum);
    }
    const mean = this.sumOf(stratum) / SHIFTS;
    let squares: f64 = 0;
    for (let shift = 0; shift < SHIFTS; shift++)
      squares += (component.sums[shift] - mean) * (component.sums[shift] - mean);
    component.variance = squares / f64((SHIFTS - 1) * RUN) / f64(component.sequence.blocks);
    return this.size > before;
  }

  private addBlock(stratum: i32): void {
    const proposal = this.proposal;
    const component = proposal.at(stratum);
    const block = this.block;
    while (this.pool.isFull) this.pool.subsample(this.logUnit + log(this.total()));
    component.sequence.next(block.at(0));
    const before = proposal.target.undefinedValues;
    proposal.weigh(component, this.fixed, block.at(0), block.at(0, proposal.dimension));
    this.lost[stratum] += proposal.target.undefinedValues - before;
    for (let i = 0; i < BLOCK; i++) {
      const logWeight = block.get(i, proposal.dimension);
      if (logWeight > this.logUnit + 100) this.changeUnit(logWeight);
      const weight = exp(logWeight - this.logUnit);
      component.sums[i / RUN] += weight;
      if (load<f64>(COARSENESS + usize(i << 3)) > UNRESOLVED / 200) this.unresolved[stratum] += weight;
      this.pool.offer(block.at(i), logWeight, stratum);
    }
    this.size += BLOCK;
  }

  private changeUnit(logUnit: f64): void {
    const factor = exp(this.logUnit - logUnit);
    for (let c = 0; c < this.proposal.count; c++) {
      for (let shift = 0; shift < SHIFTS; shift++) this.proposal.at(c).sums[shift] *= factor;
      this.proposal.at(c).variance *= factor * factor;
      this.unresolved[c] *= factor;
    }
    this.logUnit = logUnit;
  }

  private sumOf(stratum: i32): f64 {
    let sum: f64 = 0;
    for (let shift = 0; shift < SHIFTS; shift++) sum += this.proposal.at(stratum).sums[shift];
    return sum;
  }

  private total(): f64 {
    let total: f64 = 0;
    for (let c = 0; c < this.proposal.count; c++) {
      if (this.proposal.at(c).sequence.blocks > 0) total += this.proposal.at(c).pointShare * this.sumOf(c);
    }
    return total;
  }

  /** What a point of the pool stands for under the proposal. */
  shareOf(point: i32): f64 {
    return this.proposal.at(i32(this.pool.get(point, Field.Stratum))).pointShare / this.pool.get(point, Field.Chance);
  }

  /** The variance of the weights over the square of their mean, whose log is given: 0 for a perfect proposal. */
  weightVariance(logMean: f64): f64 {
    let squares: f64 = 0;
    for (let i = 0; i < this.pool.count; i++)
      squares += this.shareOf(i) * exp(2 * (this.pool.get(i, Field.LogWeight) - logMean));
    return max(squares - 1, 0.01);
  }

  /**
   * The mass of terms too rare to have turned up, which no scatter can show. The largest terms are taken to follow
   * a power law of index ξ (Hill 1975), which puts ξ/(1 − ξ) times the largest beyond it.
   */
  private unseen(): f64 {
    const pool = this.pool;
    const largest = this.largest;
    for (let i = 0; i <= TAIL; i++) largest[i] = 0;
    for (let i = 0; i < pool.count; i++) {
      const share = this.proposal.at(i32(pool.get(i, Field.Stratum))).pointShare;
      const term = share * exp(pool.get(i, Field.LogWeight) - this.logUnit);
      if (term <= largest[TAIL]) continue;
      let place = TAIL;
      for (; place > 0 && largest[place - 1] < term; place--) largest[place] = largest[place - 1];
      largest[place] = term;
    }
    if (largest[TAIL] === 0) return 10 * largest[0];
    let index: f64 = 0;
    for (let i = 0; i < TAIL; i++) index += log(largest[i] / largest[TAIL]) / TAIL;
    index = min(1.2 * index, 0.9);
    return (max(largest[0], largest[TAIL] * exp(index * log(TAIL))) * index) / (1 - index);
  }

  /** The fitted components lie where the mass does, so their points that have no value stand for mass that is cut off. */
  private get lostShare(): f64 {
    const proposal = this.proposal;
    let share: f64 = 0;
    for (let c = proposal.defensive; c < proposal.count; c++) share += proposal.at(c).pointShare * this.lost[c];
    return proposal.target.hasSupportIndicator ? 0 : share;
  }

  /** The error is some three standard errors, more where few strata carry the variance, and the unseen tail. */
  estimate(result: Estimate): void {
    const total = this.total();
    let variance: f64 = 0;
    let squares: f64 = 0;
    let unresolved: f64 = 0;
    for (let c = 0; c < this.proposal.count; c++) {
      const component = this.proposal.at(c);
      const own = (component.share * component.pointShare * component.variance) / (total * total);
      unresolved += component.pointShare * this.unresolved[c];
      variance += own;
      squares += own * own;
    }
    // The degrees of freedom are those of Satterthwaite (1946).
    const quantile = 3 + (variance > 0 ? (7 * squares) / (variance * variance * (SHIFTS - 1)) : 0);
    this.unresolvedShare = unresolved / total;
    // What lies beyond the resolution of doubles cannot be drawn, and may be many times what lies at its limit.
    const error = quantile * sqrt(variance) + this.unseen() / total + 20 * this.unresolvedShare + this.lostShare;
    result.set(this.logUnit + log(total), error < 1 ? -log1p(-error) : Infinity);
  }
}
