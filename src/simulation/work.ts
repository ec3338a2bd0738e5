// The work of a replicate, in operations on a value. It is counted by the kernel, and so is the same on every machine.
import { Op, Size } from "../../assembly/evaluate/op.js";
import { SurveyField } from "../../assembly/simulate/row.js";
import type { Population } from "../truth/population.js";
import type { Experiment, Measurement } from "./experiment.js";
import type { Settings } from "./options.js";
import { PILOT, rowsOf } from "./replicates.js";
import { valueAt } from "./row.js";

/** A way to simulate a mean of log-integrals, with what it takes to find a quicker one. */
export interface Course {
  readonly experiment: Experiment;
  readonly measurements: readonly Measurement[];
  /** The same samples, with other integrals taken of them. */
  measuring(measurements: readonly Measurement[]): Experiment;
  /** A guess at the variance that the controls leave. */
  readonly variance: number;
  /** Whether a run of the least length is known to be quick. */
  readonly isQuick: boolean;
  /** Whether every posterior is one smooth peak of nearly normal shape. */
  readonly isNearlyNormal?: boolean;
  /** Where the samples' posteriors lie, unless each has a θ of its own. */
  readonly theta: readonly number[];
  /** A population whose posterior covers those of the samples. */
  cover?(): Population;
}

/** What a few replicates have shown. */
export interface Probe {
  /** The work of a replicate's integrals, and that of the first integrand at one θ. */
  readonly work: number;
  readonly workOfValue: number;
  /** How many rows or nodes a sample has. */
  readonly rows: number;
  /** The least log of the first integral. */
  readonly least: number;
}

/** Where neither a tolerance nor a number of replicates is set, a run stops after so much: some twenty seconds of a core. */
export const MOST_WORK = 2e10;
/** The shortest run, with the pilot of its controls. */
export const FEWEST_WITH_PILOT = 384;
/** Surveys take their replicates from here on, apart from those of other pilot runs. */
export const SURVEY = PILOT + PILOT / 4;
const PROBES = 4;
const [SPECIAL, WORK_OF_SPECIAL] = [[Op.LogNormalCdf, Op.LogGamma, Op.FactorialRest], 20];
/** The work of handing in a row and reading it, and that of drawing an observation and summing its score. */
const [WORK_OF_ROW, WORK_OF_DRAW] = [9000, 40];

/** The work of a replicate beside its integrals. */
export const overheadOf = ({ draws }: Experiment): number => WORK_OF_ROW + WORK_OF_DRAW * draws;

/** The kernel counts each operation as 1. This is how much longer those on a row take, where some are special functions. */
export function slownessOf({ measurements: [{ problem }] }: Course): number {
  const { code, ends } = problem.target.value;
  const ops = Array.from(code)
    .slice(ends[2], ends[3])
    .filter((_, at) => at % Size.Instruction === 0);
  return ends.length > 2 && ops.length > 0
    ? 1 + (WORK_OF_SPECIAL * ops.filter((op) => SPECIAL.includes(op)).length) / ops.length
    : 1;
}

/** The fields of `SurveyField` for one of a row's measurements. */
export const surveyOf = ({ surveys, offsets }: Experiment, measurement: number, row: Float64Array): Float64Array =>
  row.subarray(surveys[measurement], offsets[measurement + 1]);

export async function probeOf({ measuring, measurements }: Course, settings: Settings): Promise<Probe> {
  const experiment = measuring(measurements.map((each) => ({ ...each, isSurveyed: true })));
  const rows = await rowsOf(experiment, SURVEY - PROBES, PROBES, settings);
  const mean = (k: number, field: SurveyField): number =>
    rows.reduce((sum, row) => sum + surveyOf(experiment, k, row)[field], 0) / PROBES;
  return {
    work: measurements.reduce((sum, _, k) => sum + mean(k, SurveyField.Work), 0),
    workOfValue: mean(0, SurveyField.WorkOfValue),
    rows: mean(0, SurveyField.Rows),
    least: Math.min(...rows.map((row) => valueAt(row, experiment.offsets[0]))),
  };
}
