import { Doubles, doubles } from "../arrays";
import { exp, log, logAddExp } from "../math/scalar";
import { BLOCK, Columns } from "./columns";
import { Component } from "./component";
import { FirstProposal } from "./first-proposal";
import { Fit, MOST_MEMBERS } from "./fit";
import { Field, POOL_SIZE } from "./pool";
import { MOST_COMPONENTS, Proposal } from "./proposal";
import { Sampler } from "./sampler";

/** Steps of EM on one pool. More would fit its noise. */
const ITERATIONS: i32 = 2;

/** Columns of the scratch space, which has a row for each point of the pool. */
enum Own {
  /** The log of what the point stands for under the old proposal. */
  LogShare,
  /** The log-density of the old proposal. */
  LogOld,
  /** Its weight as a member of one component. */
  Weight,
  /** A list of the points that the component has a part in, and the logs of their shares times that part. */
  Index,
  LogPart,
  Count,
}

/**
 * Refits the proposal to the sampled points by weighted EM (Cappé et al. 2008), and adds components where it falls
 * short.
 */
export class Adaptation {
  private own: Columns = new Columns(Own.Count, POOL_SIZE);
  private terms: Doubles = doubles(BLOCK);
  private listed: i32 = 0;
  private logTotal: f64 = 0;
  /** The sum of the weights that `temper` left. */
  private tempered: f64 = 0;
  /** The log of that sum, before they were scaled. */
  private logMass: f64 = 0;

  constructor(
    private proposal: Proposal,
    private sampler: Sampler,
    private fit: Fit,
    private firstProposal: FirstProposal,
  ) {}

  private evaluate(): void {
    const pool = this.sampler.pool;
    for (let first = 0; first < pool.count; first += BLOCK) {
      this.proposal.logDensity(pool.points.at(first), pool.addressOf(first, Field.LogFitted));
    }
  }

  private evaluateOne(component: Component, first: i32): void {
    component.logDensity(this.sampler.pool.points.at(first), changetype<usize>(this.terms));
    this.proposal.target.budget -= BLOCK * this.proposal.componentCost;
  }

  private list(point: i32, logPart: f64): void {
    this.own.set(this.listed, Own.Index, point);
    this.own.set(this.listed++, Own.LogPart, logPart + this.own.get(point, Own.LogShare));
  }

  /** Lists the points that a component has a part in. */
  private claim(component: Component): void {
    const pool = this.sampler.pool;
    this.listed = 0;
    for (let first = 0; first < pool.count; first += BLOCK) {
      this.evaluateOne(component, first);
      for (let i = first; i < min(first + BLOCK, pool.count); i++) {
        const logPart = this.terms[i - first] - pool.get(i, Field.LogFitted);
        if (logPart > -7) this.list(i, logPart);
      }
    }
  }

  /** Weighs the listed points with their importance weights raised to a power, and gives their effective number. */
  private temper(power: f64): f64 {
    const own = this.own;
    let largest = -Infinity;
    for (let i = 0; i < this.listed; i++) {
      const logWeight = this.sampler.pool.get(i32(own.get(i, Own.Index)), Field.LogWeight) - this.logTotal;
      own.set(i, Own.Weight, own.get(i, Own.LogPart) + power * logWeight);
      largest = max(largest, own.get(i, Own.Weight));
    }
    let sum: f64 = 0;
    let squares: f64 = 0;
    for (let i = 0; i < this.listed; i++) {
      const weight = exp(own.get(i, Own.Weight) - largest);
      own.set(i, Own.Weight, weight);
      sum += weight;
      squares += weight * weight;
    }
    this.tempered = sum;
    this.logMass = largest + log(sum);
    this.proposal.target.budget -= f64(20 * this.listed);
    return this.listed > 0 ? (sum * sum) / squares : 0;
  }

  /**
   * Fits a component to the listed points, and gives the share of the integral that they hold. Where a few
   * weights outweigh the rest, it aims only part of the way from the old proposal to the target.
   */
  private refit(component: Component): f64 {
    const needed = f64(6 * component.dimension + 20);
    let size = this.temper(1);
    const mass = exp(this.logMass);
    if (size < needed) {
      const most = this.temper(0);
      if (most < 0.5 * needed) return mass;
      // Bisection in the log of the power, since the weights may span any range.
      let low: f64 = -32;
      for (let step: f64 = 16; step > 0.2; step /= 2) {
        if (this.temper(exp(low + step)) >= min(needed, 0.5 * most)) low += step;
      }
      size = this.temper(exp(low));
    }
    // Systematic resampling of the light points keeps the members few.
    const least = this.tempered / min<f64>(MOST_MEMBERS - 1, 3 * size);
    for (let i = 0, carried = 0.5 * least; i < this.listed; i++) {
      const weight = this.own.get(i, Own.Weight);
      if (weight < least) {
        carried += weight;
        if (carried < least) continue;
        carried -= least;
      }
      this.fit.add(this.sampler.pool.points.at(i32(this.own.get(i, Own.Index))), max(weight, least));
    }
    this.fit.apply(component, 1);
    return mass;
  }

  /** Adds a component near the point that would add most to the variance: a copy of the one that drew it. */
  private addComponent(): void {
    const proposal = this.proposal;
    const pool = this.sampler.pool;
    let worst = 0;
    let worstScore = -Infinity;
    for (let i = 0; i < pool.count; i++) {
      const logRatio = this.own.get(i, Own.LogOld) - pool.get(i, Field.LogFitted);
      const score = this.own.get(i, Own.LogShare) + 2 * pool.get(i, Field.LogWeight) + logRatio;
      if (score <= worstScore) continue;
      worstScore = score;
      worst = i;
    }
    const block = pool.points.at(worst & -BLOCK);
    const lane = worst & (BLOCK - 1);
    let parent = proposal.at(proposal.defensive);
    let highest = -Infinity;
    for (let c = proposal.defensive; c < proposal.count; c++) {
      this.evaluateOne(proposal.at(c), worst - lane);
      if (this.terms[lane] <= highest) continue;
      highest = this.terms[lane];
      parent = proposal.at(c);
    }
    const added = proposal.add(0.15 * parent.mass);
    added.assign(parent);
    added.share = 0.15 * parent.share;
    added.approach(block, lane, 0.7);
    this.include(added);
  }

  /** Adds a new component to the fitted density of every point. */
  private include(component: Component): void {
    const pool = this.sampler.pool;
    for (let first = 0; first < pool.count; first += BLOCK) {
      this.evaluateOne(component, first);
      for (let i = first; i < first + BLOCK; i++) {
        store<f64>(pool.addressOf(i, Field.LogFitted), logAddExp(pool.get(i, Field.LogFitted), this.terms[i - first]));
      }
    }
  }

  /** `logTotal` is the sampler's estimate. Components that hold less than `negligible` of it are dropped. */
  improve(logTotal: f64, additions: i32, negligible: f64): void {
    const proposal = this.proposal;
    const pool = this.sampler.pool;
    this.logTotal = logTotal;
    pool.points.pad(pool.count);
    this.evaluate();
    for (let i = 0; i < pool.count; i++) {
      this.own.set(i, Own.LogShare, log(this.sampler.shareOf(i)));
      this.own.set(i, Own.LogOld, pool.get(i, Field.LogFitted));
    }
    for (let i = 0; i < additions && proposal.count < MOST_COMPONENTS; i++) this.addComponent();
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      if (iteration > 0) this.evaluate();
      for (let c = proposal.defensive; c < proposal.count; c++) {
        const component = proposal.at(c);
        this.claim(component);
        // A component that fits badly as yet has its mass underrated, so a mass may only fall by degrees.
        component.mass = max(this.refit(component), 0.4 * component.mass);
      }
      proposal.apportion();
    }
    for (let c = proposal.count - 1; c >= proposal.defensive; c--)
      if (proposal.at(c).mass < negligible) proposal.remove(c);
    proposal.apportion();

    let heaviest = proposal.at(proposal.defensive);
    for (let c = proposal.defensive; c < proposal.count; c++)
      if (proposal.at(c).mass > heaviest.mass) heaviest = proposal.at(c);
    this.listed = 0;
    for (let i = 0; i < pool.count; i++) this.list(i, 0);
    proposal.at(0).assign(heaviest);
    this.refit(proposal.at(0));
    this.firstProposal.widen(proposal.at(0));
  }
}
