import { Doubles } from "../arrays";
import { Estimate } from "../estimate";
import { exp, log } from "../math/scalar";
import { Modes } from "../optimize/mode";
import { Profile } from "../optimize/profile";
import { Target } from "../optimize/target";
import { Adaptation } from "./adapt";
import { FirstProposal } from "./first-proposal";
import { Fit } from "./fit";
import { POOL_SIZE } from "./pool";
import { Proposal } from "./proposal";
import { Sampler } from "./sampler";
import { TailWeight } from "./shape";

/** The part of the budget that may go into finding a proposal. */
const ADAPTING: f64 = 0.55;
/**
 * Where the density is not smooth and concave, the mass of this many points may lie where only the defensive components
 * reach, as where a mixture has an empty part. The figure is set by test/inference/coverage.ts.
 */
const UNSEEN_POINTS: f64 = 200;

/**
 * Adaptive importance sampling: ∫f ≈ the mean of f(θᵢ)/q(θᵢ) over randomised quasi-Monte Carlo points from a proposal q.
 * The proposal is a mixture with defensive components (Hesterberg 1995), and is refitted to the weighted points for as
 * long as that saves work (Cappé et al. 2008). The error comes from the scatter of independent randomisations.
 */
export class Importance {
  readonly proposal: Proposal;
  readonly sampler: Sampler;
  private fit: Fit;
  private firstProposal: FirstProposal;
  private adaptation: Adaptation;
  private tolerance: f64 = 0;
  /** The budget at the start of the call. */
  private budget: f64 = 0;
  private round: i32 = 0;
  /** The least variance times work of any proposal so far, and the rounds since. */
  private leastPrice: f64 = 0;
  private stale: i32 = 0;
  /** The log of the mass that earlier rounds have shown to be there. A refit may lose sight of a part of it. */
  private logShown: f64 = -Infinity;

  /** `fixed` holds the discrete coordinates. */
  constructor(
    private target: Target,
    fixed: Doubles,
  ) {
    const proposal = new Proposal(target);
    const sampler = new Sampler(proposal, fixed);
    const fit = new Fit(target);
    const firstProposal = new FirstProposal(proposal, fit, fixed);
    this.proposal = proposal;
    this.sampler = sampler;
    this.fit = fit;
    this.firstProposal = firstProposal;
    this.adaptation = new Adaptation(proposal, sampler, fit, firstProposal);
  }

  /** How many numbers a refit has to estimate, about. */
  private get freedom(): f64 {
    const proposal = this.proposal;
    return f64((proposal.count - proposal.defensive) * proposal.dimension * (proposal.dimension + 12));
  }

  /** Whether a new proposal is worth its cost, given the work that the sampling has taken. */
  private refitPays(error: f64, weightVariance: f64, work: f64): bool {
    const points = f64(this.sampler.pool.count);
    // A fit brings noise of its own, which must be well below the variance of the weights that it is to reduce.
    if (weightVariance < 2 && points * min(weightVariance, 1) < min<f64>(2 * this.freedom, POOL_SIZE / 2)) return false;
    if (this.fit.tails === TailWeight.Heavy && this.round >= 2 && weightVariance < 2) return false;
    const toFinish = work * (exp(1.9 * log(error / this.tolerance)) - 1);
    const refitting = 6 * points * f64(this.proposal.count + 4) * this.proposal.componentCost;
    const spent = this.budget - this.target.budget + refitting;
    return toFinish > f64(2 + this.stale) * spent && spent < ADAPTING * this.budget;
  }

  /** Samples from the proposal as it is, and says whether it should be refitted; if not, the result is final. */
  private sample(pilot: f64, result: Estimate): bool {
    const target = this.target;
    const sampler = this.sampler;
    const tolerance = this.tolerance;
    const before = target.budget;
    // Fewer points could all miss a part of the mass as large as the tolerance.
    const fewest = min(4 / tolerance, 32768);
    sampler.start(this.round === 0 ? 0 : 24 * this.proposal.dimension);
    for (sampler.extend(min(pilot, fewest)); ; sampler.extend(1.25 * sampler.size)) {
      sampler.estimate(result);
      const weightVariance = sampler.weightVariance(result.logValue);
      if (this.fit.tails === TailWeight.Cautious)
        result.error += (UNSEEN_POINTS * min(weightVariance, 1)) / sampler.size;
      if (result.logValue + result.error < this.logShown)
        result.error = 2 * (this.logShown - result.logValue) + tolerance;
      if (result.error <= tolerance && sampler.size >= fewest) return false;
      if (target.budget <= 0) {
        if (sampler.size < fewest) result.error = Infinity;
        return false;
      }
      if (sampler.size < pilot || sampler.pool.count === 0) continue;
      const work = before - target.budget;
      if (sampler.unresolvedShare > 0.5 && weightVariance < 20) return false;
      // No proposal is so much better than a fair one, even where the error falls as 1/n.
      if (this.round > 4 && weightVariance < 1 && (work * result.error) / tolerance > 30 * this.budget) return false;
      if (!this.refitPays(result.error, weightVariance, work)) continue;
      const price = (weightVariance * work) / sampler.size;
      this.stale = price < this.leastPrice || weightVariance > 3 ? 0 : this.stale + 1;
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
    this.logShown = -Infinity;
    this.round = this.stale = 0;
    this.fit.tails = this.target.isConcave && this.target.smooth ? TailWeight.Light : TailWeight.Cautious;
    if (dimension <= 3 && tolerance < 5e-5) this.fit.tails = TailWeight.Heavy;
    const uncovered = this.firstProposal.build(modes, profiles, 0.02 * tolerance);
    this.tolerance = max(tolerance - uncovered, 0.5 * tolerance);
    for (let pilot = f64(128 * dimension); this.sample(pilot, result); this.round++) {
      if (result.error < 0.1) this.logShown = max(this.logShown, result.logValue - result.error);
      const grows = this.round >= 2 && 4 * this.freedom < POOL_SIZE;
      const additions = !grows ? 0 : this.stale >= 3 ? 2 : 1 + proposal.count / 6;
      this.adaptation.improve(result.logValue, additions, 0.001 * tolerance);
      pilot = min<f64>(max(1.5 * pilot, f64(proposal.count * dimension * 64)), POOL_SIZE / 2);
    }
    result.error += uncovered;
  }
}
