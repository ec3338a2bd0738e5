import { Layout } from "../../assembly/summary/layout.js";
import { writeSegmentsRecord, writeSummandRecord } from "./generated/jobs.js";
import { readBins, readDistinctValues, readMonitorReport, readSummaryErrors } from "./generated/results.js";
import { type Kernel, withKernel } from "./instance.js";
import { type Integration, integrate, type Loaded, type Method, Status } from "./integral.js";
import type { SummandRecord } from "./jobs.js";
import { doublesAt, heapOf, type Points, upload, uploadPoints } from "./memory.js";
import type { Pointer } from "./pointer.js";
import type { Bins, MonitorReport, SummaryErrors } from "./results.js";
import { TapeReader, uploadCompiled, uploadDoubles, uploadRecord } from "./tape.js";

export { type Bins, Layout };

/** Passes a column through a small buffer, piece by piece, while `take` says to go on. Says whether it got to the end. */
function stream(
  kernel: Kernel,
  { count, columns: [column], weights }: Points,
  take: (values: Pointer, weights: Pointer, count: number, first: number) => unknown,
): boolean {
  const [valuesAt, weightsAt] = [kernel.allocate(Layout.Piece), weights ? kernel.allocate(Layout.Piece) : 0];
  for (let first = 0; first < count; first += Layout.Piece) {
    const size = Math.min(Layout.Piece, count - first);
    const memory = heapOf(kernel);
    memory.set(column.subarray(first, first + size), valuesAt / 8);
    if (weights) memory.set(weights.subarray(first, first + size), weightsAt / 8);
    if (take(valuesAt, weightsAt, size, first) === 0) return false;
  }
  return true;
}

/** The distinct values of a column with their weights, unless there are more than `capacity`. */
export function histogramOf(rows: Points, capacity: number): Points | undefined {
  return withKernel((kernel) => {
    const histogram = kernel.newHistogram(capacity);
    if (!stream(kernel, rows, (...piece) => kernel.addToHistogram(histogram, piece[0], piece[1], piece[2])))
      return undefined;
    const { values, weights } = readDistinctValues(new TapeReader(kernel, kernel.describeHistogram(histogram)));
    return { count: values.length, columns: [values], weights };
  });
}

/** The numbers of the rows that differ from all before them, with the weight of each one's kind. */
export function distinctRowsOf(rows: Points): { values: Float64Array; weights: Float64Array } {
  return withKernel((kernel) =>
    readDistinctValues(new TapeReader(kernel, kernel.distinctRows(uploadPoints(kernel, rows), rows.columns.length))),
  );
}

/** Where the bins lie (assembly/summary/bins.ts). */
export interface Frame {
  readonly center: number;
  readonly scale: number;
  /** The bins in an octave. */
  readonly octave: number;
}

/** The bins of whole octaves that hold a column, which must not be empty. */
export function binsOf(rows: Points, { center, scale, octave }: Frame): Bins {
  return withKernel((kernel) => {
    const bins = kernel.newBins(center, scale, octave);
    stream(kernel, rows, (values, weights, count) => kernel.addToBins(bins, values, weights, count));
    return readBins(new TapeReader(kernel, kernel.describeBins(bins)));
  });
}

/** Calls `visit` with the bins of the rows from `first` on, piece by piece. It must not call the kernel. */
export function visitBins(rows: Points, frame: Frame, visit: (bins: Int32Array, first: number) => void): void {
  withKernel((kernel) => {
    const bins = kernel.newBins(frame.center, frame.scale, frame.octave);
    stream(kernel, { ...rows, weights: undefined }, (values, _, count, first) => {
      const found = kernel.findBins(bins, values, count);
      visit(new Int32Array(kernel.memory.buffer, found, count), first);
    });
  });
}

/** Bins in a row that are summed as one. */
export interface Segment {
  readonly span: number;
  readonly lower: number;
  readonly upper: number;
  readonly weight: number;
  readonly moments: Float64Array;
}

const uploadSegments = (kernel: Kernel, segments: readonly Segment[]): Pointer =>
  uploadRecord(kernel, writeSegmentsRecord, {
    spans: segments.map(({ span }) => span),
    weights: segments.map(({ weight }) => weight),
    lowers: segments.map(({ lower }) => lower),
    uppers: segments.map(({ upper }) => upper),
  });

/** Writes the segments' nodes and weights at the start of two arrays. */
export function writeSegments(segments: readonly Segment[], nodes: Float64Array, weights: Float64Array): void {
  const count = segments.length * Layout.Nodes;
  withKernel((kernel) => {
    const moments = upload(
      kernel,
      segments.map((segment) => segment.moments),
    );
    const out = kernel.allocate(2 * count);
    kernel.writeSegments(uploadSegments(kernel, segments), moments, out, out + 8 * count);
    nodes.set(doublesAt(kernel, out, count));
    weights.set(doublesAt(kernel, out + 8 * count, count));
  });
}

/** Points that begin with the nodes of some segments, and a job for assembly/summary/check.ts. */
export interface ErrorCheck {
  readonly segments: readonly Segment[];
  readonly points: Points;
  readonly summand: SummandRecord;
  readonly inputs: ArrayLike<number>;
}

function uploadErrorCheck(
  kernel: Kernel,
  { segments, summand, inputs }: ErrorCheck,
): [summand: Pointer, segments: Pointer, inputs: Pointer] {
  return [
    uploadCompiled(kernel, writeSummandRecord, summand),
    uploadSegments(kernel, segments),
    uploadDoubles(kernel, inputs),
  ];
}

/** `groups` groups of `size` neighbouring θ, one after another. */
export interface Probes {
  readonly thetas: ArrayLike<number>;
  readonly groups: number;
  readonly size: number;
}

/** The error that a sum may have: `absolute` plus `relative` of its terms' sizes. */
export interface Allowance {
  readonly absolute: number;
  readonly relative: number;
}

/** Bounds the error of a summary at some θ. */
export function check(errorCheck: ErrorCheck, probes: Probes, allowance: Allowance): SummaryErrors {
  const { thetas, groups, size } = probes;
  return withKernel((kernel) => {
    const instance = kernel.newCheck(...uploadErrorCheck(kernel, errorCheck), uploadPoints(kernel, errorCheck.points));
    const limits = [thetas.length / (groups * size), groups, size, allowance.absolute, allowance.relative] as const;
    return readSummaryErrors(new TapeReader(kernel, kernel.runCheck(instance, upload(kernel, [thetas]), ...limits)));
  });
}

/**
 * An integral over a summary, with the θ at which the summary has to be right and its error there. Where that is ∞
 * the integral is void, and may have been cut short.
 */
export function integrateMonitored(
  loaded: Loaded,
  errorCheck: ErrorCheck,
  { absolute, relative }: Allowance,
  tolerance: number,
  method?: Method,
): { integration: Integration; report: MonitorReport } {
  let report: MonitorReport | undefined;
  const integration = integrate(loaded, tolerance, method, (kernel, integral) => {
    const monitor = kernel.newMonitor(integral, ...uploadErrorCheck(kernel, errorCheck), absolute, relative);
    return ({ status, logValue }) => {
      const result = kernel.monitorReport(monitor, status === Status.Divergent ? Infinity : logValue);
      report = readMonitorReport(new TapeReader(kernel, result));
    };
  });
  return { integration, report: report as MonitorReport };
}
