import { countOf, Doubles } from "../arrays";
import { Estimate } from "../estimate";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { MeasurementRecord, SimulationRecord } from "../generated/jobs";
import { Mode } from "../optimize/mode";
import { Investor } from "../portfolio/investor";
import { Status } from "../quadrature/method";
import { RepeatedIntegral } from "../quadrature/repeated";
import { seedStream } from "../random";
import { readSubroutine } from "../subroutines";
import { Tape } from "../tape";
import { trialOf } from "../trial/trial";
import { ShiftedGrid } from "./grid";
import { Multilevel } from "./multilevel";
import { EstimateField } from "./row";
import { samplerOf } from "./sampler";

/** The work that one integral may spend. Past so many rows it grows with them. */
const BUDGET: f64 = 2e9;
const ROWS_OF_BUDGET: f64 = 5000;

function appendEstimate(row: f64[], value: f64, error: f64): void {
  const start = row.length;
  while (row.length < start + EstimateField.Mode) row.push(0);
  row[start + EstimateField.Value] = value;
  row[start + EstimateField.Error] = error;
}

/** An integral over θ that is taken of every simulated sample. */
class Measurement {
  private problem: RepeatedIntegral;
  private estimate: Estimate = new Estimate();
  private grid: ShiftedGrid | null = null;
  private multilevel: Multilevel | null = null;
  /** The same integral on the first rows, where the search for modes is cheap. */
  private subsample: RepeatedIntegral | null = null;
  /** The highest mode that the last estimate has found. */
  private mode: Mode | null = null;

  constructor(
    private record: MeasurementRecord,
    points: Points,
  ) {
    const problem = new RepeatedIntegral(record.problem, record.inputs, points, readSubroutine);
    this.problem = problem;
    const tracking = record.tracking;
    if (tracking) problem.integral.continuous.track(tracking);
    if (record.avoidsNesting) problem.integral.continuous.mostNested = 2;
    if (record.subsampleRows > 0) {
      const inputs = record.inputs.slice<Doubles>();
      const rows = new Points(record.subsampleRows, points.columns, points.stride, 0);
      inputs[0] = f64(rows.count);
      const subsample = new RepeatedIntegral(record.problem, inputs, rows, readSubroutine);
      problem.integral.target.subsample = subsample.integral.target;
      this.subsample = subsample;
    }
    const grid = record.grid;
    if (grid) this.grid = new ShiftedGrid(grid, problem.integral.target, record.tolerance);
    const multilevel = record.multilevel;
    if (multilevel) this.multilevel = new Multilevel(multilevel, problem.integral.target);
  }

  /** Whether it goes on with the replicate's random stream, and so is no function of the sample alone. */
  get isRandom(): bool {
    return this.grid !== null || this.multilevel !== null;
  }

  /** Appends the log of the integral, its error (infinite where it failed), and the highest mode. */
  take(row: f64[], theta: Doubles | null): void {
    const target = this.problem.integral.target;
    const fixed = this.problem.load();
    const estimate = this.estimate;
    const grid = this.grid;
    const multilevel = this.multilevel;
    const budget = BUDGET * max(1, f64(target.points.count) / ROWS_OF_BUDGET);
    target.budget = budget;
    this.mode = null;
    if (!multilevel || multilevel.estimate(fixed, theta, estimate)) {
      if (grid) grid.integrate(estimate);
      if (grid && isFinite(estimate.logValue)) estimate.logValue += fixed;
      else this.integrate(fixed);
      if (multilevel) multilevel.finish(estimate);
    }

    const mode = this.mode;
    appendEstimate(row, estimate.logValue, estimate.error);
    for (let k = 0; k < target.dimension; k++) row.push(mode ? mode.point[k] : 0);
    if (!this.record.isSurveyed) return;
    row.push(budget - target.budget + this.problem.statistics.cost(1));
    row.push(target.costOfValue);
    row.push(target.points.count);
    for (let i = 0; multilevel && i < countOf(multilevel.fields); i++) row.push(multilevel.fields[i]);
  }

  private integrate(fixed: f64): void {
    const integral = this.problem.integral;
    const record = this.record;
    const estimate = this.estimate;
    // The search's starts are the same for every sample.
    seedStream(0, 0);
    if (this.subsample !== null) (this.subsample as RepeatedIntegral).load();
    if (record.highest) {
      const mode = integral.continuous.highest(1e-3 * record.tolerance);
      this.mode = mode;
      estimate.set(
        mode ? fixed + mode.logDensity : -Infinity,
        integral.target.budget < 0 ? Infinity : record.tolerance,
      );
      return;
    }
    const peak = record.laplace ? integral.continuous.highest(1e-6 * record.tolerance) : null;
    if (peak && peak.regular) {
      this.mode = peak;
      estimate.set(fixed + peak.logMass + record.laplaceCorrection, 0);
      return;
    }
    integral.integrate(record.tolerance, estimate);
    this.mode = integral.globalMode;
    const isDone = integral.status === Status.Done;
    estimate.set(fixed + estimate.logValue, isDone ? estimate.error + integral.continuous.noise : Infinity);
  }
}

/**
 * Runs `count` replicates from number `first` on, and gives a row for each: the observables of its sample,
 * then its measurements and what an investor made of it. A replicate depends on nothing but the job, the seed and its number.
 */
export function simulate(job: usize, seed: f64, first: f64, count: i32): f64[] {
  const record = SimulationRecord.read(new Tape(job));
  const sampler = samplerOf(record.sampler);
  const observables = new Program(
    record.observables.program,
    record.observables.inputs,
    sampler.points,
    readSubroutine,
  );
  const measurements = new StaticArray<Measurement>(record.measurements.length);
  let isRandom = false;
  for (let i = 0; i < measurements.length; i++) {
    measurements[i] = new Measurement(record.measurements[i], sampler.points);
    isRandom = isRandom || measurements[i].isRandom;
  }
  const strategy = record.investor;
  const investor = strategy ? new Investor(strategy) : null;

  const plan = record.trial;
  const trial = plan ? trialOf(plan, sampler.points) : null;

  const rows: f64[] = [];
  for (let replicate = 0; replicate < count; replicate++) {
    seedStream(seed, first + f64(replicate));
    // Where outcomes are rare, nearly every sample is the same one.
    if (!sampler.draw() && replicate > 0 && !isRandom) {
      for (let width = rows.length / replicate, i = 0; i < width; i++) rows.push(rows[rows.length - width]);
      continue;
    }
    const theta = sampler.theta;
    if (theta !== null) {
      observables.inputs = theta;
      observables.refresh();
    }
    observables.run(observables.inputs, 1);
    for (let i = 0; i < observables.outputs.length; i++) rows.push(observables.output(i));
    for (let i = 0; i < measurements.length; i++) measurements[i].take(rows, theta);
    if (trial !== null) trial.run(rows);
    if (investor !== null) {
      const error = investor.invest(sampler.points);
      appendEstimate(rows, investor.loss, error);
    }
  }
  return rows;
}
