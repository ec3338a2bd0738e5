// Plans the mean log-ratio on panels, at a cost that does not grow with n, for one continuous observation whose log-density
// has a kink or a jump that moves with θ. Only the mean is right: the law of the log-ratio keeps a trace of the nodes.

import { meanOver, type Table } from "../../truth/table.js";
import type { Truth } from "../../truth/truth.js";
import { extremityOf } from "../controls.js";
import { experimentOf } from "../experiment.js";
import { gridOf } from "../grid.js";
import type { Settings } from "../options.js";
import { chooseEstimator } from "../outliers.js";
import { modesOn, type Plan, readerOf, varianceLeft } from "../plan.js";
import { differenceBetween, type PlanOptions, populationIntegral } from "../shortcuts.js";
import { type Break, breaksAt, breaksOf } from "./breaks.js";
import { panelControlsOf } from "./controls.js";
import { isJump, panelRuleOf, reachOf } from "./rule.js";

export type MeanPlan = Omit<Plan, "sampling" | "taylor">;

/** For each parameter, the least n at which ties on the nodes do no harm. */
const FEWEST_ON_PANELS = 20;

export const hasMovingBreaks = ({ source }: Truth): boolean =>
  !source.rows && !source.isDiscrete && (source.kinked || source.jumps);

/** The first rule on which every mode that matters puts the breaks among the panels, with those modes. */
function coveredRuleOf(truth: Truth, breaks: readonly Break[], tables: readonly Table[], n: number) {
  const isCovered = ({ position }: { position: number }): boolean =>
    breaks.some((each) => Math.abs(position - each.position) < reachOf(each) / 3);
  for (const table of tables) {
    const { thetas, ...modes } = modesOn(truth, () => table, n);
    if (thetas.length > 0 && thetas.every((each) => breaksAt(truth.source, each)?.every(isCovered)))
      return { table, ...modes };
  }
  return undefined;
}

/** The plan, or why panels cannot stand in for the sample. */
export function panelPlanOf(
  truth: Truth,
  options: Omit<PlanOptions, "sampling">,
  settings: Settings,
): MeanPlan | string {
  const { n, tolerance, order: highest = 2, standardError } = options;
  const { source, theta } = truth;
  if (!hasMovingBreaks(truth))
    return "they are for one continuous observation, with a kink or a jump that moves with θ";
  if (n < FEWEST_ON_PANELS * theta.length) return "ties among so few observations would change the evidence";
  const found = breaksOf(truth, n);
  if (typeof found === "string") return found;
  const { breaks, whitening } = found;
  const allowed = 0.2 * tolerance;
  const { tables, bias: ofRule } = panelRuleOf(truth, found, n, allowed);
  if (!(ofRule < Math.max(0.02, 10 * allowed))) return "doubles cannot tell apart the observations next to a break";

  const covered = coveredRuleOf(truth, breaks, tables, n);
  const strays = "at this n the posterior reaches θ for which the panels do not hold";
  if (!covered) return strays;
  const { table, branches, events } = covered;
  // A population has no last observation, so it says nothing of a jump.
  const reference = breaks.some(isJump) ? undefined : panelRuleOf(truth, found, n, allowed, true).tables[0];
  // An integral that strays to a spike on a node shows in the difference, since the two rules share no node.
  const [own, finer] = reference
    ? [table, reference].map((each) => populationIntegral(branches, each, n, 0.1 * allowed, true))
    : [];
  const measured = reference ? 2 * differenceBetween(own, finer) : 0;
  const size = 1 + truth.divergence + meanOver(table, (j) => Math.abs(table.logTruth[j]));
  const rounding = 4 * Number.EPSILON * n * size;
  if (!(measured < tolerance + 4 * rounding)) return strays;

  const estimator = chooseEstimator(truth, highest, "counts", options);
  if (estimator.againstTruth) return "single observations from the truth's tails carry the mean";
  const { observables, controls } = panelControlsOf(truth, breaks, table, {
    n,
    order: estimator.order,
    standardError: settings.replicates ? undefined : standardError,
  });
  const isKinked = (place: number): boolean => breaks.some(({ gradient }) => gradient[place] !== 0);
  const grid =
    own && branches.length === 1
      ? gridOf(truth, branches[0], { table, n, whitening, isKinked, logMass: own[0] })
      : undefined;
  const measurements = branches.map((each) => ({
    ...each,
    tolerance,
    grid,
    tracking: { ...each.tracking, only: true },
  }));
  const measuring: Plan["measuring"] = (taken, sums = observables) => experimentOf(n, table, sums, taken);
  const experiment = measuring(measurements);
  return {
    experiment,
    measuring,
    measurements,
    variance: varianceLeft(truth, n, estimator.order),
    isQuick: grid !== undefined,
    theta,
    ...readerOf(experiment.offsets),
    misfit: () => 0,
    controls,
    extremity: controls && !source.jumps ? extremityOf(table, whitening, n) : undefined,
    rareEvents: [...events, ...estimator.events],
    bias: ofRule + measured + rounding,
  };
}
