// Plans the simulation of log p(Xⁿ|θ₀)/m(Xⁿ): how samples are drawn, which modes each integral starts from, and which
// control variates are used.

import { checkResolved } from "../inference/resolution.js";
import type { GridRecord, ProgramWithInputs } from "../kernel/jobs.js";
import { exp, logSumExp } from "../kernel/math.js";
import { isSmooth } from "../model/target/features.js";
import type { Problem } from "../model/target/problem.js";
import { countingStructureOf } from "../truth/cells.js";
import { modesOf, type Population, populationOf } from "../truth/population.js";
import { inputsAt } from "../truth/source.js";
import { meanOver, type Table } from "../truth/table.js";
import { errorOfRule, type Truth } from "../truth/truth.js";
import {
  type Controls,
  controlsOf,
  extremityOf,
  kurtosisOf,
  type Order,
  observablesProgram,
  squaredScores,
  sumsProgram,
} from "./controls.js";
import { type Experiment, experimentOf, type Measurement } from "./experiment.js";
import { gridOf } from "./grid.js";
import { controlsAtKinks } from "./kinks.js";
import { type Estimand, type RareEvent, replicatesToSee } from "./mean.js";
import { monomialsOf, wantsMonomials } from "./monomials.js";
import type { Settings } from "./options.js";
import { chooseEstimator } from "./outliers.js";
import { competingModesOf, rareOutcomes } from "./rare.js";
import { affinityProblems, ratioProblems, startsAt } from "./ratio.js";
import { PILOT, rowsOf } from "./replicates.js";
import { errorAt, valueAt } from "./row.js";
import { rulesOf, type Sampling, samplerOf } from "./sampling.js";
import { biasOnPaths, cubicsOf, dependenceOf } from "./series.js";
import {
  byNodeReduction,
  byObservations,
  chooseForm,
  chooseSampling,
  type Drawing,
  isUnimodal,
  laplaceFor,
  type PlanOptions,
  type Tracked,
} from "./shortcuts.js";
import type { Course } from "./work.js";

export interface Plan extends Course {
  readonly sampling: Sampling;
  /** Whether the measurements are in the Taylor form. */
  readonly taylor: boolean;
  /** log p(Xⁿ|θ₀)/m(Xⁿ) of a replicate, and the error of its integral. */
  logRatio(row: Float64Array): number;
  errorOf(row: Float64Array): number;
  /** To add to `logRatio` for its mean: a term of mean 0 that lightens its tails, or what counts leave out of a series. */
  misfit(row: Float64Array): number;
  readonly controls?: Controls;
  readonly extremity?: Estimand["extremity"];
  readonly rareEvents: readonly RareEvent[];
  /** A bound on what the rule, rounding and the Taylor form add to the mean. */
  readonly bias: number;
  /** The same samples, with other integrals taken of them, and other sums if those are given. */
  measuring(measurements: readonly Measurement[], sums?: ProgramWithInputs): Experiment;
}

/** The number of pilot samples on which tracking the modes is compared with a full search. */
const PILOT_CHECKS = 24;
/** An outcome whose squared score is below this is an ordinary one, whatever n is. */
const RARE = 30;

/** Reads the measurements at these places of a row as the branches of one integral. */
export function readerOf(offsets: readonly number[]): Pick<Plan, "logRatio" | "errorOf"> {
  if (offsets.length === 1)
    return { logRatio: (row) => -valueAt(row, offsets[0]), errorOf: (row) => errorAt(row, offsets[0]) };
  const logRatio = (row: Float64Array): number => -logSumExp(offsets.map((at) => valueAt(row, at)));
  const errorOf = (row: Float64Array): number => {
    const shift = logRatio(row);
    return offsets.reduce(
      (sum, at) => sum + (valueAt(row, at) > -Infinity ? exp(valueAt(row, at) + shift) * errorAt(row, at) : 0),
      0,
    );
  };
  return { logRatio, errorOf };
}

/**
 * The modes to track in each branch of the prior, with their θ, and the rare samples in which a distant mode has most of
 * the mass. `tableFor` gives the rule on which they are sought.
 */
export function modesOn(
  truth: Truth,
  tableFor: (problem: Problem) => Table,
  n: number,
): { branches: Tracked[]; thetas: number[][]; events: readonly RareEvent[] } {
  const populations = ratioProblems(countingStructureOf(truth), false).map((problem) => {
    const population = populationOf(problem, tableFor(problem), n, truth.theta);
    const modes = modesOf(population, startsAt(population, truth.theta));
    if (modes.length > 0) checkResolved(truth.source.structure, problem, modes[0], truth.theta);
    return { ...population, modes };
  });
  const { starts, events } = competingModesOf(truth, populations, n);
  const branches = populations.map(({ problem }, b) => ({
    problem,
    values: truth.theta,
    tracking: { starts: starts[b], only: false },
  }));
  const thetas = populations.flatMap(({ modes }, b) =>
    modes.flatMap(({ point, theta }) => (starts[b].includes(point) ? [theta.slice(0, truth.theta.length)] : [])),
  );
  return { branches, thetas, events };
}

function findCompetingModes(truth: Truth, n: number): ReturnType<typeof modesOn> {
  const { coarse, fine } = rulesOf(truth);
  const isLarge = truth.source.rows && fine.weights.length > 4 * coarse.weights.length && coarse.weights.length > 200;
  // Few nodes would give a mixture or a kink modes that the truth does not have.
  const isPlain = ({ features }: Problem): boolean => isSmooth(features) && !features.hasMixture;
  return modesOn(truth, (problem) => (isLarge || n > 1e3 || (isPlain(problem) && n > 30) ? coarse : fine), n);
}

/** Each row of a median regression has its kink. Lines would follow them all, though together they make a smooth peak. */
function gridOverKinks(truth: Truth, branches: readonly Tracked[], n: number): GridRecord | undefined {
  const { source, theta } = truth;
  const { coarse: table, whitening, order } = rulesOf(truth);
  const isDense = source.rows && source.kinked && !source.jumps && n >= 100 * theta.length;
  if (!isDense || !whitening || order === 0 || branches.length > 1 || branches[0].problem.features.hasMixture)
    return undefined;
  return gridOf(truth, branches[0], { table, n, whitening, isKinked: () => n < 1000 });
}

/** A guess at the variance of the log-ratio that controls of an order leave. */
export function varianceLeft({ theta, source }: Truth, n: number, order: Order): number {
  const d = theta.length;
  const left = source.kinked ? 1.5 / Math.sqrt(n) : order === 1 ? (d * d) / n : (0.5 * d * d * d) / (n * n);
  return Math.min(0.5 * d, order === 0 ? Infinity : left);
}

/**
 * The prior times the Hellinger affinity of 2n observations covers the posteriors of samples of size n, with the tails that
 * those have. In a misspecified model a smaller population must serve.
 */
function coverOf(truth: Truth, n: number): Population {
  const [structure, { coarse }] = [countingStructureOf(truth), rulesOf(truth)];
  const [problem] = truth.minima ? ratioProblems(structure, false) : affinityProblems(structure);
  return populationOf(problem, coarse, truth.minima ? n / 4 : n, truth.theta);
}

/** Along a series the means of the controls are known only as n grows, but for |S|² and tr H in a model that is right. */
function orderOnPaths(truth: Truth, { n, tolerance, isForMean }: PlanOptions, { replicates }: Settings): Order {
  if (!dependenceOf(truth)) return 2;
  const holds = (order: Order): boolean => biasOnPaths(truth, n, order) < 0.5 * tolerance;
  return !holds(1) ? 0 : isForMean && !replicates && holds(2) ? 2 : 1;
}

export async function planOf(truth: Truth, options: PlanOptions, settings: Settings): Promise<Plan> {
  const { n, tolerance, standardError } = options;
  const { source, theta, values } = truth;
  const rules = rulesOf(truth);
  settings.onWork?.();
  const { branches, events } = findCompetingModes(truth, n);
  settings.onWork?.();
  const usual = chooseSampling(truth, branches, options);
  const form = chooseForm(truth, branches, options);
  // In a misspecified model with a continuous truth, a large score is no rare outcome: the log-ratio grows with its
  // square.
  const hasOutcomes = !truth.minima || source.law.support.discrete;
  const kurtosis = rules.whitening && hasOutcomes ? kurtosisOf(rules.fine, rules.whitening) : 1;
  const squares = rules.whitening && hasOutcomes ? squaredScores(rules.fine, rules.whitening) : [];
  // Whether outcomes rarer than one in `count` dominate the variance of the score. That may be so in a single
  // direction, which the kurtosis over all directions would not show.
  const isRuledByRarer = (count: number): boolean =>
    kurtosis > count || meanOver(rules.fine, (j) => (squares[j] > Math.max(count, RARE) ? squares[j] : 0)) > 0.5;
  const dependence = dependenceOf(truth);
  const ofSeries = usual.sampling === "counts" ? 2 : orderOnPaths(truth, options, settings);
  const highest = isRuledByRarer(4 * n)
    ? 0
    : (Math.min(ofSeries, rules.order, options.order ?? 2, isRuledByRarer(n / 4) ? 1 : 2) as Order);
  const { order, againstTruth, events: outliers } = chooseEstimator(truth, highest, usual.sampling, options);
  const rareEvents = [...events, ...outliers, ...rareOutcomes(truth, rules.fine, kurtosis, n)];
  // Whether only the mean is wanted, and ordinary samples carry it.
  const isOrdinary = standardError && order > 0 && events.length === 0 && !replicatesToSee(rareEvents, standardError);
  const isOpenEnded = isOrdinary && options.order === 2 && !settings.replicates;
  const atKinks = isOpenEnded && !dependence ? controlsAtKinks(truth, n, standardError) : undefined;
  // On a series' short paths the other controls of order 2 have no known mean.
  const hasTrace = Boolean(isOpenEnded && dependence && order === 1 && rules.order === 2 && !isRuledByRarer(n / 4));
  const observables = {
    program: atKinks
      ? sumsProgram(source, atKinks.sums)
      : observablesProgram(source, againstTruth ? "misfit" : hasTrace ? 2 : order || (options.withScore ? 1 : 0)),
    inputs: [...inputsAt(values, theta), n],
  };
  const measuringOn =
    ({ sampling, table }: Drawing): Plan["measuring"] =>
    (measurements, sums = observables) =>
      experimentOf(n, sampling === "counts" ? table : samplerOf(truth, sampling, n), sums, measurements);
  // Sampling is too slow for the finer tolerance of a run of fixed length.
  const avoidsNesting =
    (source.jumps || source.kinked) && options.isForMean && !settings.replicates && !settings.executor?.isOfVersion1;
  const asked = form.tracked.map((each) => ({ ...each, tolerance, avoidsNesting }));
  const tracking = (only: boolean): Measurement[] =>
    asked.map((each) => ({ ...each, tracking: { ...each.tracking, only } }));
  const searching = asked.map((each) => ({ ...each, tracking: undefined }));

  const whole = againstTruth ? byObservations(truth) : usual;
  const onRule = whole.sampling === "counts" && !rules.isExact;
  const grid = options.isForMean && events.length === 0 ? gridOverKinks(truth, branches, n) : undefined;
  const isTracked =
    onRule ||
    grid !== undefined ||
    form.tracked !== branches ||
    (await tracks(tracking(false), searching, measuringOn(whole), settings));
  const laplace = isTracked ? laplaceFor(truth, branches, options) : undefined;
  settings.onWork?.();
  const reduced =
    isOrdinary && isTracked ? byNodeReduction(truth, branches, options, laplace !== undefined) : undefined;
  const drawing = reduced ?? whole;
  const integrals = isTracked ? tracking(onRule || drawing === reduced) : searching;
  const measurements = integrals.map((each) => ({ ...each, grid, laplaceCorrection: laplace?.correction }));
  const measuring = measuringOn(drawing);
  const experiment = measuring(measurements);
  const onPaths = drawing.sampling === "observations" ? dependence : undefined;
  const isLong = isOpenEnded && order === 2 && !onPaths && wantsMonomials(truth, n, standardError);
  const richer = isLong ? monomialsOf(drawing.table, n) : atKinks?.controls;
  const shift = onPaths ? 0 : (dependence?.shift ?? 0);
  const secondMeans = onPaths && order === 2 ? cubicsOf(truth)?.means : undefined;
  const controls =
    order === 0 || !rules.whitening
      ? undefined
      : (richer ?? controlsOf(onPaths?.table ?? drawing.table, rules.whitening, n, order, { hasTrace, secondMeans }));
  const variance = varianceLeft(truth, n, order);
  const isOnePeak = isUnimodal(branches) && isSmooth(branches[0].problem.features);
  return {
    experiment,
    sampling: drawing.sampling,
    taylor: form.tracked !== branches,
    ...readerOf(experiment.offsets),
    misfit: (row) => (againstTruth ? row[0] - n * truth.divergence : shift),
    controls,
    extremity: controls && rules.whitening && extremityOf(rules.fine, rules.whitening, n),
    rareEvents,
    bias:
      drawing.bias +
      form.bias +
      (laplace?.bias ?? 0) +
      errorOfRule(truth) +
      (controls && onPaths ? biasOnPaths(truth, n, order) : 0),
    measuring,
    measurements,
    variance,
    isQuick: isTracked && theta.length <= 3 && !source.kinked && !source.jumps,
    isNearlyNormal: isTracked && isOnePeak && order === 2 && variance < 0.002 && rareEvents.length === 0,
    theta,
    cover: () => coverOf(truth, n),
  };
}

/** Whether local optimisations from the population's modes find what a full search does, on samples of a pilot run. */
async function tracks(
  tracking: readonly Measurement[],
  searching: readonly Measurement[],
  measuring: Plan["measuring"],
  settings: Settings,
): Promise<boolean> {
  const both = measuring([...tracking, ...searching]);
  const { problem, tolerance } = tracking[0];
  if (tracking.every((each) => each.problem.features.concave)) return true;
  if (both.n < 10 * problem.joint.transforms.length) return false;
  if (both.n > 1e4) return true;
  const [quick, thorough] = [0, 1].map((half) =>
    readerOf(both.offsets.slice(half * tracking.length, (half + 1) * tracking.length)),
  );
  const rows = await rowsOf(both, PILOT + PILOT / 2, PILOT_CHECKS, settings);
  return rows.every((row) => Math.abs(quick.logRatio(row) - thorough.logRatio(row)) <= 2 * tolerance);
}
