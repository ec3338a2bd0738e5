import { SourceKind } from "../../assembly/simulate/kind.js";
import { type Tracking, trackingTape } from "../kernel/integral.js";
import { joined, type Tape } from "../kernel/memory.js";
import { counted } from "../model/program/compile.js";
import type { Problem } from "../model/target/problem.js";

/** A program with its inputs. */
export interface Bound {
  readonly program: Tape;
  readonly inputs: readonly number[];
}

/** A program that emits observations. A `prior` program emits its first inputs anew for each sample. */
interface Draws extends Bound {
  readonly prior?: Tape;
}

/** Symbols with their probabilities, and columns to observe them by. The drawn counts become one more column. */
interface SymbolTable {
  readonly probabilities: readonly number[];
  readonly columns: readonly Float64Array[];
}

/** How a sample is drawn: observation by observation, as counts on the nodes of a rule, or as counts of symbols. */
export type Sampler = Draws | { readonly x: Float64Array; readonly weights: Float64Array } | SymbolTable;

/** An integral over θ to take of each sample. */
export interface Measurement {
  readonly problem: Problem;
  /** The problem's inputs after n. */
  readonly values: readonly number[];
  readonly tolerance: number;
  readonly tracking?: Tracking;
  /** Takes the integrand's greatest value in the place of its integral. No coordinate may be discrete. */
  readonly highest?: boolean;
  /** Whether the coordinates of the mode are read from the row. With `highest` they are taken to be. */
  readonly usesMode?: boolean;
}

/** A strategy that invests through each sample, which must be drawn as observations (assembly/portfolio/investor.ts). */
export type Investor = Tape;

/**
 * What to do in each replicate, as plain data for any thread. A replicate gives a row: the observables, then for
 * each measurement the log of its integral, the error of that, and the coordinates of the highest mode; and
 * last, for an investor, its loss and the error of that.
 */
export interface Experiment {
  readonly n: number;
  readonly job: Float64Array;
  /** The length of a row. */
  readonly width: number;
  /** Where each measurement starts in a row. */
  readonly offsets: readonly number[];
  /** By these a checkpoint compares the rows of two releases. There is a tolerance for each measurement. */
  readonly tolerances: readonly number[];
  readonly usesModes: boolean;
  readonly hasInvestor: boolean;
}

/** How many observations a replicate draws one by one. */
export function drawsIn({ n, job }: Experiment): number {
  return job[1] === SourceKind.Observations || job[1] === SourceKind.Mixture ? n : 0;
}

/** The probability of each cell in an order, given none of the earlier ones. */
function conditionals(weights: ArrayLike<number>, order: readonly number[]): number[] {
  let rest = 0;
  const reversed = order.toReversed().map((j) => {
    rest += weights[j];
    return weights[j] / rest;
  });
  return reversed.reverse();
}

function symbolsTape({ probabilities, columns }: SymbolTable): Tape[] {
  // The lightest first, so that no rare symbol is lost in the rounding of a probability near 1.
  const order = [...probabilities.keys()].sort((a, b) => probabilities[a] - probabilities[b] || a - b);
  const all = [...columns.map((column) => order.map((j) => column[j])), new Float64Array(order.length)];
  const head = [SourceKind.Symbols, order.length, all.length, all.length * order.length];
  return [head, ...all, counted(conditionals(probabilities, order))];
}

function samplerTape(sampler: Sampler): Tape[] {
  if ("columns" in sampler) return symbolsTape(sampler);
  if ("program" in sampler) {
    const { inputs, program, prior } = sampler;
    if (prior) return [[SourceKind.Mixture], counted(inputs), program, counted([]), prior];
    return [[SourceKind.Observations], counted(inputs), program];
  }
  // The heaviest first: the draw ends once nothing is left, and no conditional probability is near 1.
  const { x, weights } = sampler;
  const order = [...x.keys()].sort((a, b) => weights[b] - weights[a] || a - b);
  return [[SourceKind.Counts, x.length], counted(order.map((j) => x[j])), counted(conditionals(weights, order))];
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
  investor?: Investor,
): Experiment {
  const pieces = [
    [n],
    ...samplerTape(sampler),
    counted(observables.inputs),
    observables.program,
    [measurements.length],
    ...measurements.flatMap((measurement) => measurementTape(n, measurement)),
    ...(investor ? [[1], investor] : [[0]]),
  ];
  const job = joined(pieces);

  // A program's tape has the number of its outputs in second place.
  let width = observables.program[1];
  const offsets = measurements.map(({ problem }) => {
    const offset = width;
    width += 2 + problem.joint.charts.length;
    return offset;
  });
  const tolerances = measurements.map(({ tolerance }) => tolerance);
  const usesModes = measurements.some(({ highest, usesMode }) => highest || usesMode);
  return { n, job, width: width + (investor ? 2 : 0), offsets, tolerances, usesModes, hasInvestor: Boolean(investor) };
}
