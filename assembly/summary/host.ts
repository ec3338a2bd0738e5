// What src/kernel/summary.ts calls.
import { addressOf, doubles } from "../arrays";
import { DistinctSequences, evenStarts } from "../distinct";
import { Points } from "../evaluate/points";
import { SegmentsRecord, SummandRecord } from "../generated/jobs";
import { Bins as BinsResult, DistinctValues, MonitorReport, SummaryErrors } from "../generated/results";
import { Integral } from "../quadrature/integral";
import { handBack, Slice, Tape } from "../tape";
import { Bins } from "./bins";
import { Check } from "./check";
import { Histogram } from "./histogram";
import { Layout } from "./layout";
import { SummaryMonitor } from "./monitor";
import { coarsen } from "./rough";
import { prepareTables, writeSegment } from "./segment";

export function newHistogram(capacity: i32): Histogram {
  return new Histogram(capacity);
}

export function addToHistogram(histogram: Histogram, values: usize, weights: usize, count: i32): bool {
  return histogram.add(values, weights, count);
}

export function describeHistogram(histogram: Histogram): usize {
  return handBack<DistinctValues>({
    values: new Slice(changetype<usize>(histogram.values), histogram.count),
    weights: new Slice(changetype<usize>(histogram.weights), histogram.count),
  });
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

/** The bins of the whole octaves that are in use. */
export function describeBins(bins: Bins): usize {
  let first = 0;
  let last = bins.count - 1;
  bins.finish();
  while (bins.weightOf(first) === 0) first++;
  while (bins.weightOf(last) === 0) last--;
  first &= -bins.octave;
  last |= bins.octave - 1;
  const skipped = usize(first * Layout.Moments) << 3;
  const size = (last + 1 - first) * Layout.Moments;
  return handBack<BinsResult>({
    least: bins.least,
    most: bins.most,
    first,
    last,
    moments: new Slice(bins.moments + skipped, size),
    kept: new Slice(bins.kept + skipped, size),
  });
}

/** Writes the rules of some panels, whose bins' moments follow one another. */
export function writeSegments(record: usize, moments: usize, nodes: usize, weights: usize): void {
  const segments = SegmentsRecord.read(new Tape(record));
  prepareTables();
  for (let i = 0; i < segments.spans.length; i++) {
    const at = usize(i * Layout.Nodes * 8);
    writeSegment(moments, segments.spans[i], segments.lowers[i], segments.uppers[i], nodes + at, weights + at);
    moments += usize(segments.spans[i] * Layout.Moments * 8);
  }
}

export function newCheck(summand: usize, segments: usize, inputs: usize, points: Points): Check {
  prepareTables();
  return new Check(
    SummandRecord.read(new Tape(summand)),
    SegmentsRecord.read(new Tape(segments)),
    new Tape(inputs).doubles(),
    points,
  );
}

export function runCheck(
  check: Check,
  thetas: usize,
  dimension: i32,
  groups: i32,
  size: i32,
  absolute: f64,
  relative: f64,
): usize {
  return handBack<SummaryErrors>(check.run(new Tape(thetas), dimension, groups, size, absolute, relative));
}

export function newMonitor(
  integral: Integral,
  summand: usize,
  segments: usize,
  inputs: usize,
  absolute: f64,
  relative: f64,
): SummaryMonitor {
  const check = newCheck(summand, segments, inputs, integral.target.points);
  const monitor = new SummaryMonitor(integral.target, check, absolute, relative);
  integral.target.rough = coarsen(integral.target.points, check.count);
  integral.target.monitor = monitor;
  return monitor;
}

/** `logValue` is the log of the integral that was found, and ∞ for one that diverges. */
export function monitorReport(monitor: SummaryMonitor, logValue: f64): usize {
  return handBack<MonitorReport>(monitor.report(logValue));
}

/** The first of each kind of row, with the weight of that kind. */
export function distinctRows(points: Points, columns: i32): usize {
  const cells = doubles(columns * points.count);
  for (let k = 0; k < columns; k++)
    for (let row = 0; row < points.count; row++)
      cells[row * columns + k] = load<f64>(points.column(k) + (usize(row) << 3));
  const distinct = new DistinctSequences(cells, evenStarts(points.count, columns));
  const firsts = doubles(distinct.count);
  const weights = doubles(distinct.count);
  for (let kind = 0; kind < distinct.count; kind++) firsts[kind] = f64(distinct.firsts[kind]);
  for (let row = 0; row < points.count; row++)
    weights[distinct.kinds[row]] += points.weights ? points.weightOf(row) : 1;
  return handBack<DistinctValues>({
    values: new Slice(addressOf(firsts), distinct.count),
    weights: new Slice(addressOf(weights), distinct.count),
  });
}
