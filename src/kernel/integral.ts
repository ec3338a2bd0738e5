import { Method, Status } from "../../assembly/quadrature/method.js";
import { type Kernel, type Pointer, withKernel } from "./instance.js";
import {
  doublesAt,
  type Points,
  type PointsExports,
  type Tape,
  upload,
  uploadJob,
  uploadPoints,
  viewOf,
} from "./memory.js";

export { Method, Status };

interface Exports extends PointsExports {
  newIntegral(job: Pointer, points: Pointer): Pointer;
  track(integral: Pointer, tracking: Pointer): void;
  integrate(integral: Pointer, tolerance: number, method: Method, budget: number): Pointer;
  seedStream(seed: number, stream: number): void;
  drawPoints(integral: Pointer, count: number, budget: number, out: Pointer, known: number, summit: number): number;
  findModes(
    integral: Pointer,
    starts: Pointer,
    count: number,
    search: boolean,
    precision: number,
    budget: number,
  ): Pointer;
}

/** A peak of a target, in the target's coordinates. */
export interface Mode {
  readonly point: Float64Array;
  readonly height: number;
  /** Laplace's approximation of the log of its mass. */
  readonly logMass: number;
  /** Whether the gradient vanishes and the Hessian is negative definite. */
  readonly regular: boolean;
  /** The lower triangular R, row by row in a full matrix, for which R·(θ − point) has unit spread. */
  readonly factor: Float64Array;
}

export interface Integration {
  readonly status: Status;
  readonly method: Method;
  readonly logValue: number;
  readonly error: number;
  /** The error that rounding leaves in `logValue`, beside `error`. */
  readonly noise: number;
  /** The highest point found. */
  readonly summit: Mode;
  /** The modes that hold mass, heaviest first. With discrete coordinates, those of the last term only. */
  readonly modes: Mode[];
}

/** A compiled target, with what it runs on. */
export interface Loaded {
  readonly target: Tape;
  readonly inputs: ArrayLike<number>;
  readonly points: Points;
  readonly tracking?: Tracking;
}

/** Starts that lead to every mode that matters, so that the search is needed only where they fall short. */
export interface Tracking {
  readonly starts: readonly ArrayLike<number>[];
  /** Whether there is no search even then. */
  readonly only: boolean;
}

export function trackingTape({ starts, only }: Tracking): number[] {
  return [Number(only), starts.length, ...starts.flatMap((start) => Array.from(start))];
}

/** Operations on a value that one call may spend: some ten seconds. */
export const BUDGET = 2e10;

/** Copies the modes out of a view of a result. Short arrays are far quicker to make than one long one. */
function readModes(out: Float64Array, first: number, dimension: number): Mode[] {
  const modes: Mode[] = [];
  for (let at = first; at < out.length; at += 3 + dimension * (dimension + 1)) {
    const factor = at + 3 + dimension;
    modes.push({
      height: out[at],
      logMass: out[at + 1],
      regular: out[at + 2] !== 0,
      point: out.slice(at + 3, factor),
      factor: out.slice(factor, factor + dimension * dimension),
    });
  }
  return modes;
}

/** Loads a target for one job. `More` declares the further exports that the job calls. */
export function withIntegral<Result, More = unknown>(
  { target, inputs, points, tracking }: Loaded,
  job: (kernel: Kernel & Exports & More, integral: Pointer) => Result,
): Result {
  return withKernel((kernel: Kernel & Exports & More) => {
    const integral = kernel.newIntegral(uploadJob(kernel, target, inputs), uploadPoints(kernel, points));
    if (tracking) kernel.track(integral, upload(kernel, [trackingTape(tracking)]));
    return job(kernel, integral);
  });
}

/** Runs in the kernel's job before an integration, and what it returns runs after it. */
export type Observer = (kernel: Kernel, integral: Pointer) => (result: Pointer) => void;

export function integrate(
  loaded: Loaded,
  tolerance: number,
  method: Method = Method.Auto,
  observer?: Observer,
): Integration {
  return withIntegral(loaded, (kernel, integral) => {
    const finish = observer?.(kernel, integral);
    const result = kernel.integrate(integral, tolerance, method, BUDGET);
    finish?.(result);
    const out = viewOf(kernel, result);
    const [summit, ...modes] = readModes(out, 5, loaded.target[0]);
    return { status: out[0], method: out[1], logValue: out[2], error: out[3], noise: out[4], summit, modes };
  });
}

/**
 * Climbs from each start, and with `search` looks for all other modes too. Heaviest first. The discrete
 * coordinates stay as they are in the last start.
 */
export function findModes(
  loaded: Loaded,
  starts: readonly ArrayLike<number>[],
  { search = false, precision = 1e-12 }: { search?: boolean; precision?: number } = {},
): Mode[] {
  return withIntegral(loaded, (kernel, integral) => {
    const result = kernel.findModes(integral, upload(kernel, starts), starts.length, search, precision, BUDGET);
    return readModes(viewOf(kernel, result), 0, loaded.target[0]);
  });
}

/**
 * `count` independent draws from a target, in its coordinates and one after another; `undefined` where it is too
 * irregular. Given the log of its integral and its greatest height, they keep near the tracked modes.
 */
export function drawFrom(
  loaded: Loaded,
  count: number,
  seed: number,
  stream: number,
  [known, summit] = [NaN, NaN],
): Float64Array | undefined {
  const size = count * loaded.target[0];
  return withIntegral(loaded, (kernel, integral) => {
    const out = kernel.allocate(size);
    kernel.seedStream(seed, stream);
    return kernel.drawPoints(integral, count, BUDGET, out, known, summit)
      ? doublesAt(kernel, out, size).slice()
      : undefined;
  });
}

/** The modes that climbs from the starts reach, with Laplace's approximation at the heaviest for an integral. */
export function climbFrom(loaded: Loaded, starts: readonly ArrayLike<number>[]): Integration {
  const modes = findModes(loaded, starts, { precision: 1e-8 });
  const point = Float64Array.from(starts[0]);
  const nowhere = { point, height: -Infinity, logMass: -Infinity, regular: false, factor: new Float64Array(0) };
  const summit = modes.reduce<Mode>((best, mode) => (mode.height > best.height ? mode : best), nowhere);
  return { status: Status.Done, method: Method.Direct, logValue: summit.logMass, error: 0, noise: 0, summit, modes };
}
