import { AsymbayesError } from "../errors.js";
import { log } from "../kernel/math.js";
import type { Model } from "../model/model.js";
import { type Checked, openProbability, optional, readOptions } from "../options.js";
import { type Mean, meanOf } from "../simulation/mean.js";
import type { SimulationOptions } from "../simulation/options.js";
import type { Sampling } from "../simulation/sampling.js";
import { readTailEvent, TAIL_CHECKS, tailBelow } from "./concentration.js";
import { planTails, type TailEvent } from "./tail-plan.js";
import type { TailRateOptions } from "./tail-rate.js";

export interface TailSizeOptions extends TailRateOptions, SimulationOptions {
  /** The posterior probability beyond center ± ε that is small enough. */
  readonly delta: number;
  /** The share of samples that must get below `delta`. Default 0.9. `tolerance` is its standard error, by default 0.005. */
  readonly assurance?: number;
  /** As for `redundancy`. Default "auto". */
  readonly sampling?: Sampling | "auto";
}

export interface SizeForTail {
  /** The n at which the simulated share reaches the assurance, where it did not a little earlier. */
  readonly n: number;
  /** Sizes at which the share was two standard errors below the assurance and above it. 0 or `Infinity` if none was. */
  readonly range: readonly [number, number];
  /** The share of samples of size `n` whose tail is below δ. */
  readonly assurance: number;
  /** The standard error of `assurance`. */
  readonly standardError: number;
  /** log(1/δ)/rate, which is what the exponent alone would suggest. */
  readonly asymptotic: number;
  /** The exponent of the tails, from `tailRate`. */
  readonly rate: number;
}

const CHECKS = { ...TAIL_CHECKS, delta: openProbability, assurance: optional(openProbability, 0.9) };
/** Sizes closer than this share of themselves are not told apart. */
const RESOLUTION = 0.002;

/** The share of samples below δ. A run ends early once it is clear on which side of the assurance that lies. */
async function shareAt(tails: TailEvent, n: number, settings: Checked<typeof CHECKS>): Promise<Mean> {
  const { delta, assurance, sampling } = settings;
  const { tolerance = Math.min(0.005, 0.2 * (1 - assurance), 0.2 * assurance) } = settings;
  const plan = await planTails(tails, { n, sampling, accuracy: 0.02 }, settings);
  const quantity = {
    ...tailBelow(plan, log(delta)),
    subject: "the assurance",
    tolerance: (share: number) => Math.max(tolerance, Math.abs(share - assurance) / 5),
    fewest: 5 / Math.min(assurance, 1 - assurance),
  };
  return meanOf(plan.experiment, quantity, settings);
}

/** The n at which the posterior puts less than δ beyond center ± ε, in a given share of samples. */
export async function sizeForTail(model: Model, options: TailSizeOptions): Promise<SizeForTail> {
  const settings = readOptions(options, CHECKS);
  const { assurance } = settings;
  const tails = readTailEvent(model, settings);
  const { rate } = tails;
  const asymptotic = -log(settings.delta) / rate;
  if (tails.sides.length === 0) return { n: 1, range: [0, 1], assurance: 1, standardError: 0, asymptotic, rate };
  if (!(asymptotic < 2 ** 45)) {
    const cause = "a θ in it comes as close to the truth as any";
    throw new AsymbayesError("CONDITION", `The tail does not vanish as n grows: ${cause}. Widen epsilon.`);
  }

  const shares = new Map<number, Mean>();
  const suffices = async (n: number): Promise<boolean> => {
    if (!shares.has(n)) shares.set(n, await shareAt(tails, n, settings));
    return (shares.get(n) as Mean).value >= assurance;
  };
  let [below, above] = [0, Math.max(1, Math.ceil(asymptotic))];
  while (!(await suffices(above))) {
    if (above > 2 ** 50) throw new AsymbayesError("LIMIT", "The assurance is not reached at any n up to 2^50.");
    [below, above] = [above, 2 * above];
  }
  while (above - below > Math.max(1, RESOLUTION * above)) {
    const middle = Math.floor((below + above) / 2);
    if (await suffices(middle)) above = middle;
    else below = middle;
  }
  const clearly = (side: number): number[] =>
    [...shares].flatMap(([n, { value, standardError }]) => (side * (value - assurance) > 2 * standardError ? [n] : []));
  const { value, standardError } = shares.get(above) as Mean;
  const range = [Math.max(0, ...clearly(-1)), Math.min(...clearly(1))] as const;
  return { n: above, range, assurance: value, standardError, asymptotic, rate };
}
