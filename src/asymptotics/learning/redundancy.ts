// D_n of a singular model at a high n, where each sample's posterior is a thin, bent set that is slow to integrate over.
// Samples share particles instead (./shared-particles.ts). Runs are independent, so their scatter gives the standard error.
import { AsymbayesError } from "../../errors.js";
import { integrate, Status } from "../../kernel/integral.js";
import { hasAtoms } from "../../model/distributions/law.js";
import { unknownsOf } from "../../model/structure.js";
import { DEFAULT_MOST } from "../../simulation/mean.js";
import { DEFAULT_TOLERANCE, isLimited, type Settings } from "../../simulation/options.js";
import { pacer } from "../../simulation/pace.js";
import { ratioProblems } from "../../simulation/ratio.js";
import { rulesOf } from "../../simulation/sampling.js";
import { EMPTY, merge, tallyOf, varianceOf } from "../../simulation/tally.js";
import { MOST_WORK } from "../../simulation/work.js";
import { populationOf } from "../../truth/population.js";
import { lagsOf } from "../../truth/source.js";
import { informationOf, type Truth, whiteningAt } from "../../truth/truth.js";
import { BATCH } from "./distance.js";
import { type Rules, SharedParticles } from "./shared-particles.js";

export interface SharedEstimate {
  readonly excess: number;
  readonly standardError: number;
  readonly error: number;
  readonly replicates: number;
}

/** The sizes at which counts on a rule stand in for a sample, and rounding leaves enough of nK. */
const [LEAST_N, MOST_N] = [50, 1e12];
const MOST_NODES = 6000;
/** The operations up to which it is quicker to take an integral of each sample. On a plane, control variates save most samples. */
const [CHEAP, CHEAP_ON_A_PLANE] = [3e6, 6e7];
/** β, the share of n at which the particles are drawn. */
const TEMPERING = 0.3;
const [FEWEST_BATCHES, MOST_BATCHES] = [4, 24];
/** A first run must show less bias than this, from the rule and from the want of particles. */
const MOST_BIAS = 0.02;
const FEWEST_RUNS = 16;
/** For each parameter, the operations that bring a particle from the prior to its place. */
const WORK_OF_MOVES = 2e4;

function isSingularAndSlow(truth: Truth, n: number): boolean {
  const { source, theta, minima } = truth;
  const isSmooth = !minima && !source.kinked && !source.jumps && lagsOf(source).length === 0;
  const hasDensity = unknownsOf(source.structure).every(({ prior }) => !prior.components && !hasAtoms(prior));
  if (!isSmooth || !hasDensity || theta.length < 2 || n < LEAST_N || n > MOST_N) return false;
  // Controls of the second order need a J that is regular.
  if (rulesOf(truth).order === 2) return false;
  const information = informationOf(truth);
  // A weight of 0 leaves no I, and its law is that of the singular points.
  if (information?.I && !("flat" in whiteningAt(truth, theta, information))) return false;
  const { coarse, whitening } = rulesOf(truth);
  if (coarse.weights.length > MOST_NODES) return false;
  const population = populationOf(ratioProblems(source.structure, false)[0], coarse, n, theta);
  const budget = whitening && theta.length === 2 ? CHEAP_ON_A_PLANE : CHEAP;
  const { status, error } = integrate({ ...population, budget }, 1.5e-3);
  return status !== Status.Done || !(error <= 1.5e-3);
}

/** Chooses the tempering, the rules and the number of particles on first runs. */
function planOf(shared: SharedParticles, truth: Truth, tolerance: number) {
  const { coarse, fine } = rulesOf(truth);
  const first = shared.draw(0, FEWEST_BATCHES, TEMPERING);
  const tempering = TEMPERING / Math.max(1, shared.excessOfDistance(first, [coarse, fine]));
  if (!Number.isFinite(first.logMass + tempering)) return undefined;
  const pilot = shared.draw(0, FEWEST_BATCHES, tempering);
  const judged = (rules?: Rules) =>
    rules && rules[0].weights.length <= MOST_NODES ? [{ rules, ofRule: shared.biasOfRule(pilot, rules) }] : [];
  const [usual] = judged([coarse, fine]);
  const others = usual.ofRule < tolerance / 2 ? [] : judged(shared.rulesFor(pilot));
  const { rules, ofRule } = others.find((other) => other.ofRule < usual.ofRule) ?? usual;
  const ofBatch = FEWEST_BATCHES * shared.weigh(0, pilot, rules, 256).bias;
  const batches = Math.max(FEWEST_BATCHES, Math.min(Math.ceil(ofBatch / (0.6 * tolerance)), MOST_BATCHES));
  const samples = rules[0].weights.length > 300 ? BATCH : 2 * BATCH + 16 * batches;
  const isSound = ofRule < Math.max(tolerance, MOST_BIAS) && ofBatch / batches < MOST_BIAS;
  return isSound ? { tempering, rules, ofRule, batches, samples } : undefined;
}

/** About the operations of one run: the moves of each particle, and its weight in each sample. */
function workOfRun(
  { theta }: Truth,
  { batches, rules, samples }: { batches: number; rules: Rules; samples: number },
): number {
  const nodes = rules[0].weights.length;
  return BATCH * batches * (WORK_OF_MOVES * theta.length + nodes * (50 + 0.5 * samples));
}

/** It is `undefined` where an integral for each sample is quick enough, and where first runs show that this would be off. */
export async function sharedRedundancy(
  truth: Truth,
  n: number,
  settings: Settings,
): Promise<SharedEstimate | undefined> {
  const { seed, tolerance = DEFAULT_TOLERANCE, maxReplicates = DEFAULT_MOST, onProgress, onWork, signal } = settings;
  if (!isSingularAndSlow(truth, n)) return undefined;
  const shared = new SharedParticles(truth, n, seed);
  onWork?.();
  const plan = planOf(shared, truth, tolerance);
  if (!plan) return undefined;

  const mostRuns = isLimited(settings) ? Math.max(FEWEST_RUNS, MOST_WORK / workOfRun(truth, plan)) : Infinity;
  const pause = pacer(signal);
  let [tally, biases] = [EMPTY, 0];
  for (let run = 1; ; run++) {
    onWork?.();
    await pause();
    const { value, bias } = shared.weigh(run, shared.draw(run, plan.batches, plan.tempering), plan.rules, plan.samples);
    if (!Number.isFinite(value))
      throw new AsymbayesError(
        "CONVERGENCE",
        'Rounding has lost the posterior. Lower n, or use the sampling "counts".',
      );
    tally = merge(tally, tallyOf([value]));
    biases += bias;
    if (run === 1) continue;
    const variance = varianceOf(tally);
    // Z is unbiased, so its log falls short by half its variance, which is most of a run's.
    const [excess, error] = [tally.mean - variance / 2, plan.ofRule + biases / run + variance / 2];
    const [standardError, replicates] = [Math.sqrt((variance * (1 + 4 / run)) / run), plan.samples * run];
    const fraction = Math.min(1, Math.max((tolerance / standardError) ** 2, run / mostRuns), run / FEWEST_RUNS);
    onProgress?.({ n, value: excess, standardError, replicates, fraction });
    if (fraction === 1) return { excess, standardError, error, replicates };
    if (replicates < maxReplicates || mostRuns < Infinity) continue;
    const found = `After ${replicates} replicates D_n has a standard error of ${standardError.toPrecision(2)}`;
    const details = { estimate: excess, error: standardError + error };
    throw new AsymbayesError("CONVERGENCE", `${found}. Raise tolerance or maxReplicates.`, details);
  }
}
