import { Estimate } from "../estimate";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { MeasurementRecord, SimulationRecord } from "../generated/jobs";
import { Investor } from "../portfolio/investor";
import { Status } from "../quadrature/method";
import { RepeatedIntegral } from "../quadrature/repeated";
import { seedStream } from "../random";
import { readSubroutine } from "../subroutines";
import { Tape } from "../tape";
import { trialOf } from "../trial/trial";
import { ShiftedGrid } from "./grid";
import { EstimateField } from "./row";
import { samplerOf } from "./sampler";

const BUDGET: f64 = 2e9;

function appendEstimate(row: f64[], value: f64, error: f64): void {
  const start = row.length;
  while (row.length < start + EstimateField.Mode) row.push(0);
  row[start + EstimateField.Value] = value;
  row[start + EstimateField.Error] = error;
}

/** An integral over θ that is taken of every simulated sample. */
class Measurement {
  private tolerance: f64;
  /** Whether the integrand's greatest value is wanted, in the place of its integral. */
  private highest: bool;
  private laplace: bool;
  private laplaceCorrection: f64;
  private problem: RepeatedIntegral;
  private estimate: Estimate = new Estimate();
  private grid: ShiftedGrid | null = null;

  constructor(record: MeasurementRecord, points: Points) {
    this.tolerance = record.tolerance;
    this.highest = record.highest;
    this.laplace = record.laplace;
    this.laplaceCorrection = record.laplaceCorrection;
    this.problem = new RepeatedIntegral(record.problem, record.inputs, points, readSubroutine);
    const tracking = record.tracking;
    if (tracking) this.problem.integral.continuous.track(tracking);
    const grid = record.grid;
    if (grid) this.grid = new ShiftedGrid(grid, this.problem.integral.target, record.tolerance);
  }

  /** Appends the log of the integral, its error (infinite where it failed), and the highest mode. */
  take(row: f64[]): void {
    const integral = this.problem.integral;
    const target = integral.target;
    const fixed = this.problem.load();
    target.budget = BUDGET;
    const grid = this.grid;
    // Its shifts go on with the replicate's own stream.
    if (grid !== null) grid.integrate(this.estimate);
    if (grid !== null && isFinite(this.estimate.logValue)) {
      appendEstimate(row, fixed + this.estimate.logValue, this.estimate.error);
      for (let k = 0; k < target.dimension; k++) row.push(0);
      return;
    }
    // The search's starts are the same for every sample, which makes the result a function of the sample alone.
    seedStream(0, 0);
    if (this.highest) {
      const mode = integral.continuous.highest(1e-3 * this.tolerance);
      const logValue = mode !== null ? fixed + mode.logDensity : -Infinity;
      appendEstimate(row, logValue, target.budget < 0 ? Infinity : this.tolerance);
      for (let k = 0; k < target.dimension; k++) row.push(mode !== null ? mode.point[k] : 0);
      return;
    }
    const peak = this.laplace ? integral.continuous.highest(1e-6 * this.tolerance) : null;
    if (peak !== null && peak.regular) {
      appendEstimate(row, fixed + peak.logMass + this.laplaceCorrection, 0);
      for (let k = 0; k < target.dimension; k++) row.push(peak.point[k]);
      return;
    }
    integral.integrate(this.tolerance, this.estimate);
    const error = integral.status === Status.Done ? this.estimate.error + integral.continuous.noise : Infinity;
    appendEstimate(row, fixed + this.estimate.logValue, error);
    for (let k = 0; k < target.dimension; k++) row.push(integral.globalMode.point[k]);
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
  for (let i = 0; i < measurements.length; i++)
    measurements[i] = new Measurement(record.measurements[i], sampler.points);
  const strategy = record.investor;
  const investor = strategy ? new Investor(strategy) : null;

  const plan = record.trial;
  const trial = plan ? trialOf(plan, sampler.points) : null;

  const rows: f64[] = [];
  for (let replicate = 0; replicate < count; replicate++) {
    seedStream(seed, first + f64(replicate));
    // Where outcomes are rare, nearly every sample is the same one.
    if (!sampler.draw() && replicate > 0) {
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
    for (let i = 0; i < measurements.length; i++) measurements[i].take(rows);
    if (trial !== null) trial.run(rows);
    if (investor !== null) {
      const error = investor.invest(sampler.points);
      appendEstimate(rows, investor.loss, error);
    }
  }
  return rows;
}
