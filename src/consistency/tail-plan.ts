// Simulates the posterior probability beyond center ± ε, on the samples of the main job.

import { cached } from "../cached.js";
import { beyond, type Side } from "../inference/posterior/marginal.js";
import { type Region, rangeOfCut, tailRegion } from "../inference/posterior/pieces.js";
import type { Quantity } from "../inference/posterior/quantity.js";
import type { ProgramRecord } from "../kernel/jobs.js";
import { sub } from "../model/graph/algebra.js";
import { input, type Node, node } from "../model/graph/node.js";
import { substitution } from "../model/graph/substitute.js";
import { total } from "../model/graph/total.js";
import { compile } from "../model/program/compile.js";
import type { Structure } from "../model/structure.js";
import { type Experiment, experimentOf, type Measurement } from "../simulation/experiment.js";
import type { Settings } from "../simulation/options.js";
import { type Plan, planOf, readerOf } from "../simulation/plan.js";
import { mayHoldMass } from "../simulation/rare.js";
import { compileRatio, startsAt } from "../simulation/ratio.js";
import { rulesOf, type Sampling, samplerOf } from "../simulation/sampling.js";
import { modesOf, populationOf } from "../truth/population.js";
import { lagsOf, sourceOf } from "../truth/source.js";
import { type Covering, coveringsOf, meanOf, meanOver, plainTable } from "../truth/table.js";
import type { Truth } from "../truth/truth.js";
import { cutOf } from "./cut.js";
import { checkSolved } from "./quantity.js";
import { exponentOf } from "./tail-rate.js";

/** The two tails of one quantity under a truth, with what does not depend on n. */
export interface TailEvent {
  readonly truth: Truth;
  readonly quantity: Quantity;
  /** The lesser exponent. */
  readonly rate: number;
  /** The tails that are not empty, each with the θ that attains its exponent if that is finite. */
  readonly sides: readonly { readonly side: Side; readonly cut: number; readonly theta?: readonly number[] }[];
  /** Sums log p_θ/p_θ₀ over a sample, for the θ that attains each finite exponent. */
  readonly observables: ProgramRecord;
  /** Rules for the truth that hold at those θ. Without them there are no counts and no controls. */
  readonly coverings?: readonly Covering[];
}

export interface TailPlan extends Pick<Plan, "sampling" | "rareEvents"> {
  readonly experiment: Experiment;
  /** The log of the posterior probability of both tails, and the error of that. */
  logTail(row: Float64Array): number;
  errorOf(row: Float64Array): number;
  controls(row: Float64Array): number[];
  /** A bound on what the rule and rounding add to the mean of `logTail`. */
  readonly bias: number;
}

const tailProblems = cached((structure: Structure) =>
  cached((quantity: Quantity, side: Side, sign: number) => {
    const pieces: Region = quantity.isDerived
      ? tailRegion(quantity, side, sign, true)
      : [(cut) => [beyond(quantity, cut, side)]];
    const range = quantity.isDerived ? rangeOfCut(sign) : undefined;
    if (quantity.isDerived) checkSolved(quantity, pieces, range);
    return pieces.flatMap((wallsAt) =>
      compileRatio(structure, { taylor: false, constrain: (inputs) => [...wallsAt(inputs.add(range))] }),
    );
  }),
);

export function tailEventOf(truth: Truth, quantity: Quantity, center: number, epsilon: number): TailEvent {
  const { values } = truth;
  // Expressions live as long as their leaves, so those with this call's numbers get leaves of their own.
  const source = truth.source.rows ? truth.source : sourceOf(truth.source.structure, truth.minima && truth.source.law);
  const exponents = ([1, -1] as const)
    .map((side) => ({
      side,
      cut: cutOf(quantity, center, epsilon, side),
      ...exponentOf(truth, quantity, center, epsilon, side),
    }))
    // A tail that the truth rules out still has mass until an observation does.
    .filter(
      ({ side, cut, divergence }) => divergence < Infinity || side * (quantity.range[side > 0 ? 1 : 0] - cut) > 0,
    );
  const at = (theta: readonly number[]): Node =>
    substitution(new Map(source.at.map((leaf, k) => [leaf, node(theta[k])])))(source.logDensity);
  const ratios = exponents.flatMap(({ theta }) => (theta ? [sub(at(theta), at(truth.theta))] : []));
  const coverings = source.jumps ? undefined : coveringsOf(source, values, ratios);
  const sums = coverings ? ratios.map((ratio) => total(source.onRows(ratio), input(0))) : [];
  const rate = Math.min(...exponents.map(({ divergence }) => divergence));
  return { truth, quantity, rate, sides: exponents, observables: compile(sums), coverings };
}

function momentsOf(table: Covering): { mean: number; sd: number }[] {
  return table.functions.map((entries) => {
    const mean = meanOf(table, entries);
    return { mean, sd: Math.sqrt(meanOver(table, (j) => (entries[j] - mean) * (entries[j] - mean))) };
  });
}

/** The smaller rule whose error is lost in the scatter of a sample of size n, and that error in the divergences. */
function coveringFor([coarse, fine]: readonly Covering[], n: number): { table: Covering; difference: number } {
  const [rough, exact] = [momentsOf(coarse), momentsOf(fine)];
  const differences = exact.map(({ mean }, k) => Math.abs(rough[k].mean - mean));
  const isEnough = differences.every((difference, k) => difference * Math.sqrt(n) < 0.01 * exact[k].sd);
  return isEnough
    ? { table: coarse, difference: Math.max(0, ...differences) }
    : { table: fine, difference: 1e-11 + (fine.accuracy?.means ?? 0) };
}

/** `accuracy` is the error that one sample's log tail may have. */
export async function planTails(
  tails: TailEvent,
  options: { n: number; accuracy: number; sampling: Sampling | "auto" },
  settings: Settings,
): Promise<TailPlan> {
  const { truth, quantity, sides, coverings } = tails;
  const { n } = options;
  const isContinuous = !rulesOf(truth).isExact;
  const sampling = coverings || !isContinuous || options.sampling === "counts" ? options.sampling : "observations";
  const tolerance = 0.5 * options.accuracy;
  const whole = await planOf(truth, { n, sampling, order: 0, tolerance }, settings);
  const covering = coverings && coveringFor(coverings, n);
  const table = covering?.table ?? plainTable(truth.source, truth.values);
  const onRule = whole.sampling === "counts" && isContinuous;

  const parts = sides.flatMap(({ side, cut, theta }) =>
    tailProblems(truth.source.structure)(quantity, side, Math.sign(cut)).map((problem) => {
      const values = [...truth.theta, cut];
      const population = populationOf(problem, table, n, values);
      // A search may miss a narrow piece. Its mass lies just behind that θ.
      const behind = quantity.isDerived && theta?.map((value, k) => value + 1e-3 * (value - truth.theta[k]));
      return { ...population, values, modes: modesOf(population, behind ? startsAt(population, behind) : []) };
    }),
  );
  const matters = quantity.isDerived ? mayHoldMass(truth, parts, n) : parts.map(() => true);
  const inTails = parts
    .filter((_, k) => matters[k])
    .map(({ problem, values, modes }): Measurement => {
      const starts = modes.map(({ point }) => point);
      return { problem, values, tolerance, tracking: whole.measurements[0].tracking && { starts, only: onRule } };
    });
  const sampler = onRule ? table : samplerOf(truth, whole.sampling, n);
  const experiment = experimentOf(n, sampler, { program: tails.observables, inputs: [n] }, [
    ...whole.measurements,
    ...inTails,
  ]);
  const split = whole.measurements.length;
  const [all, outside] = [experiment.offsets.slice(0, split), experiment.offsets.slice(split)].map(readerOf);
  const moments = covering ? momentsOf(covering.table) : [];
  return {
    experiment,
    sampling: whole.sampling,
    rareEvents: whole.rareEvents,
    logTail: (row) => Math.min(0, all.logRatio(row) - outside.logRatio(row)),
    errorOf: (row) => all.errorOf(row) + outside.errorOf(row),
    controls: (row) =>
      moments.flatMap(({ mean, sd }, k) => {
        const z = (row[k] - n * mean) / (sd * Math.sqrt(n));
        // Along a series the variance of the sum is not known.
        return sd > 1e-12 ? [z, z * z - 1].slice(0, lagsOf(truth.source).length > 0 ? 1 : 2) : [];
      }),
    bias: whole.bias + n * ((covering?.difference ?? 0) + 1e-14),
  };
}
