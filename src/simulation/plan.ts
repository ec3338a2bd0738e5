// Decides how to simulate log p(Xⁿ|θ₀)/m(Xⁿ) at one n, from the posterior that the truth itself would give.
import { AsymbayesError } from "../errors.js";
import { integrate, Method, Status, type Tracking } from "../kernel/integral.js";
import { exp, logSumExp } from "../kernel/math.js";
import type { Problem } from "../model/target/problem.js";
import { modesOf, populationOf } from "../truth/population.js";
import { meanOver, type Table } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import { type Controls, controlsOf, kurtosisOf, type Order, observablesProgram, traceOf } from "./controls.js";
import { type Experiment, experimentOf, type Measurement } from "./experiment.js";
import type { RareEvent } from "./mean.js";
import type { Settings } from "./options.js";
import { rareOutcomes, rivalsOf } from "./rare.js";
import { ratioProblems } from "./ratio.js";
import { PILOT, rowsOf } from "./replicates.js";
import { obstacleToCounts, rulesOf, type Sampling, samplerOf } from "./sampling.js";

export interface Wishes {
  readonly n: number;
  /** The error that one replicate's integral may have. */
  readonly tolerance: number;
  readonly sampling?: Sampling | "auto";
  /** The highest order of control variates to use. */
  readonly order?: Order;
  /** Whether each row must start with the sums of the score, even where they are no use as a control. */
  readonly withScore?: boolean;
}

export interface Plan {
  readonly experiment: Experiment;
  readonly sampling: Sampling;
  /** Whether the measurements are in the Taylor form. */
  readonly taylor: boolean;
  /** log p(Xⁿ|θ₀)/m(Xⁿ) of a replicate, and the error of its integral. */
  logRatio(row: Float64Array): number;
  errorOf(row: Float64Array): number;
  readonly controls?: Controls;
  readonly rareEvents: readonly RareEvent[];
  /** A bound on what the rule, rounding and the Taylor form add to the mean. */
  readonly bias: number;
  /** The same samples, with other integrals taken of them. */
  measuring(measurements: readonly Measurement[]): Experiment;
  readonly measurements: readonly Measurement[];
}

/** A node of a rule costs as much as about this many observations. */
const NODE_COST = 3;
/** Past this n, rounding would drown a comparison of two integrals. */
const COMPARABLE = 1e6;
const AUDIT = 24;

type Tracked = Omit<Measurement, "tolerance"> & { readonly tracking: Tracking };

/** The log of the population's integral near its modes; NaN where, with `smoothly`, no rule for smooth peaks will do. */
function logPopulation(
  tracked: readonly Tracked[],
  table: Table,
  n: number,
  tolerance: number,
  smoothly: boolean,
): number {
  return logSumExp(
    tracked.map(({ problem, values, tracking }) => {
      const population = populationOf(problem, table, n, values);
      if (!(population.offset > -Infinity)) return -Infinity;
      const { status, method, logValue, error } = integrate(
        { ...population, tracking: { ...tracking, only: true } },
        tolerance,
      );
      const isSound =
        status === Status.Done && error < 10 * tolerance + 1e-6 && !(smoothly && method === Method.Adaptive);
      return isSound ? population.offset + logValue : NaN;
    }),
  );
}

/** How far counts on the coarse rule move the integral, or why they cannot be used. */
function biasOfCounts(truth: Truth, tracked: readonly Tracked[], { n, tolerance }: Wishes): number | string {
  const { fine, coarse, whitening } = rulesOf(truth);
  const obstacle = obstacleToCounts(truth);
  if (obstacle) return obstacle;
  if (truth.source.law.support.discrete) return 0;
  if (truth.theta.length > 1 && n < 10 * truth.theta.length)
    return "ties among so few observations would change the evidence";
  const spiky = tracked.some(({ problem }) => problem.features.hasMixture && problem.needsRows);
  const size = Math.min(n, COMPARABLE);
  const [a, b] = [fine, coarse].map((table) => logPopulation(tracked, table, size, 0.1 * tolerance, spiky));
  // A sample's posterior strays further than the population's, where the rule is worse.
  const bias = 4 * Math.abs(a - b) + (whitening ? Math.abs(traceOf(fine, whitening) - traceOf(coarse, whitening)) : 0);
  return bias < tolerance + 1e-7 ? bias : "at this n the posterior reaches θ for which the rule does not hold";
}

function chooseSampling(
  truth: Truth,
  tracked: readonly Tracked[],
  wishes: Wishes,
): { sampling: Sampling; bias: number } {
  const { n, sampling = "auto" } = wishes;
  const nodes = rulesOf(truth).coarse.x.length;
  const isCheaper = n > (truth.source.law.support.discrete ? 1 : NODE_COST) * nodes;
  if (sampling === "observations" || (sampling === "auto" && !isCheaper)) return { sampling: "observations", bias: 0 };
  const bias = biasOfCounts(truth, tracked, wishes);
  if (typeof bias === "number") return { sampling: "counts", bias };
  if (sampling === "auto") return { sampling: "observations", bias: 0 };
  throw new AsymbayesError(
    "CONDITION",
    `Counts on a rule cannot stand in for the sample: ${bias}. Use the sampling "auto".`,
  );
}

/** The Taylor form, where rounding calls for it and it holds; with the bias of the form that is chosen. */
function chooseForm(
  truth: Truth,
  tracked: readonly Tracked[],
  { n, tolerance }: Wishes,
): { tracked: readonly Tracked[]; bias: number } {
  const { coarse, fine, order } = rulesOf(truth);
  const size = meanOver(fine, (j) => Math.abs(fine.logTruth[j])) + Number(!truth.source.law.support.discrete);
  const rounding = 4 * Number.EPSILON * n * (size + truth.divergence);
  const [{ problem, tracking }, ...others] = tracked;
  const isSimple = order > 0 && others.length === 0 && tracking.starts.length === 1 && !problem.joint.charts[0].limits;
  if (rounding < 0.02 * tolerance || n < 10 * COMPARABLE || !isSimple || truth.source.kinked)
    return { tracked, bias: rounding };

  const taylor = [
    { ...tracked[0], problem: ratioProblems(truth.source.structure, true)[0], tracking: { ...tracking, only: true } },
  ];
  const [a, b] = [tracked, taylor].map((form) => logPopulation(form, coarse, COMPARABLE, 1e-7, true));
  const bias = (30 * (Math.abs(a - b) + 1e-7) * COMPARABLE) / n + 30 * Number.EPSILON * Math.sqrt(n);
  return bias < rounding ? { tracked: taylor, bias } : { tracked, bias: rounding };
}

function readerOf(offsets: readonly number[]): Pick<Plan, "logRatio" | "errorOf"> {
  if (offsets.length === 1) return { logRatio: (row) => -row[offsets[0]], errorOf: (row) => row[offsets[0] + 1] };
  const logRatio = (row: Float64Array): number => -logSumExp(offsets.map((at) => row[at]));
  const errorOf = (row: Float64Array): number => {
    const shift = logRatio(row);
    return offsets.reduce((sum, at) => sum + (row[at] > -Infinity ? exp(row[at] + shift) * row[at + 1] : 0), 0);
  };
  return { logRatio, errorOf };
}

export async function planOf(truth: Truth, wishes: Wishes, settings: Settings): Promise<Plan> {
  const { n, tolerance } = wishes;
  const { source, theta, values } = truth;
  const rules = rulesOf(truth);
  const problems: Problem[] = ratioProblems(source.structure, false);
  const populations = problems.map((problem) => populationOf(problem, n > 1e3 ? rules.coarse : rules.fine, n, theta));
  const rivals = rivalsOf(
    truth,
    populations.map((population) => ({ ...population, modes: modesOf(population) })),
    n,
  );
  const found = problems.map((problem, b) => ({
    problem,
    values: theta,
    tracking: { starts: rivals.starts[b], only: false },
  }));

  const { sampling, bias: ruleBias } = chooseSampling(truth, found, wishes);
  const form = chooseForm(truth, found, wishes);
  // Under a continuous truth from outside, a large score is no rare outcome: the log-ratio goes with its square.
  const hasOutcomes = !truth.minima || source.law.support.discrete;
  const kurtosis = rules.whitening && hasOutcomes ? kurtosisOf(rules.fine, rules.whitening) : 1;
  const order = kurtosis > 4 * n ? 0 : (Math.min(rules.order, wishes.order ?? 2, kurtosis > 0.25 * n ? 1 : 2) as Order);
  const sampler = samplerOf(truth, sampling, n);
  const observables = {
    program: observablesProgram(source, order || (wishes.withScore ? 1 : 0)),
    inputs: [...theta.map((_, k) => values[k] ?? 0), ...theta, n],
  };
  const measuring = (measurements: readonly Measurement[]): Experiment =>
    experimentOf(n, sampler, observables, measurements);

  const onRule = sampling === "counts" && !source.law.support.discrete;
  const tracking = form.tracked.map((each) => ({ ...each, tolerance, tracking: { ...each.tracking, only: onRule } }));
  const searching = tracking.map((each) => ({ ...each, tracking: undefined }));
  const isTracked = onRule || form.tracked !== found || (await tracks(tracking, searching, measuring, settings));
  const measurements = isTracked ? tracking : searching;
  const experiment = measuring(measurements);
  return {
    experiment,
    sampling,
    taylor: form.tracked !== found,
    ...readerOf(experiment.offsets),
    controls:
      order === 0 || !rules.whitening
        ? undefined
        : controlsOf(sampling === "counts" ? rules.coarse : rules.fine, rules.whitening, n, order),
    rareEvents: [...rivals.events, ...rareOutcomes(truth, rules.fine, kurtosis, n)],
    bias: ruleBias + form.bias,
    measuring,
    measurements,
  };
}

/** Whether climbs from the population's modes find what a full search does, on samples of a pilot run. */
async function tracks(
  tracking: readonly Measurement[],
  searching: readonly Measurement[],
  measuring: Plan["measuring"],
  settings: Settings,
): Promise<boolean> {
  const both = measuring([...tracking, ...searching]);
  const { problem, tolerance } = tracking[0];
  if (tracking.every((each) => each.problem.features.concave)) return true;
  if (both.n < 10 * problem.joint.charts.length) return false;
  if (both.n > 1e4) return true;
  const [quick, thorough] = [0, 1].map((half) =>
    readerOf(both.offsets.slice(half * tracking.length, (half + 1) * tracking.length)),
  );
  const rows = await rowsOf(both, PILOT + PILOT / 2, AUDIT, settings);
  return rows.every((row) => Math.abs(quick.logRatio(row) - thorough.logRatio(row)) <= 2 * tolerance);
}
