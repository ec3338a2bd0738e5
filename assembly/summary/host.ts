// What src/kernel/summary.ts calls.
import { Points } from "../evaluate/points";
import { Integral } from "../quadrature/integral";
import { Status } from "../quadrature/method";
import { Tape } from "../tape";
import { Bins } from "./bins";
import { Check } from "./check";
import { Histogram } from "./histogram";
import { Layout } from "./layout";
import { prepareTables, writePanel } from "./panel";
import { roughen } from "./rough";
import { Scout } from "./scout";

export function newHistogram(capacity: i32): Histogram {
  return new Histogram(capacity);
}

export function addToHistogram(histogram: Histogram, values: usize, weights: usize, count: i32): bool {
  return histogram.add(values, weights, count);
}

/** The number of values, and the addresses of the values and the weights. */
export function describeHistogram(histogram: Histogram): f64[] {
  return [f64(histogram.count), f64(changetype<usize>(histogram.values)), f64(changetype<usize>(histogram.weights))];
}

export function newBins(center: f64, scale: f64, octave: i32): Bins {
  return new Bins(center, scale, octave);
}

export function addToBins(bins: Bins, values: usize, weights: usize, count: i32): void {
  bins.add(values, weights, count);
}

/** The address of each value's bin, as 32-bit integers. */
export function findBins(bins: Bins, values: usize, count: i32): usize {
  bins.locate(values, count);
  return bins.found;
}

/** The least and greatest value, the first and last bin in use, and the addresses of the moments and the kept values. */
export function describeBins(bins: Bins): f64[] {
  let first = 0;
  let last = bins.count - 1;
  bins.finish();
  while (bins.weightOf(first) === 0) first++;
  while (bins.weightOf(last) === 0) last--;
  return [bins.least, bins.most, f64(first), f64(last), f64(bins.moments), f64(bins.kept)];
}

/** Writes the rules of `count` panels. Each is given as its span and two ends; their bins' moments follow one another. */
export function writePanels(panels: usize, count: i32, moments: usize, nodes: usize, weights: usize): void {
  const tape = new Tape(panels);
  prepareTables();
  for (let i = 0; i < count; i++) {
    const span = tape.integer();
    const at = usize(i * Layout.Nodes * 8);
    writePanel(moments, span, tape.double(), tape.double(), nodes + at, weights + at);
    moments += usize(span * Layout.Moments * 8);
  }
}

export function newCheck(job: usize, panels: usize, points: Points): Check {
  const tape = new Tape(job);
  prepareTables();
  return new Check(tape, new Tape(panels), tape.doubles(), points);
}

export function runCheck(
  check: Check,
  thetas: usize,
  dimension: i32,
  groups: i32,
  size: i32,
  absolute: f64,
  relative: f64,
): f64[] {
  return check.run(new Tape(thetas), dimension, groups, size, absolute, relative);
}

export function newScout(integral: Integral, job: usize, panels: usize, absolute: f64, relative: f64): Scout {
  const check = newCheck(job, panels, integral.target.points);
  const scout = new Scout(integral.target, check, absolute, relative);
  integral.target.rough = roughen(integral.target.points, check.count);
  integral.target.witness = scout;
  return scout;
}

/** `result` is what `integrate` has returned. */
export function scoutReport(scout: Scout, result: f64[]): f64[] {
  return scout.report(i32(result[0]) === Status.Divergent ? Infinity : result[2]);
}
