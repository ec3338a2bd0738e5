// Events that move the mean of the log-ratio, but that a short run would not show.
import { AsymbayesError } from "../errors.js";
import { exp, log, logNormalCdf } from "../kernel/math.js";
import { logRatioVariance } from "../truth/closest.js";
import type { Population, PopulationMode } from "../truth/population.js";
import type { Table } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import type { RareEvent } from "./mean.js";
import { rulesOf } from "./sampling.js";

export interface CompetingModes {
  /** For each branch of the prior, the modes that hold mass in some samples. */
  readonly starts: Float64Array[][];
  readonly events: RareEvent[];
}

/** A search keeps no more (assembly/optimize/search.ts). */
const MOST_MODES = 400;

/** A bound on E log(1 + e^G) for a normal G, from log(1 + eᵍ) ≤ min(eᵍ, 1 + g⁺). */
function expectedShare(mean: number, sd: number): number {
  if (!(sd > 1e-6)) return Math.min(1, exp(mean));
  const below = mean + 0.5 * sd * sd + logNormalCdf(-mean / sd - sd);
  return exp(below) + exp(logNormalCdf(mean / sd)) * (1 + sd + Math.max(mean, 0));
}

/**
 * Finds the modes that compete for the mass. The log mass of each, less that of the heaviest, is about normal from
 * sample to sample.
 */
export function competingModesOf(
  truth: Truth,
  branches: readonly (Population & { modes: PopulationMode[] })[],
  n: number,
): CompetingModes {
  const all = branches.flatMap(({ modes, offset }, branch) =>
    modes.map((mode) => ({ ...mode, branch, logMass: offset + mode.logMass })),
  );
  const heaviestMode = all.reduce((best, mode) => (mode.logMass > best.logMass ? mode : best), all[0]);
  const competing: CompetingModes = { starts: branches.map(() => []), events: [] };
  for (const mode of all) {
    const variance =
      mode === heaviestMode ? 0 : logRatioVariance(truth.source, rulesOf(truth).fine, mode.theta, heaviestMode.theta);
    const [difference, sd] = [mode.logMass - heaviestMode.logMass, Math.sqrt(n * variance)];
    // Rounding blurs the difference between modes that are mirror images at a huge n.
    const effect = expectedShare(difference + 1e-14 * n, sd);
    if (effect > 1e-9 || competing.starts[mode.branch].length === 0) competing.starts[mode.branch].push(mode.point);
    if (sd > 1 && effect > 1e-9)
      competing.events.push({ probability: exp(logNormalCdf((difference + 1) / sd)), effect });
  }
  if (competing.starts.some(({ length }) => length >= MOST_MODES)) {
    throw new AsymbayesError(
      "CONVERGENCE",
      `The posterior has ${MOST_MODES} or more modes that matter. Narrow the priors.`,
    );
  }
  return competing;
}

/** For each of some populations, whether it may hold a share of their mass in any sample. */
export function mayHoldMass(
  truth: Truth,
  populations: readonly (Population & { modes: PopulationMode[] })[],
  n: number,
): boolean[] {
  const all = populations.map(({ modes, offset }) =>
    modes.map((mode) => ({ ...mode, logMass: offset + mode.logMass })),
  );
  const [heaviest] = all.flat().sort((a, b) => b.logMass - a.logMass);
  const isNegligible = ({ theta, logMass }: PopulationMode): boolean => {
    const sd = Math.sqrt(n * logRatioVariance(truth.source, rulesOf(truth).fine, theta, heaviest.theta));
    // The mass of a mode in a corner is only a guess.
    return expectedShare(logMass - heaviest.logMass + 20 + 1e-9 * n, sd) < 1e-12;
  };
  return all.map((modes) => modes.length === 0 || !modes.every(isNegligible));
}

/** Outcomes so rare that most samples have none. One of them changes the log-ratio by about its log-probability. */
export function rareOutcomes({ source }: Truth, { weights }: Table, kurtosis: number, n: number): RareEvent[] {
  const heaviest = weights.indexOf(weights.reduce((a, b) => Math.max(a, b)));
  const others = source.isDiscrete ? weights.reduce((sum, weight, j) => sum + (j === heaviest ? 0 : weight), 0) : 1;
  return [others, kurtosis > 50 * n ? 1 / kurtosis : 0].flatMap((share) => rareShare(share, n));
}

/** The event that outcomes with this probability turn up in a sample, if it is rare. */
export function rareShare(share: number, n: number): RareEvent[] {
  const probability = n * share;
  return probability > 0 && probability < 0.25
    ? [{ probability, effect: probability * (5 + log(n) - log(share)) }]
    : [];
}
