import { Doubles } from "../arrays";
import { exp, log } from "../math/scalar";
import { Modes } from "../optimize/mode";
import { Target } from "../optimize/target";
import { Estimate } from "../quadrature/estimate";
import { Adaptation } from "./adapt";
import { Fit } from "./fit";
import { POOL_SIZE } from "./pool";
import { Proposal } from "./proposal";
import { Run } from "./run";
import { Seeds } from "./seeds";

/** The part of the budget that may go into finding a proposal. */
const ADAPTING: f64 = 0.55;

/** Randomised quasi-Monte Carlo importance sampling, with a proposal that is refitted for as long as that pays. */
export class Importance {
  readonly proposal: Proposal;
  readonly run: Run;
  private seeds: Seeds;
  private adaptation: Adaptation;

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
    this.seeds = seeds;
    this.adaptation = new Adaptation(proposal, run, fit, seeds);
  }

  /** The result comes from the last proposal's points alone, which had no say in that proposal. */
  integrate(modes: Modes, tolerance: f64, result: Estimate): void {
    const target = this.target;
    const proposal = this.proposal;
    const run = this.run;
    const budget = target.budget;
    const dimension = proposal.dimension;
    // Fewer points could all miss a part of the mass as large as the tolerance.
    const fewest = min(4 / tolerance, 32768);
    let pilot = f64(128 * dimension);
    this.seeds.plant(modes);
    for (let round = 0; ; round++) {
      let misfit: f64 = 0;
      const before = target.budget;
      run.start(round === 0 ? 0 : 24 * dimension);
      run.extend(min(pilot, fewest));
      for (; ; run.extend(1.25 * run.size)) {
        run.estimate(result);
        if (result.error <= tolerance && run.size >= fewest) return;
        if (target.budget < 0) {
          if (run.size < fewest) result.error = Infinity;
          return;
        }
        if (run.size < pilot || run.pool.count === 0) continue;
        // A fit brings noise of its own, which must be well below the misfit that it is to cure.
        misfit = run.misfit(result.logValue);
        const numbers = f64((proposal.count - proposal.guards) * dimension * (dimension + 12));
        if (f64(run.pool.count) * min(misfit, 1) < min<f64>(2 * numbers, POOL_SIZE / 2) && misfit < 2) continue;
        // Refit while finishing with this proposal would cost much more than all the work so far.

        const toFinish = (before - target.budget) * (exp(1.9 * log(result.error / tolerance)) - 1);
        const spent = budget - target.budget;
        const refitting = 6 * f64(run.pool.count * (proposal.count + 4)) * proposal.componentCost;
        if (toFinish > 2 * (spent + refitting) && spent + refitting < ADAPTING * budget) break;
      }
      const sprouts = round < 2 ? 0 : 1 + proposal.count / 6;
      const room = proposal.count * dimension * (dimension + 12) * 4 < POOL_SIZE;
      this.adaptation.improve(result.logValue, room ? sprouts : 0, 2, 0.001 * tolerance);
      pilot = min<f64>(max(1.5 * pilot, f64(proposal.count * dimension * 64)), POOL_SIZE / 2);
    }
  }
}
