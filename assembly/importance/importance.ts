import { Doubles } from "../arrays";
import { Estimate } from "../estimate";
import { exp, log } from "../math/scalar";
import { Modes } from "../optimize/mode";
import { Profile } from "../optimize/profile";
import { Target } from "../optimize/target";
import { Adaptation } from "./adapt";
import { Fit } from "./fit";
import { POOL_SIZE } from "./pool";
import { Proposal } from "./proposal";
import { Run } from "./run";
import { Seeds } from "./seeds";
import { Tails } from "./shape";

/** The part of the budget that may go into finding a proposal. */
const ADAPTING: f64 = 0.55;
/**
 * Where the density is not smooth and concave, the mass of this many points may lie where only the guards reach, as where a
 * mixture has an empty part. The figure is set by test/inference/coverage.js.
 */
const BLIND_SPOT: f64 = 200;

/** Randomised quasi-Monte Carlo importance sampling, with a proposal that is refitted for as long as that pays. */
export class Importance {
  readonly proposal: Proposal;
  readonly run: Run;
  private fit: Fit;
  private seeds: Seeds;
  private adaptation: Adaptation;
  private tolerance: f64 = 0;
  /** The budget at the start of the call. */
  private budget: f64 = 0;
  private round: i32 = 0;
  /** The least variance times work of any proposal so far, and the rounds since. */
  private leastPrice: f64 = 0;
  private stale: i32 = 0;

  /** `fixed` holds the discrete coordinates. */
  constructor(
    private target: Target,
    fixed: Doubles,
  ) {
    const proposal = new Proposal(target);
    const run = new Run(proposal, fixed);
    const fit = new Fit(target);
    const seeds = new Seeds(proposal, fit, fixed);
    this.proposal = proposal;
    this.run = run;
    this.fit = fit;
    this.seeds = seeds;
    this.adaptation = new Adaptation(proposal, run, fit, seeds);
  }

  /** How many numbers a refit has to estimate, about. */
  private get freedom(): f64 {
    const proposal = this.proposal;
    return f64((proposal.count - proposal.guards) * proposal.dimension * (proposal.dimension + 12));
  }

  /** Whether a new proposal is worth its cost, given the work that the run has taken. */
  private refitPays(error: f64, misfit: f64, work: f64): bool {
    const points = f64(this.run.pool.count);
    // A fit brings noise of its own, which must be well below the misfit that it is to cure.
    if (misfit < 2 && points * min(misfit, 1) < min<f64>(2 * this.freedom, POOL_SIZE / 2)) return false;
    if (this.fit.tails === Tails.Heavy && this.round >= 2 && misfit < 2) return false;
    const toFinish = work * (exp(1.9 * log(error / this.tolerance)) - 1);
    const refitting = 6 * points * f64(this.proposal.count + 4) * this.proposal.componentCost;
    const spent = this.budget - this.target.budget + refitting;
    return toFinish > f64(2 + this.stale) * spent && spent < ADAPTING * this.budget;
  }

  /** Samples from the proposal as it is, and says whether it should be refitted; if not, the result is final. */
  private sample(pilot: f64, result: Estimate): bool {
    const target = this.target;
    const run = this.run;
    const tolerance = this.tolerance;
    const before = target.budget;
    // Fewer points could all miss a part of the mass as large as the tolerance.
    const fewest = min(4 / tolerance, 32768);
    run.start(this.round === 0 ? 0 : 24 * this.proposal.dimension);
    for (run.extend(min(pilot, fewest)); ; run.extend(1.25 * run.size)) {
      run.estimate(result);
      const misfit = run.misfit(result.logValue);
      if (this.fit.tails === Tails.Cautious) result.error += (BLIND_SPOT * min(misfit, 1)) / run.size;
      if (result.error <= tolerance && run.size >= fewest) return false;
      if (target.budget <= 0) {
        if (run.size < fewest) result.error = Infinity;
        return false;
      }
      if (run.size < pilot || run.pool.count === 0) continue;
      const work = before - target.budget;
      if (run.onBrink > 0.5 && misfit < 20) return false;
      // No proposal is so much better than a fair one, even where the error falls as 1/n.
      if (this.round > 4 && misfit < 1 && (work * result.error) / tolerance > 30 * this.budget) return false;
      if (!this.refitPays(result.error, misfit, work)) continue;
      const price = (misfit * work) / run.size;
      this.stale = price < this.leastPrice || misfit > 3 ? 0 : this.stale + 1;
      this.leastPrice = min(price, this.leastPrice);
      return true;
    }
  }

  /** The result comes from the last proposal's points alone, which had no say in that proposal. */
  integrate(modes: Modes, profiles: Profile[], tolerance: f64, result: Estimate): void {
    const proposal = this.proposal;
    const dimension = proposal.dimension;
    this.budget = this.target.budget;
    this.leastPrice = Infinity;
    this.round = this.stale = 0;
    this.fit.tails = this.target.isConcave && this.target.smooth ? Tails.Light : Tails.Cautious;
    if (dimension <= 3 && tolerance < 5e-5) this.fit.tails = Tails.Heavy;
    const unseeded = this.seeds.plant(modes, profiles, 0.02 * tolerance);
    this.tolerance = max(tolerance - unseeded, 0.5 * tolerance);
    for (let pilot = f64(128 * dimension); this.sample(pilot, result); this.round++) {
      const grows = this.round >= 2 && 4 * this.freedom < POOL_SIZE;
      const sprouts = !grows ? 0 : this.stale >= 3 ? 2 : 1 + proposal.count / 6;
      this.adaptation.improve(result.logValue, sprouts, 0.001 * tolerance);
      pilot = min<f64>(max(1.5 * pilot, f64(proposal.count * dimension * 64)), POOL_SIZE / 2);
    }
    result.error += unseeded;
  }
}
