import { EstimateField, LevelField, SurveyField } from "../../assembly/simulate/row.js";
import { TrialField } from "../../assembly/trial/edge.js";
import { subsampleSizeOf } from "../inference/subsample.js";
import type {
  GridRecord,
  InvestorRecord,
  MeasurementRecord,
  MultilevelRecord,
  ProgramRecord,
  ProgramWithInputs,
  RowsRecord,
  SamplerRecord,
  Tracking,
  TrialRecord,
} from "../kernel/jobs.js";
import { joined } from "../kernel/memory.js";
import { simulationJob } from "../kernel/programs.js";
import { compile } from "../model/program/compile.js";
import type { Problem } from "../model/target/problem.js";

/** A program that emits observations. A `prior` program emits its first inputs anew for each sample. */
interface Draws extends ProgramWithInputs {
  readonly prior?: ProgramRecord;
  readonly rows?: RowsRecord;
}

/** Symbols with their probabilities, and columns to observe them by. The drawn counts become one more column. */
interface SymbolTable {
  readonly probabilities: readonly number[];
  readonly columns: readonly Float64Array[];
}

/** How a sample is drawn: observation by observation, as counts on the nodes of a rule, or as counts of symbols. */
export type Sampler =
  Draws | { readonly columns: readonly Float64Array[]; readonly weights: Float64Array } | SymbolTable;

/** An integral over θ to take of each sample. */
export interface Measurement {
  readonly problem: Problem;
  /** The problem's inputs after n. */
  readonly values: readonly number[];
  readonly tolerance: number;
  readonly tracking?: Tracking;
  /** Takes the integrand's greatest value in the place of its integral. No coordinate may be discrete. */
  readonly highest?: boolean;
  /** Takes Laplace's approximation at the highest mode, plus this, for the log of the integral. The caller answers for its error. */
  readonly laplaceCorrection?: number;
  /** Sums over this grid, with random shifts. That is right only for the mean over replicates, and finds no mode. */
  readonly grid?: GridRecord;
  /** Mostly takes rough estimates. That too is right only for the mean, and finds no mode. */
  readonly multilevel?: MultilevelRecord;
  /** Samples in three coordinates, where nested lines would each have to find the edges and kinks. */
  readonly avoidsNesting?: boolean;
  /** Whether the mode is followed by the fields of `SurveyField`. */
  readonly isSurveyed?: boolean;
  /** Whether the coordinates of the mode are read from the row. With `highest` they are taken to be. */
  readonly usesMode?: boolean;
}

/**
 * What to do in each replicate, as plain data for any thread. A replicate gives a row: the observables, then for
 * each measurement the log of its integral, the error of that, and the coordinates of the highest mode; and
 * last, for an investor, its loss and the error of that.
 */
export interface Experiment {
  /** The number of observations. */
  readonly n: number;
  /** The tape that the kernel runs. */
  readonly job: Float64Array;
  /** The length of a row. */
  readonly width: number;
  /** Where each measurement starts in a row. */
  readonly offsets: readonly number[];
  /** Where the fields of `SurveyField` start, for each measurement that has them. */
  readonly surveys: readonly number[];
  /** By these a checkpoint compares the rows of two releases. There is a tolerance for each measurement. */
  readonly tolerances: readonly number[];
  /** Whether a result depends on the coordinates of the modes. */
  readonly usesModes: boolean;
  /** Whether a row ends in an investor's loss. */
  readonly hasInvestor: boolean;
  /** How many observations a replicate draws one by one. */
  readonly draws: number;
}

/** The probability of each cell in an order, given none of the earlier ones. */
export function conditionals(weights: ArrayLike<number>, order: readonly number[]): number[] {
  let rest = 0;
  const reversed = order.toReversed().map((j) => {
    rest += weights[j];
    return weights[j] / rest;
  });
  return reversed.reverse();
}

export function samplerRecord(n: number, sampler: Sampler): SamplerRecord {
  if ("program" in sampler) return { n, observations: sampler, prior: sampler.prior, rows: sampler.rows };
  if ("probabilities" in sampler) {
    // The lightest first, so that no rare symbol is lost in the rounding of a probability near 1.
    const { probabilities } = sampler;
    const order = [...probabilities.keys()].sort((a, b) => probabilities[a] - probabilities[b] || a - b);
    const counts = new Float64Array(order.length);
    const columns = joined([...sampler.columns.map((column) => order.map((j) => column[j])), counts]);
    return { n, symbolCounts: { columns, conditional: conditionals(probabilities, order) } };
  }
  // The heaviest first: the draw ends once nothing is left, and no conditional probability is near 1.
  const { weights } = sampler;
  const order = [...weights.keys()].sort((a, b) => weights[b] - weights[a] || a - b);
  const columns = joined(sampler.columns.map((column) => order.map((j) => column[j])));
  return { n, nodeCounts: { columns, conditional: conditionals(weights, order) } };
}

function measurementRecord(n: number, draws: number, measurement: Measurement): MeasurementRecord {
  const {
    problem,
    values,
    tolerance,
    tracking,
    grid,
    multilevel,
    isSurveyed = false,
    highest = false,
    laplaceCorrection,
  } = measurement;
  const { inputCount, firstStatistic, statistics, target } = problem;
  const inputs = Array.from({ length: inputCount }, (_, i) => (i === 0 ? n : (values[i - 1] ?? 0)));
  return {
    inputs,
    tolerance,
    highest,
    laplace: laplaceCorrection !== undefined,
    laplaceCorrection: laplaceCorrection ?? 0,
    problem: { firstStatistic, statistics, target },
    tracking,
    grid,
    multilevel,
    isSurveyed,
    avoidsNesting: measurement.avoidsNesting ?? false,
    subsampleRows: tracking || problem.joint.levels ? 0 : subsampleSizeOf(problem, draws),
  };
}

/** `observables` is a program of sums over a sample. For an `investor`, samples must be drawn as observations. */
export function experimentOf(
  n: number,
  sampler: Sampler,
  observables: ProgramWithInputs,
  measurements: readonly Measurement[],
  investor?: InvestorRecord,
): Experiment {
  const draws = "program" in sampler ? n : 0;
  const job = simulationJob({
    sampler: samplerRecord(n, sampler),
    observables,
    measurements: measurements.map((measurement) => measurementRecord(n, draws, measurement)),
    investor,
  });
  let width = observables.program.outputs.length;
  const surveys: number[] = [];
  const offsets = measurements.map(({ problem, multilevel, isSurveyed }) => {
    const offset = width;
    width += EstimateField.Mode + problem.joint.transforms.length;
    surveys.push(width);
    if (isSurveyed) width += SurveyField.Levels + LevelField.Count * (multilevel?.levels.length ?? 0);
    return offset;
  });
  const tolerances = measurements.map(({ tolerance }) => tolerance);
  const usesModes = measurements.some(({ highest, usesMode }) => highest || usesMode);
  if (investor) width += EstimateField.Mode;
  return { n, job, draws, width, offsets, surveys, tolerances, usesModes, hasInvestor: Boolean(investor) };
}

/** Replicates that are each one study. A row holds the fields of `TrialField`, and then any path. */
export function trialExperiment(sampler: SamplerRecord, trial: TrialRecord): Experiment {
  const { n } = sampler;
  const job = simulationJob({ sampler, observables: { program: compile([]), inputs: [] }, measurements: [], trial });
  const width = TrialField.Count + (trial.keepsPath ? trial.looks : 0);
  const draws = sampler.observations ? n : 0;
  return { n, job, draws, width, offsets: [], surveys: [], tolerances: [], usesModes: false, hasInvestor: false };
}
