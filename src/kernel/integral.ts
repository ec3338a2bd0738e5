import { Method, Status } from "../../assembly/quadrature/method.js";
import { writeProjectionRecord, writeTargetRecord, writeTracking } from "./generated/jobs.js";
import { readFoundModes, readIntegration } from "./generated/results.js";
import { type Kernel, withKernel } from "./instance.js";
import type { ProjectionRecord, TargetRecord, Tracking } from "./jobs.js";
import { doublesAt, type Points, upload, uploadPoints } from "./memory.js";
import type { Pointer } from "./pointer.js";
import type { Integration, Mode } from "./results.js";
import { TapeReader, uploadCompiled, uploadDoubles, uploadRecord } from "./tape.js";

export type { Integration, Mode, Tracking };
export { Method, Status };

/** A compiled target, with what it runs on. */
export interface Loaded {
  readonly target: TargetRecord;
  readonly inputs: ArrayLike<number>;
  readonly points: Points;
  readonly tracking?: Tracking;
  /** The inputs and points of a small share of the rows, on which the search for modes may run. */
  readonly subsample?: Pick<Loaded, "inputs" | "points">;
  /** The same target with polynomials for its sums, which may serve the integral. */
  readonly projection?: ProjectionRecord;
  /** Where the target is a part of a posterior, the log of the whole one's mass in the same units. */
  readonly logWhole?: number;
  /** The operations that an integral may spend. Default `BUDGET`. */
  readonly budget?: number;
}

/** Operations on a value that one call may spend: some ten seconds. */
export const BUDGET = 2e10;

/** Loads a target for one job. */
export function withIntegral<Result>(
  { target, inputs, points, tracking, subsample, projection }: Loaded,
  job: (kernel: Kernel, integral: Pointer) => Result,
): Result {
  return withKernel((kernel) => {
    const record = uploadCompiled(kernel, writeTargetRecord, target);
    const integral = kernel.newIntegral(record, uploadDoubles(kernel, inputs), uploadPoints(kernel, points));
    if (tracking) kernel.track(integral, uploadRecord(kernel, writeTracking, tracking));
    if (subsample)
      kernel.addSubsample(
        integral,
        record,
        uploadDoubles(kernel, subsample.inputs),
        uploadPoints(kernel, subsample.points),
      );
    if (projection) kernel.addProjection(integral, uploadCompiled(kernel, writeProjectionRecord, projection));
    return job(kernel, integral);
  });
}

/** Runs in the kernel's job before an integration, and what it returns runs after it. */
export type Observer = (kernel: Kernel, integral: Pointer) => (result: Integration) => void;

export function integrate(
  loaded: Loaded,
  tolerance: number,
  method: Method = Method.Auto,
  observer?: Observer,
): Integration {
  return withIntegral(loaded, (kernel, integral) => {
    const finish = observer?.(kernel, integral);
    const result = readIntegration(
      new TapeReader(
        kernel,
        kernel.integrate(integral, tolerance, method, loaded.budget ?? BUDGET, loaded.logWhole ?? -Infinity),
      ),
    );
    finish?.(result);
    return result;
  });
}

/**
 * Optimises from each start, and with `search` looks for all other modes too. Heaviest first. The discrete coordinates
 * stay as they are in the last start.
 */
export function findModes(
  loaded: Loaded,
  starts: readonly ArrayLike<number>[],
  { search = false, precision = 1e-12 }: { search?: boolean; precision?: number } = {},
): Mode[] {
  return withIntegral(loaded, (kernel, integral) => {
    const result = kernel.findModes(integral, upload(kernel, starts), starts.length, search, precision, BUDGET);
    return readFoundModes(new TapeReader(kernel, result)).modes;
  });
}

/**
 * `count` independent draws from a target, in its coordinates and one after another; `undefined` where it is too
 * irregular. Given the log of its integral and its greatest log-density, they keep near the tracked modes.
 */
export function drawFrom(
  loaded: Loaded,
  count: number,
  seed: number,
  stream: number,
  [logMass, globalMode] = [NaN, NaN],
): Float64Array | undefined {
  const size = count * loaded.target.dimension;
  return withIntegral(loaded, (kernel, integral) => {
    const out = kernel.allocate(size);
    kernel.seedStream(seed, stream);
    return kernel.drawPoints(integral, count, BUDGET, out, logMass, globalMode)
      ? doublesAt(kernel, out, size).slice()
      : undefined;
  });
}

/**
 * The modes that local optimisations from the starts reach, with Laplace's approximation at the heaviest for an
 * integral.
 */
export function optimiseFrom(loaded: Loaded, starts: readonly ArrayLike<number>[]): Integration {
  const modes = findModes(loaded, starts, { precision: 1e-8 });
  const point = Float64Array.from(starts[0]);
  const nowhere = { point, logDensity: -Infinity, logMass: -Infinity, regular: false, factor: new Float64Array(0) };
  const globalMode = modes.reduce<Mode>((best, mode) => (mode.logDensity > best.logDensity ? mode : best), nowhere);
  return {
    status: Status.Done,
    method: Method.Direct,
    logValue: globalMode.logMass,
    error: 0,
    noise: 0,
    globalMode,
    faintModes: [],
    modes,
  };
}
