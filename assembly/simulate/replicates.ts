import { Estimate } from "../estimate";
import { Points } from "../evaluate/points";
import { Program } from "../evaluate/program";
import { Target } from "../optimize/target";
import { Investor } from "../portfolio/investor";
import { Integral } from "../quadrature/integral";
import { Status } from "../quadrature/method";
import { readSubroutine } from "../quadrature/subroutines";
import { seedStream } from "../random";
import { Tape } from "../tape";
import { readSource } from "./source";

const BUDGET: f64 = 2e9;

/** An integral over θ that is taken of every simulated sample. */
class Measurement {
  private tolerance: f64;
  /** Whether the integrand's greatest value is wanted, in the place of its integral. */
  private highest: bool;
  /** The statistics go into the inputs from here on. The first is the part of the log-density that is free of θ. */
  private firstStatistic: i32;
  private statistics: Program;
  private integral: Integral;
  private estimate: Estimate = new Estimate();

  constructor(tape: Tape, points: Points) {
    const inputs = tape.doubles();
    this.tolerance = tape.double();
    this.highest = tape.flag();
    this.firstStatistic = tape.integer();
    this.statistics = new Program(tape, inputs, points, readSubroutine);
    const target = new Target(tape, inputs, points, readSubroutine);
    this.integral = new Integral(target);
    this.integral.continuous.track(tape);
  }

  /** Appends the log of the integral, its error (infinite where it failed), and the highest mode. */
  take(row: f64[]): void {
    const statistics = this.statistics;
    const integral = this.integral;
    const target = integral.target;
    statistics.refresh();
    statistics.run(target.inputs, 1);
    for (let i = 0; i < statistics.outputs.length; i++) target.inputs[this.firstStatistic + i] = statistics.output(i);
    target.refresh();
    // The search's starts are the same for every sample, which makes the result a function of the sample alone.
    seedStream(0, 0);
    target.budget = BUDGET;
    if (this.highest) {
      const mode = integral.continuous.highest(1e-3 * this.tolerance);
      row.push(mode !== null ? statistics.output(0) + mode.height : -Infinity);
      row.push(target.budget < 0 ? Infinity : this.tolerance);
      for (let k = 0; k < target.dimension; k++) row.push(mode !== null ? mode.point[k] : 0);
      return;
    }
    integral.integrate(this.tolerance, this.estimate);
    row.push(statistics.output(0) + this.estimate.logValue);
    row.push(integral.status === Status.Done ? this.estimate.error + integral.continuous.noise : Infinity);
    for (let k = 0; k < target.dimension; k++) row.push(integral.summit.point[k]);
  }
}

/**
 * Runs `count` replicates from number `first` on, and gives a row for each: the observables of its sample,
 * then its measurements and what an investor made of it. A replicate depends on nothing but the job, the seed and its number.
 */
export function simulate(job: usize, seed: f64, first: f64, count: i32): f64[] {
  const tape = new Tape(job);
  const source = readSource(tape);
  const observables = new Program(tape, tape.doubles(), source.points, readSubroutine);
  const measurements = new StaticArray<Measurement>(tape.integer());
  for (let i = 0; i < measurements.length; i++) measurements[i] = new Measurement(tape, source.points);
  const investor = tape.flag() ? new Investor(tape) : null;

  const rows: f64[] = [];
  for (let replicate = 0; replicate < count; replicate++) {
    seedStream(seed, first + f64(replicate));
    // Where outcomes are rare, nearly every sample is the same one.
    if (!source.draw() && replicate > 0) {
      for (let width = rows.length / replicate, i = 0; i < width; i++) rows.push(rows[rows.length - width]);
      continue;
    }
    const theta = source.theta;
    if (theta !== null) {
      observables.inputs = theta;
      observables.refresh();
    }
    observables.run(observables.inputs, 1);
    for (let i = 0; i < observables.outputs.length; i++) rows.push(observables.output(i));
    for (let i = 0; i < measurements.length; i++) measurements[i].take(rows);
    if (investor !== null) investor.take(source.points, rows);
  }
  return rows;
}
