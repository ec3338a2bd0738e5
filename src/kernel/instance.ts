import { AsymbayesError } from "../errors.js";
import { addressSpaceAdvice } from "./address-space.js";
import type { Exports } from "./generated/exports.js";
import { instantiate } from "./instantiate.js";

/** The functions that assembly/index.ts exports, and the memory that they work in. */
export interface Kernel extends Exports {
  readonly memory: { readonly buffer: ArrayBuffer };
}

let instance: Kernel | undefined;

/** Runs later jobs on a new instance. */
export function discardKernel(): void {
  instance = undefined;
}

function outOfMemory(): never {
  discardKernel();
  const advice = addressSpaceAdvice();
  const message = "The job needs more memory than WebAssembly can give here. Make it smaller.";
  throw new AsymbayesError("LIMIT", advice ? `${message} Also, ${advice}.` : message);
}

function load(): Kernel {
  const bare = instantiate<Kernel>();
  // A size of 4 GB would wrap round to nothing, and an address above 2 GB arrives negative.
  return { ...bare, allocate: (doubles) => (doubles < 2 ** 27 ? bare.allocate(doubles) >>> 0 : outOfMemory()) };
}

/** Makes this thread's instance now, if it has none. */
export function loadKernel(): Kernel {
  instance ??= load();
  return instance;
}

/**
 * Runs one job on an empty heap. Jobs take and return plain data and do not nest, so that no call
 * can disturb another and memory levels off at the largest job's need.
 */
export function withKernel<Result>(job: (kernel: Kernel) => Result): Result {
  const kernel = loadKernel();
  kernel.reset();
  try {
    return job(kernel);
  } catch (error) {
    // The runtime's allocator traps on a block of over 1 GB, and when memory cannot grow.
    if (error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message)) outOfMemory();
    throw error;
  }
}
