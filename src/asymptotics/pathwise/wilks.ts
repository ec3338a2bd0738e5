// The log of the likelihood-ratio statistic, p(Xⁿ|θ̂)/p(Xⁿ|θ₀), of each simulated sample.

import type { Experiment } from "../../simulation/experiment.js";
import type { Plan } from "../../simulation/plan.js";
import { likelihoodRatioProblems } from "../../simulation/ratio.js";
import { errorAt, modeAt, valueAt } from "../../simulation/row.js";
import type { Truth } from "../../truth/truth.js";

export interface WilksExperiment {
  /** Its rows begin as the plan's do. */
  readonly experiment: Experiment;
  /** Infinite where the likelihood has no greatest value. */
  gainOf(row: Float64Array): number;
}

/** An optimisation that goes this far in the log of a scale has run to the end of its range. */
const RUNAWAY = 15;

export function wilksExperiment({ source }: Truth, plan: Plan): WilksExperiment {
  const maximisations = likelihoodRatioProblems(source.structure, plan.taylor)
    .map((problem, branch) => ({ ...plan.measurements[branch], problem, highest: true }))
    .filter(({ problem }) => problem.joint.transforms.every(({ limits }) => !limits));
  const experiment = plan.measuring([...plan.measurements, ...maximisations]);
  const offsets = experiment.offsets.slice(plan.measurements.length);

  function gainOf(row: Float64Array): number {
    return maximisations.reduce((most, { problem }, branch) => {
      const [gain, error] = [valueAt(row, offsets[branch]), errorAt(row, offsets[branch])];
      const [estimate, mode] = [offsets[branch], experiment.offsets[0]].map((start) =>
        modeAt(row, start, problem.joint.transforms.length),
      );
      // A density grows without bound only as a scale shrinks, and rounding stops that after a gain of 30 or more.
      const hasRunAway = ({ bounded }: { bounded: boolean }, k: number): boolean =>
        bounded && Math.abs(estimate[k] - mode[k]) > RUNAWAY;
      const isSpike = gain > RUNAWAY && !source.law.support.discrete && problem.joint.transforms.some(hasRunAway);
      return isSpike || !(error < Infinity) ? Infinity : Math.max(most, gain);
    }, 0);
  }
  return { experiment, gainOf };
}
