import { Layout } from "../../assembly/summary/layout.js";
import { type Kernel, type Pointer, withKernel } from "./instance.js";
import { type Integration, integrate, type Loaded, type Method } from "./integral.js";
import {
  doublesAt,
  download,
  heapOf,
  type Points,
  type PointsExports,
  type Tape,
  upload,
  uploadJob,
  uploadPoints,
} from "./memory.js";

export { Layout };

interface Exports extends PointsExports {
  newHistogram(capacity: number): Pointer;
  addToHistogram(histogram: Pointer, values: Pointer, weights: Pointer, count: number): number;
  describeHistogram(histogram: Pointer): Pointer;
  newBins(center: number, scale: number, octave: number): Pointer;
  addToBins(bins: Pointer, values: Pointer, weights: Pointer, count: number): void;
  findBins(bins: Pointer, values: Pointer, count: number): Pointer;
  describeBins(bins: Pointer): Pointer;
  writePanels(panels: Pointer, count: number, moments: Pointer, nodes: Pointer, weights: Pointer): void;
  newCheck(job: Pointer, panels: Pointer, points: Pointer): Pointer;
  runCheck(check: Pointer, thetas: Pointer, ...sizesAndLimits: number[]): Pointer;
  newScout(integral: Pointer, job: Pointer, panels: Pointer, absolute: number, relative: number): Pointer;
  scoutReport(scout: Pointer, result: Pointer): Pointer;
}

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
  return withKernel((kernel: Kernel & Exports) => {
    const histogram = kernel.newHistogram(capacity);
    if (!stream(kernel, rows, (...piece) => kernel.addToHistogram(histogram, piece[0], piece[1], piece[2])))
      return undefined;
    const [count, values, weights] = download(kernel, kernel.describeHistogram(histogram));
    return {
      count,
      columns: [doublesAt(kernel, values, count).slice()],
      weights: doublesAt(kernel, weights, count).slice(),
    };
  });
}

/** Where the bins lie (assembly/summary/bins.ts). */
export interface Frame {
  readonly center: number;
  readonly scale: number;
  /** The bins in an octave. */
  readonly octave: number;
}

/** Bins `first` to `last`, with `Layout.Moments` entries for each in both tables. */
export interface Bins {
  readonly least: number;
  readonly most: number;
  readonly first: number;
  readonly last: number;
  readonly moments: Float64Array;
  /** The observations of each bin whose weight is at most `Layout.Moments`. */
  readonly kept: Float64Array;
}

/** The bins of whole octaves that hold a column, which must not be empty. */
export function binsOf(rows: Points, { center, scale, octave }: Frame): Bins {
  return withKernel((kernel: Kernel & Exports) => {
    const bins = kernel.newBins(center, scale, octave);
    stream(kernel, rows, (values, weights, count) => kernel.addToBins(bins, values, weights, count));
    const [least, most, lowest, highest, moments, kept] = download(kernel, kernel.describeBins(bins));
    const [first, last] = [lowest & -octave, highest | (octave - 1)];
    const size = (last + 1 - first) * Layout.Moments;
    const tables = new Float64Array(2 * size);
    tables.set(doublesAt(kernel, moments + 8 * first * Layout.Moments, size));
    tables.set(doublesAt(kernel, kept + 8 * first * Layout.Moments, size), size);
    return { least, most, first, last, moments: tables.subarray(0, size), kept: tables.subarray(size) };
  });
}

/** Calls `visit` with the bins of the rows from `first` on, piece by piece. It must not call the kernel. */
export function visitBins(rows: Points, frame: Frame, visit: (bins: Int32Array, first: number) => void): void {
  withKernel((kernel: Kernel & Exports) => {
    const bins = kernel.newBins(frame.center, frame.scale, frame.octave);
    stream(kernel, { ...rows, weights: undefined }, (values, _, count, first) => {
      const found = kernel.findBins(bins, values, count);
      visit(new Int32Array(kernel.memory.buffer, found, count), first);
    });
  });
}

/** Bins in a row that are summed as one. */
export interface Panel {
  readonly span: number;
  readonly lower: number;
  readonly upper: number;
  readonly weight: number;
  readonly moments: Float64Array;
}

/** Writes the panels' nodes and weights at the start of two arrays. */
export function writePanels(panels: readonly Panel[], nodes: Float64Array, weights: Float64Array): void {
  const count = panels.length * Layout.Nodes;
  const ends: number[] = [];
  for (const { span, lower, upper } of panels) ends.push(span, lower, upper);
  withKernel((kernel: Kernel & Exports) => {
    const moments = upload(
      kernel,
      panels.map((panel) => panel.moments),
    );
    const out = kernel.allocate(2 * count);
    kernel.writePanels(upload(kernel, [ends]), panels.length, moments, out, out + 8 * count);
    nodes.set(doublesAt(kernel, out, count));
    weights.set(doublesAt(kernel, out + 8 * count, count));
  });
}

/** Points that begin with the nodes of some panels, and a job for assembly/summary/check.ts. */
export interface Audit {
  readonly panels: readonly Panel[];
  readonly points: Points;
  readonly checker: Tape;
  readonly inputs: ArrayLike<number>;
}

function uploadAudit(kernel: Kernel, { panels, checker, inputs }: Audit): [job: Pointer, panels: Pointer] {
  const tape = [panels.length, panels.length];
  for (const { span } of panels) tape.push(span);
  tape.push(panels.length);
  for (const { weight } of panels) tape.push(weight);
  return [uploadJob(kernel, checker, inputs), upload(kernel, [tape])];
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

/**
 * A bound on the error in each group, which is ∞ where it is over the allowance; for each panel whether it is to blame;
 * and the sum at each group's last θ.
 */
export function check(
  audit: Audit,
  probes: Probes,
  allowance: Allowance,
): { errors: Float64Array; blamed: Float64Array; sums: Float64Array } {
  const { thetas, groups, size } = probes;
  const out = withKernel((kernel: Kernel & Exports) => {
    const instance = kernel.newCheck(...uploadAudit(kernel, audit), uploadPoints(kernel, audit.points));
    const limits = [thetas.length / (groups * size), groups, size, allowance.absolute, allowance.relative];
    return download(kernel, kernel.runCheck(instance, upload(kernel, [thetas]), ...limits));
  });
  return { errors: out.subarray(0, groups), blamed: out.subarray(groups, -groups), sums: out.subarray(-groups) };
}

/**
 * An integral over a summary, with the θ at which the summary has to be right and its error there. Where that is ∞
 * the integral is void, and may have been cut short.
 */
export function integrateScouting(
  loaded: Loaded,
  audit: Audit,
  { absolute, relative }: Allowance,
  tolerance: number,
  method?: Method,
): { integration: Integration; error: number; blamed: Float64Array; probes: Probes } {
  let report: Float64Array = new Float64Array(0);
  const integration = integrate(loaded, tolerance, method, (base, integral) => {
    const kernel = base as Kernel & Exports;
    const scout = kernel.newScout(integral, ...uploadAudit(kernel, audit), absolute, relative);
    return (result) => {
      report = download(kernel, kernel.scoutReport(scout, result));
    };
  });
  const firstTheta = 3 + audit.panels.length;
  const probes = { thetas: report.subarray(firstTheta), groups: report[1], size: report[2] };
  return { integration, error: report[0], blamed: report.subarray(3, firstTheta), probes };
}
