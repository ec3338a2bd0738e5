import { type Tracking, trackingTape } from "../kernel/integral.js";
import type { Tape } from "../kernel/memory.js";
import { counted } from "../model/program/compile.js";
import type { Problem } from "../model/target/problem.js";

/** A program with its inputs. */
export interface Bound {
  readonly program: Tape;
  readonly inputs: readonly number[];
}

/** How a sample is drawn: by a program that emits observations, or as counts on the nodes of a rule. */
export type Sampler = Bound | { readonly x: Float64Array; readonly weights: Float64Array };

/** An integral over θ to take of each sample. */
export interface Measurement {
  readonly problem: Problem;
  /** The problem's inputs after n. */
  readonly values: readonly number[];
  readonly tolerance: number;
  readonly tracking?: Tracking;
  /** Takes the integrand's greatest value in the place of its integral. No coordinate may be discrete. */
  readonly highest?: boolean;
}

/**
 * What to do in each replicate, as plain data for any thread. A replicate gives a row: the observables, then for
 * each measurement the log of its integral, the error of that, and the coordinates of the highest mode.
 */
export interface Experiment {
  readonly n: number;
  readonly job: Float64Array;
  /** The length of a row. */
  readonly width: number;
  /** Where each measurement starts in a row. */
  readonly offsets: readonly number[];
}

function samplerTape(sampler: Sampler): Tape[] {
  if ("program" in sampler) return [[0], counted(sampler.inputs), sampler.program];
  // The heaviest first: the draw ends once nothing is left, and no conditional probability is near 1.
  const { x, weights } = sampler;
  const order = [...x.keys()].sort((a, b) => weights[b] - weights[a] || a - b);
  let rest = 0;
  const conditional = order.toReversed().map((j) => {
    rest += weights[j];
    return weights[j] / rest;
  });
  return [[x.length], counted(order.map((j) => x[j])), counted(conditional.reverse())];
}

function measurementTape(n: number, { problem, values, tolerance, tracking, highest = false }: Measurement): Tape[] {
  const inputs = Array.from({ length: problem.inputCount }, (_, i) => (i === 0 ? n : (values[i - 1] ?? 0)));
  const starts = trackingTape(tracking ?? { starts: [], only: false });
  return [
    counted(inputs),
    [tolerance, Number(highest), problem.firstStatistic],
    problem.statistics,
    problem.target,
    starts,
  ];
}

/** Lays an experiment out as assembly/simulate/replicates.ts reads it. `observables` is a program of sums over a sample. */
export function experimentOf(
  n: number,
  sampler: Sampler,
  observables: Bound,
  measurements: readonly Measurement[],
): Experiment {
  const pieces = [
    [n],
    ...samplerTape(sampler),
    counted(observables.inputs),
    observables.program,
    [measurements.length],
    ...measurements.flatMap((measurement) => measurementTape(n, measurement)),
  ];
  const job = new Float64Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    job.set(piece, at);
    at += piece.length;
  }

  // A program's tape has the number of its outputs in second place.
  let width = observables.program[1];
  const offsets = measurements.map(({ problem }) => {
    const offset = width;
    width += 2 + problem.joint.charts.length;
    return offset;
  });
  return { n, job, width, offsets };
}
