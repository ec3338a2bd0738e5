// The mean of a quantity over replicates, and the rule for when to stop. Replicates are added in blocks until the
// standard error s/√R meets the tolerance, which is the sequential rule of Chow and Robbins (1965). The sample variance
// s² of a short run is too small where rare samples carry the variance, so the run also has a least length, allows for
// heavy tails, and waits for the rare events that it is told of.
import { AsymbayesError } from "../errors.js";
import type { Experiment } from "./experiment.js";
import type { Settings } from "./options.js";
import { regress } from "./regression.js";
import { BLOCK, blocksOf, PILOT, rowsOf } from "./replicates.js";
import { EMPTY, merge, type Tally, tallyOf, varianceOf } from "./tally.js";

/** A quantity whose mean over replicates is wanted. */
export interface Estimand {
  /** What it is, for messages. */
  readonly subject: string;
  value(row: Float64Array): number;
  /** The estimated numerical error of `value`. */
  error(row: Float64Array): number;
  /** Functions of the row whose mean is exactly 0, and which are correlated with `value`. */
  controls?(row: Float64Array): number[];
  /** How extreme a row is, by a measure that grows as the residual of the controls does. Its mean is about 1. */
  extremity?(row: Float64Array): number;
  /** What is added to the mean before it is reported. */
  readonly shift?: number;
  /** The standard error to reach, given the estimate so far. */
  tolerance(estimate: number): number;
  /**
   * A smaller standard error, which is pursued for at most `patience` replicates, or `maxReplicates` where that is set.
   */
  aim?(estimate: number): number;
  readonly patience?: number;
  /** The run stops after about so many, whatever its standard error is by then. */
  readonly mostReplicates?: number;
  /** A row whose `error` is no less than this has failed. Default 0.1. */
  readonly largestError?: number;
  /** Events that move the mean, and are too rare for a short run to show. */
  readonly rareEvents?: readonly RareEvent[];
  /**
   * Where such events cannot be listed: how far a replicate of a kind that the run has not met may lie from the rest.
   * The standard error counts one of those, so it never falls below `jump` over the number of replicates.
   */
  readonly jump?: number;
  /** The fewest replicates to run toward a tolerance, where more is wanted of them than this mean. */
  readonly fewest?: number;
  /** Sees each block of the rows that make the mean, in order. */
  observe?(rows: readonly Float64Array[]): void;
}

export interface RareEvent {
  /** In one replicate. */
  readonly probability: number;
  /** A bound on what it adds to the mean. */
  readonly effect: number;
}

export interface Mean {
  readonly value: number;
  /** `value` without the quantity's shift, which may have drowned its digits. */
  readonly unshifted: number;
  readonly standardError: number;
  /** The estimated error apart from sampling error. */
  readonly error: number;
  readonly replicates: number;
}

/** With fewer, a standard error is not to be trusted. */
const FEWEST = 256;
export const DEFAULT_MOST = 1e7;
/** Enough for 1% of a probability of 0.05. */
const PATIENCE = 2e5;
/** How often a run must expect to see a rare event before its standard error accounts for it. */
const SIGHTINGS = 50;
/**
 * Controls that remove nearly all the variance leave a polynomial of degree 4 or more in the score. Its kurtosis is in
 * the hundreds, so a run of some hundred replicates usually misses the samples that carry its variance. The sample
 * variance of R replicates is therefore multiplied by 1 + UNSEEN/R. The same is done where outcomes are rare and only a
 * few controls can be fitted.
 */
const UNSEEN = 384;
/**
 * A run whose rows have a low mean extremity g has met fewer of those samples than usual. It uses FEWEST/g in the place
 * of UNSEEN, but at most this.
 */
const MOST_UNSEEN = 2560;

/** The replicates in which every event that matters at this tolerance is seen often enough. */
export const replicatesToSee = (events: readonly RareEvent[], tolerance: number): number =>
  Math.max(0, ...events.map(({ probability, effect }) => (effect > 0.25 * tolerance ? SIGHTINGS / probability : 0)));

/**
 * The share of replicates in which something holds. A run that has met no such replicate is off by over five standard
 * errors with probability at most e⁻¹⁰.
 */
export const shareWhere = (holds: (row: Float64Array) => boolean): Pick<Estimand, "value" | "error" | "jump"> => ({
  value: (row) => Number(holds(row)),
  error: () => 0,
  jump: 2,
});

function checked(estimand: Estimand, row: Float64Array): number {
  const value = estimand.value(row);
  // Past this its square, and so the variance, would overflow.
  if (Math.abs(value) < 1e140 && estimand.error(row) < (estimand.largestError ?? 0.1)) return value;
  // Dropping a replicate would bias the mean.
  const cause = "Its evidence is infinite or zero, or its draws are beyond what doubles can hold";
  throw new AsymbayesError("CONVERGENCE", `A simulated sample gave no value for ${estimand.subject}. ${cause}.`);
}

/** The controlled value of a row, its variance on the pilot run, and the allowance for its tails. */
interface Fit {
  value(row: Float64Array): number;
  readonly variance: number;
  readonly unseen: number;
}

const controlCount = ({ width }: Experiment, { controls }: Estimand): number =>
  controls?.(new Float64Array(width)).length ?? 0;

/** The controls are fitted on a pilot run, which keeps the mean unbiased. It has 16 replicates for each, or at least 8. */
export function pilotOf(
  experiment: Experiment,
  estimand: Estimand,
  settings: Settings,
  most = Infinity,
): Promise<Float64Array[]> {
  const size = controlCount(experiment, estimand);
  return rowsOf(experiment, PILOT, Math.max(BLOCK, 8 * size, Math.min(16 * size, Math.ceil(most))), settings);
}

export function fitControls(rows: readonly Float64Array[], estimand: Estimand): Fit {
  const { controls = () => [] } = estimand;
  const plain = rows.map((row) => checked(estimand, row));
  // Where outcomes are rare the pilot has few distinct samples, and a fit through all of them is far off at the next.
  const entries = rows.map(controls);
  const distinct = new Set(entries.map((row) => row.reduce((key, entry) => 0.7 * key + Math.fround(1 + entry), 0)));
  const fitted = Math.floor(distinct.size / 3);
  const coefficients = regress(plain, entries, Math.min(fitted, entries[0].length));
  const explained = (entry: readonly number[]): number => {
    let sum = 0;
    for (let k = 0; k < coefficients.length; k++) sum += coefficients[k] * entry[k];
    return sum;
  };
  const value = (row: Float64Array): number => checked(estimand, row) - explained(controls(row));
  const variance = varianceOf(tallyOf(plain.map((each, i) => each - explained(entries[i]))));
  const isHeavy = (fitted > 0 && fitted < entries[0].length) || variance < 0.05 * varianceOf(tallyOf(plain));
  return { value, variance, unseen: isHeavy ? UNSEEN : 0 };
}

async function control(experiment: Experiment, estimand: Estimand, settings: Settings): Promise<Fit> {
  return controlCount(experiment, estimand) === 0 && (settings.replicates ?? FEWEST) >= FEWEST
    ? { value: (row) => checked(estimand, row), variance: 0, unseen: 0 }
    : fitControls(await pilotOf(experiment, estimand, settings), estimand);
}

/** Simulates until the standard error meets the quantity's tolerance, or for the number of replicates that is set. */
export async function meanOf(experiment: Experiment, estimand: Estimand, settings: Settings, fit?: Fit): Promise<Mean> {
  const { subject, shift = 0, rareEvents = [], jump = 0, fewest = 0, aim, extremity, mostReplicates } = estimand;
  const { replicates, onProgress } = settings;
  const most = mostReplicates && BLOCK * Math.ceil(Math.max(FEWEST, Math.min(mostReplicates, DEFAULT_MOST)) / BLOCK);
  const maxReplicates = most ?? settings.maxReplicates ?? DEFAULT_MOST;
  const pilot = fit ?? (await control(experiment, estimand, settings));
  let tally: Tally = EMPTY;
  let [errors, extremities] = [0, 0];

  const unseen = (): number =>
    pilot.unseen && extremity
      ? Math.min(MOST_UNSEEN, Math.max(pilot.unseen, (FEWEST * tally.count) / extremities || 0))
      : pilot.unseen;
  const seen = (): number => Math.max(varianceOf(tally), pilot.variance * Math.min(1, FEWEST / tally.count));
  const needed = (tolerance = estimand.tolerance(shift + tally.mean)): number => {
    // The root R of R² = plain · (R + unseen) + least².
    const plain = seen() / (tolerance * tolerance) || 0;
    const least = jump / tolerance || 0;
    const enough = 0.5 * (plain + Math.sqrt(plain * (plain + 4 * unseen()) + 4 * least * least));
    return BLOCK * Math.ceil(Math.max(FEWEST, enough, replicatesToSee(rareEvents, tolerance)) / BLOCK);
  };
  const patience = settings.maxReplicates ?? estimand.patience ?? PATIENCE;
  const aimed = (): number => {
    const aimedError = aim?.(shift + tally.mean) ?? Infinity;
    return Math.min(aimedError > 0 ? needed(aimedError) : Infinity, patience);
  };
  const soFar = (): Mean => {
    const missed = rareEvents.filter(({ probability }) => probability * tally.count < SIGHTINGS / 5);
    return {
      value: shift + tally.mean,
      unshifted: tally.mean,
      standardError: Math.sqrt(seen() * (tally.count + unseen()) + jump * jump) / tally.count,
      error: missed.reduce((sum, { effect }) => sum + effect, errors / tally.count),
      replicates: tally.count,
    };
  };
  const isHopeless = (): boolean =>
    !most && !settings.maxReplicates && tally.count >= 4 * FEWEST && needed() > 4 * DEFAULT_MOST;

  let wanted = replicates ?? Math.min(FEWEST, maxReplicates);
  for await (const rows of blocksOf(experiment, { first: 0, wanted: () => wanted }, settings)) {
    tally = merge(tally, tallyOf(rows.map(pilot.value)));
    estimand.observe?.(rows);
    errors += rows.reduce((sum, row) => sum + estimand.error(row), 0);
    if (extremity) extremities += rows.reduce((sum, row) => sum + extremity(row), 0);
    wanted = replicates ?? (isHopeless() ? tally.count : Math.min(Math.max(needed(), aimed(), fewest), maxReplicates));
    if (!onProgress) continue;
    const { value, standardError } = soFar();
    const fraction = Math.min(1, tally.count / wanted);
    onProgress({ n: experiment.n, value, standardError, replicates: tally.count, fraction });
  }

  const mean = soFar();
  if (replicates !== undefined || most || needed() <= tally.count) return mean;
  const found = `After ${tally.count} replicates ${subject} has a standard error of ${mean.standardError.toPrecision(2)}`;
  const advice = `about ${needed().toExponential(1)} are needed. Raise tolerance or maxReplicates`;
  throw new AsymbayesError("CONVERGENCE", `${found}, and ${advice}.`, {
    estimate: mean.value,
    error: mean.standardError + mean.error,
  });
}
