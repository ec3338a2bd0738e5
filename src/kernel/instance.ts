import { AsymbayesError } from "../errors.js";
import { addressSpaceAdvice } from "./address-space.js";
import { kernelBytes } from "./bytes.js";
import { instantiate } from "./instantiate.js";

/** An address in the kernel's memory. It is valid until the end of the `withKernel` call that made it. */
export type Pointer = number;

/** What every kernel call can use. A wrapper in this folder declares the further exports that it calls. */
export interface Kernel {
  readonly memory: WebAssembly.Memory;
  reset(): void;
  allocate(doubles: number): Pointer;
  startOf(array: Pointer): Pointer;
  lengthOf(array: Pointer): number;
  __new(bytes: number, classId: number): Pointer;
}

let compiled: WebAssembly.Module | undefined;
let instance: Kernel | undefined;

/** The compiled kernel. Threads share it, and with it the engine's optimised code. */
export function kernelModule(): WebAssembly.Module {
  try {
    compiled ??= new WebAssembly.Module(kernelBytes());
    return compiled;
  } catch (cause) {
    if (cause instanceof AsymbayesError) throw cause;
    const advice = "It needs WebAssembly SIMD, and a content security policy must allow 'wasm-unsafe-eval'";
    throw new AsymbayesError("LIMIT", `The kernel cannot be compiled here (${cause}). ${advice}.`);
  }
}

/** Runs later jobs on a new instance of this module. */
export function adoptKernel(module: WebAssembly.Module): void {
  compiled = module;
  instance = undefined;
}

function outOfMemory(): never {
  instance = undefined;
  const advice = addressSpaceAdvice();
  const message = "The job needs more memory than WebAssembly can give here. Make it smaller.";
  throw new AsymbayesError("LIMIT", advice ? `${message} Also, ${advice}.` : message);
}

function load(): Kernel {
  const bare = instantiate<Kernel>(kernelModule());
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
export function withKernel<Exports, Result>(job: (kernel: Kernel & Exports) => Result): Result {
  const kernel = loadKernel();
  kernel.reset();
  try {
    return job(kernel as Kernel & Exports);
  } catch (error) {
    // The runtime's allocator traps on a block of over 1 GB, and when memory cannot grow.
    if (error instanceof WebAssembly.RuntimeError && /unreachable/i.test(error.message)) outOfMemory();
    throw error;
  }
}
