// Two approximations that make a replicate's cost and rounding independent of n. Counts on a rule replace the
// observations (./sampling.ts), and a Taylor polynomial about θ₀ replaces the log-likelihood (./ratio.ts). The bias of
// each is first measured on the population, which is the posterior of n observations that follow the truth exactly.
import type { Matrix } from "ml-matrix";
import { cached } from "../cached.js";
import { AsymbayesError } from "../errors.js";
import { findModes, integrate, Method, Status, type Tracking } from "../kernel/integral.js";
import { logSumExp } from "../kernel/math.js";
import { populationOf } from "../truth/population.js";
import { lagsOf } from "../truth/source.js";
import { meanOver, type Table } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import { type Order, squaredScores, traceOf } from "./controls.js";
import type { Measurement } from "./experiment.js";
import { withFewerNodes, withSameInformation } from "./node-reduction.js";
import { ratioProblems } from "./ratio.js";
import { obstacleToCounts, rulesOf, type Sampling } from "./sampling.js";
import { dependenceOf } from "./series.js";

export interface PlanOptions {
  readonly n: number;
  /** The error that one replicate's integral may have. */
  readonly tolerance: number;
  /** The standard error that is wanted of the log-ratio's mean, where nothing but that mean is wanted. */
  readonly standardError?: number;
  /** Whether the integrals are read for nothing but that mean either. */
  readonly isForMean?: boolean;
  readonly sampling?: Sampling | "auto";
  /** The highest order of control variates to use. */
  readonly order?: Order;
  /** Whether each row must start with the sums of the score, even where they are no use as a control. */
  readonly withScore?: boolean;
}

/** One branch of the prior, with the modes that matter. */
export type Tracked = Omit<Measurement, "tolerance"> & { readonly tracking: Tracking };

/** A node of a rule costs as much as about this many observations. */
const NODE_COST = 2;
/** Past this n, rounding would drown a comparison of two integrals. */
const COMPARABLE = 1e6;
/** The most nodes of a rule for rows on which the population's integral is taken in full. */
const MOST_INTEGRATED = 2e4;

/** The log of the population's integral near its modes, with its error: infinite where it cannot be trusted. */
export function populationIntegral(
  branches: readonly Tracked[],
  table: Table,
  n: number,
  tolerance: number,
  mayStray = false,
): [number, number] {
  const parts = branches.map(({ problem, values, tracking }) => {
    const population = populationOf(problem, table, n, values);
    if (!(population.offset > -Infinity)) return [-Infinity, 0];
    const found = integrate({ ...population, tracking: { ...tracking, only: true } }, tolerance);
    // A mixture with a free scale has spikes on the nodes, which only a rule that keeps near the mode stays clear of.
    const strays = !mayStray && problem.features.hasMixture && problem.needsRows && found.method === Method.Adaptive;
    const isSampled = found.method === Method.Importance;
    const error = found.status !== Status.Done || strays || !(found.error < 10 * tolerance + 1e-6) ? Infinity : 0;
    return [population.offset + found.logValue, isSampled ? error + found.error : error];
  });
  return [logSumExp(parts.map(([logValue]) => logValue)), Math.max(...parts.map(([, error]) => error))];
}

/** The same by Laplace's method. */
function massOfModes(branches: readonly Tracked[], table: Table, n: number): [number, number] {
  const logMasses = branches.flatMap(({ problem, values, tracking }) => {
    const population = populationOf(problem, table, n, values);
    const modes = findModes(population, tracking.starts, { search: false, precision: 1e-8 });
    return modes.map(({ logMass, regular }) => (regular ? population.offset + logMass : NaN));
  });
  return [logSumExp(logMasses), logMasses.length > 0 && !logMasses.includes(NaN) ? 0 : Infinity];
}

/** How far two such integrals differ beyond their sampling errors. NaN or infinite where either cannot be trusted. */
export function differenceBetween([a, errorA]: [number, number], [b, errorB]: [number, number]): number {
  return errorA + errorB < Infinity ? Math.max(0, Math.abs(a - b) - errorA - errorB) : Infinity;
}

/** About what the fourth moments of the score add to the mean log-ratio. An outlier adds no more than its square. */
function fourthOrderTerm(truth: Truth, n: number, table: Table = rulesOf(truth).fine): number {
  const { whitening } = rulesOf(truth);
  const squares = whitening ? squaredScores(table, whitening) : table.weights.map(() => 1 + truth.theta.length);
  return 0.25 * meanOver(table, (j) => (squares[j] * squares[j]) / (n + squares[j]));
}

/** The population's log mass on a rule, by which rules are compared. */
function massOn(
  truth: Truth,
  branches: readonly Tracked[],
  table: Table,
  n: number,
  tolerance: number,
): [number, number] {
  // Beyond three parameters an integral is sampled, which on a large rule is slow and shows less than its modes do.
  const isLarge = truth.source.rows && (truth.theta.length > 3 || rulesOf(truth).fine.weights.length > MOST_INTEGRATED);
  return (isLarge ? massOfModes : populationIntegral)(branches, table, Math.min(n, COMPARABLE), 0.5 * tolerance);
}

/** That on the fine rule, which a plan compares with several others. */
const massOnFine = cached((truth: Truth) =>
  cached((branches: readonly Tracked[], n: number, tolerance: number) =>
    massOn(truth, branches, rulesOf(truth).fine, n, tolerance),
  ),
);

/** How far counts on a rule move the mean, or why they cannot be used. */
function biasOfCounts(
  truth: Truth,
  branches: readonly Tracked[],
  rule: Table,
  { n, tolerance, standardError }: PlanOptions,
): number | string {
  const { fine, coarse, isExact, whitening } = rulesOf(truth);
  const d = truth.theta.length;
  const ofLags = lagsOf(truth.source).length === 0 ? 0 : (dependenceOf(truth)?.rest ?? Infinity) / n;
  if (ofLags > 0 && !(standardError && ofLags < tolerance))
    return "the rows of a series are dependent, which only the mean of the log-ratio at a large n does not show";
  if (isExact && rule === coarse) return ofLags;
  const obstacle = obstacleToCounts(truth);
  if (obstacle) return obstacle;
  if (d > 1 && n < 10 * d) return "ties among so few observations would change the evidence";
  const inTrace = whitening ? Math.abs(traceOf(fine, whitening) - traceOf(rule, whitening)) : 0;
  // A sample's posterior strays further than the population's, to where the rule is worse.
  const bias =
    4 * differenceBetween(massOnFine(truth)(branches, n, tolerance), massOn(truth, branches, rule, n, tolerance)) +
    inTrace +
    (rule.accuracy ? rule.accuracy.higher * fourthOrderTerm(truth, n) : 0);
  return bias < tolerance + 1e-5 ? bias + ofLags : "at this n the posterior reaches θ for which the rule does not hold";
}

/** A way to draw samples. */
export interface Drawing {
  readonly sampling: Sampling;
  /** The law that they follow, as a rule. */
  readonly table: Table;
  /** How far that moves the mean log-ratio. */
  readonly bias: number;
}

export const byObservations = (truth: Truth): Drawing => ({
  sampling: "observations",
  table: rulesOf(truth).fine,
  bias: 0,
});

/** Whether counts on the coarse rule cost less than the observations. */
function prefersCounts(truth: Truth, n: number): boolean {
  const { coarse, isExact } = rulesOf(truth);
  const { weights } = coarse;
  if (!isExact) return n > NODE_COST * weights.length;
  // Values that are not drawn cost nothing.
  return n > Math.min(weights.length, NODE_COST * weights.reduce((sum, weight) => sum + Math.min(1, n * weight), 0));
}

export function chooseSampling(truth: Truth, branches: readonly Tracked[], options: PlanOptions): Drawing {
  const { n, sampling = "auto" } = options;
  if (sampling === "observations" || (sampling === "auto" && !prefersCounts(truth, n))) return byObservations(truth);
  const table = rulesOf(truth).coarse;
  const bias = biasOfCounts(truth, branches, table, options);
  if (typeof bias === "number") return { sampling: "counts", table, bias };
  if (sampling === "auto") return byObservations(truth);
  throw new AsymbayesError(
    "CONDITION",
    `Counts on a rule cannot stand in for the sample: ${bias}. Use the sampling "auto".`,
  );
}

/** The rule that keeps only the information, where n is so large that the terms of order 1/n may be as they like. */
function byInformation(truth: Truth, whitening: Matrix, n: number, allowed: number): Omit<Drawing, "sampling"> | false {
  const own = 2 * fourthOrderTerm(truth, n);
  if (!(2 * own < allowed)) return false;
  const table = withSameInformation(rulesOf(truth).coarse, whitening);
  const bias = own + 2 * fourthOrderTerm(truth, n, table);
  return bias < 0.8 * allowed && { table, bias };
}

/** All the large sizes of a curve share one. */
const reducedRule = cached((truth: Truth, n: number, allowed: number) => {
  const { coarse, whitening } = rulesOf(truth);
  return withFewerNodes(truth, coarse, whitening as Matrix, n, allowed);
});

/**
 * Counts on a rule after node reduction, where that has far fewer nodes and moves the mean log-ratio by next to
 * nothing. `isCheap` says that an integral costs too little to repay the matching of many products.
 */
export function byNodeReduction(
  truth: Truth,
  branches: readonly Tracked[],
  options: PlanOptions,
  isCheap = false,
): Drawing | undefined {
  const { n, tolerance, sampling } = options;
  const { coarse, whitening, order } = rulesOf(truth);
  const d = truth.theta.length;
  const isPlain =
    (order === 2 || (order === 1 && truth.source.rows && !truth.source.kinked)) &&
    branches.length === 1 &&
    !branches[0].problem.joint.transforms[0]?.limits;
  if (sampling === "observations" || !isPlain || !whitening || coarse.weights.length < 12 * d || n < 30 * d)
    return undefined;
  const isWide = truth.source.rows !== undefined && d > 3;
  const allowed = (isWide ? 1 : 0.2) * tolerance;
  const simple = isWide && byInformation(truth, whitening, n, allowed);
  if (!simple && isCheap) return undefined;
  const { table, bias } = simple || reducedRule(truth, Math.min(n, COMPARABLE), allowed);
  // The population's posterior shows whether the rule also holds where the prior pulls it.
  const more = bias < allowed ? biasOfCounts(truth, branches, table, options) : Infinity;
  return typeof more === "number" && bias + more < allowed
    ? { sampling: "counts", table, bias: bias + more }
    : undefined;
}

export const isUnimodal = ([first, ...others]: readonly Tracked[]): boolean =>
  others.length === 0 && first.tracking.starts.length === 1 && !first.problem.joint.transforms[0]?.limits;

/** The Taylor form, where rounding calls for it and it holds; with the bias of the form that is chosen. */
export function chooseForm(
  truth: Truth,
  branches: readonly Tracked[],
  { n, tolerance }: PlanOptions,
): { tracked: readonly Tracked[]; bias: number } {
  const { coarse, fine, order } = rulesOf(truth);
  const size = meanOver(fine, (j) => Math.abs(fine.logTruth[j])) + Number(!truth.source.isDiscrete);
  const plain = { tracked: branches, bias: 4 * Number.EPSILON * n * (size + truth.divergence) };
  const [first] = branches;
  if (
    plain.bias < 0.02 * tolerance ||
    n < 10 * COMPARABLE ||
    !isUnimodal(branches) ||
    order === 0 ||
    truth.source.kinked
  )
    return plain;

  const [problem] = ratioProblems(truth.source.structure, true);
  const tracked = [{ ...first, problem, tracking: { ...first.tracking, only: true } }];
  const on = (form: readonly Tracked[]): [number, number] => populationIntegral(form, coarse, COMPARABLE, 1e-7);
  const bias =
    (30 * (differenceBetween(on(branches), on(tracked)) + 1e-7) * COMPARABLE) / n + 30 * Number.EPSILON * Math.sqrt(n);
  return bias < plain.bias ? { tracked, bias } : plain;
}

/** Laplace's approximation plus `correction` stands for each integral, and moves the mean log-ratio by at most `bias`. */
export interface Laplace {
  readonly correction: number;
  readonly bias: number;
}

/**
 * Laplace's approximation, where it would save sampling each integral and is good enough. Its error is c/n to first order,
 * with a c that is measured on a population small enough to show it.
 */
export function laplaceFor(
  truth: Truth,
  branches: readonly Tracked[],
  { n, tolerance }: PlanOptions,
): Laplace | undefined {
  const { source, theta } = truth;
  const { coarse, order } = rulesOf(truth);
  const d = theta.length;
  // The posterior of a hyperparameter stays wide at every n.
  if (source.structure.hyperparameters?.length) return undefined;
  if (!source.rows || d <= 3 || n < 50 * d || order === 0 || source.kinked || !isUnimodal(branches)) return undefined;
  const size = Math.min(n, 400 * d);
  const [exact, error] = populationIntegral(branches, coarse, size, Math.min(4e-3, (0.3 * tolerance * n) / size));
  const [approximate, doubt] = massOfModes(branches, coarse, size);
  const [correction, ofMeasuring] = [exact - approximate, error + doubt].map((each) => (each * size) / n);
  // c changes from sample to sample, and depends on fourth moments that the rule may have wrong.
  const bias = ofMeasuring + Math.abs(correction) * (2 * fourthOrderTerm(truth, size) + (coarse.accuracy?.higher ?? 0));
  return bias < 2 * tolerance ? { correction, bias } : undefined;
}
