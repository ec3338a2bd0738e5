// Chooses the estimator of D_n for a misspecified model whose truth has heavy tails. Single observations can then carry
// the mean of the log-ratio. One with the standardised score s lowers it by s²/2n while s is well below n, and only by
// about s beyond that. The control variates go on growing there, so their residual is rare and large: a short run
// misses it, and is wrong with a small standard error.
import { integrate } from "../kernel/integral.js";
import { log, logSumExp } from "../kernel/math.js";
import { LIMITS } from "../limits.js";
import { populationOf } from "../truth/population.js";
import type { Table } from "../truth/table.js";
import { informationOf, type Truth, whiteningAt } from "../truth/truth.js";
import { type Order, squaredScores } from "./controls.js";
import { type RareEvent, replicatesToSee } from "./mean.js";
import { ratioProblems } from "./ratio.js";
import { rulesOf, type Sampling } from "./sampling.js";
import type { PlanOptions } from "./shortcuts.js";

export interface Estimator {
  readonly order: Order;
  /** Whether to average the log-ratio of the true law itself, and not that of θ₀. It has more variance, in lighter tails. */
  readonly againstTruth: boolean;
  readonly events: readonly RareEvent[];
}

/** About how much of an observation's effect the controls of an order leave. */
function leftOver(s: number, n: number, order: Order): number {
  let rest = (0.5 * s * s) / Math.max(n, s);
  for (let k = 0; k < order; k++) rest *= s / n;
  return rest;
}

/** Whether the log-likelihood is a parabola, which the controls follow however far the score goes. */
const isQuadratic = ({ hessian, third }: Table): boolean =>
  hessian.every((entries) => entries.every((entry) => entry === entries[0])) &&
  third.every((entries) => entries.every((entry) => entry === 0));

/** Whether some θ accommodates a far observation, as a free scale does. The evidence then falls only like its log. */
function absorbs({ source, theta }: Truth, table: Table, scores: readonly number[], n: number): boolean {
  const offTarget = (j: number): number => Math.abs(log(scores[j] / (1e3 * n)));
  const far = scores.reduce((best, _, j) => (offTarget(j) < offTarget(best) ? j : best), 0);
  const weights = table.weights.map((weight, j) => (n * weight + Number(j === far)) / (n + 1));
  const gains = ratioProblems(source.structure, false).map((problem) => {
    const population = populationOf(problem, { ...table, weights }, n + 1, theta);
    return population.offset + integrate(population, 0.01).logValue;
  });
  return logSumExp(gains) > 0.8 * (table.logTruth[far] - table.logDensity[far]);
}

/**
 * The estimator of D_n that reaches `standardError` soonest once its rare samples are waited for, with controls up to
 * the order `highest`.
 */
export function chooseEstimator(
  truth: Truth,
  highest: Order,
  sampling: Sampling,
  { n, standardError = 0, sampling: requested }: PlanOptions,
): Estimator {
  const usual = { order: highest, againstTruth: false, events: [] };
  const information = standardError && truth.minima?.[0].stationary ? informationOf(truth) : undefined;
  const whitening = information && whiteningAt(truth, truth.theta, information);
  if (!information || !whitening || "flat" in whitening || isQuadratic(information.table)) return usual;
  const table = information.I ? rulesOf(truth).fine : information.table;
  const scores = squaredScores(table, whitening.matrix).map(Math.sqrt);

  /**
   * The cost of an estimator. `sizeAt` gives the residual that an observation at a node leaves, and `ordinary` is the
   * variance without such observations.
   */
  const costed = (order: Order, againstTruth: boolean, ordinary: number, sizeAt: (j: number) => number) => {
    const shells = new Map<number, RareEvent>();
    scores.forEach((s, j) => {
      const [shell, expected] = [Math.floor(log(1 + s)), n * table.weights[j]];
      const { probability = 0, effect = 0 } = shells.get(shell) ?? {};
      if (expected > 0)
        shells.set(shell, { probability: probability + expected, effect: effect + expected * sizeAt(j) });
    });
    // Where the tails are light, what is below the standard error is ordinary sampling error.
    const least = againstTruth ? standardError : 0;
    const events = [...shells.values()].filter(({ probability, effect }) => probability < 0.25 && effect > least);
    const wait = replicatesToSee(events, standardError);
    const variance = [...shells.values()]
      .filter(({ probability }) => probability * Math.max(wait, 1e3) > 1)
      .reduce((sum, { probability, effect }) => sum + (effect * effect) / probability, ordinary);
    return { order, againstTruth, events, wait, cost: Math.max(wait, variance / (standardError * standardError)) };
  };
  const controlled = (order: Order) =>
    costed(order, false, order === 0 ? 0.5 * truth.theta.length : 0, (j) => leftOver(scores[j], n, order));
  const first = controlled(highest);
  if (first.wait < 1e4) return first;

  const candidates = [first, ...([1, 0] as const).filter((order) => order < highest).map(controlled)];
  if (requested !== "counts" && n <= LIMITS.drawnObservations && absorbs(truth, table, scores, n)) {
    const difference = (j: number): number => Math.abs(table.logTruth[j] - table.logDensity[j] - truth.divergence);
    const own = costed(0, true, 0.5 * truth.theta.length, (j) => n * log(1 + difference(j) / n));
    // It needs the truth's own draws, where the others may do with counts.
    const costFactor = sampling === "counts" ? n / rulesOf(truth).coarse.weights.length : 1;
    candidates.push({ ...own, cost: costFactor * own.cost });
  }
  return candidates.reduce((best, each) => (each.cost < best.cost ? each : best));
}
