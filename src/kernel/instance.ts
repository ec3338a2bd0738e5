import { instantiateSync } from "@assemblyscript/loader";
import { AsymbayesError } from "../errors.js";
import { KERNEL_HEX } from "./generated/binary.js";

/** An address in the kernel's memory. It is valid until the end of the `withKernel` call that made it. */
export type Pointer = number;

/** What every kernel call can use. A wrapper in this folder declares the further exports that it calls. */
export interface Kernel {
  readonly memory: WebAssembly.Memory;
  reset(): void;
  allocate(doubles: number): Pointer;
  __getArrayView(array: Pointer): Float64Array;
  __new(bytes: number, classId: number): Pointer;
}

let compiled: WebAssembly.Module | undefined;
let instance: Kernel | undefined;

export function kernelBytes(): Uint8Array<ArrayBuffer> {
  const codes = new TextEncoder().encode(KERNEL_HEX);
  const bytes = new Uint8Array(codes.length / 2);
  // A digit's code c has the value c mod 39 − 9: "0" is 48, and "a" is 97.
  for (let i = 0; i < bytes.length; i++) bytes[i] = 16 * ((codes[2 * i] % 39) - 9) + (codes[2 * i + 1] % 39) - 9;
  return bytes;
}

/** The compiled kernel. Threads share it, and with it the engine's optimised code. */
export function kernelModule(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(kernelBytes());
  return compiled;
}

/** Runs later jobs on a new instance of this module. */
export function adoptKernel(module: WebAssembly.Module): void {
  compiled = module;
  instance = undefined;
}

function load(): Kernel {
  const loaded = instantiateSync(kernelModule());
  // The loader's helpers, but not its wrappers: they add a call to each export, which small jobs would feel.
  return { ...loaded.exports, ...loaded.instance.exports } as unknown as Kernel;
}

/**
 * Runs one job on an empty heap. Jobs take and return plain data and do not nest, so that no call
 * can disturb another and memory levels off at the largest job's need.
 */
export function withKernel<Exports, Result>(job: (kernel: Kernel & Exports) => Result): Result {
  instance ??= load();
  instance.reset();
  try {
    return job(instance as Kernel & Exports);
  } catch (error) {
    // The runtime's allocator traps when memory cannot grow.
    if (!(error instanceof WebAssembly.RuntimeError && error.message.includes("unreachable"))) throw error;
    instance = undefined;
    throw new AsymbayesError("LIMIT", "The job needs more memory than WebAssembly can give here. Make it smaller.");
  }
}
