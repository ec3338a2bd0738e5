// The compiled kernel. Threads share it, and with it the engine's optimised code.
import { AsymbayesError } from "../errors.js";
import { kernelBytes } from "./bytes.js";
import { STAMP } from "./generated/stamp.js";

let compiled: WebAssembly.Module | undefined;

export function kernelModule(): WebAssembly.Module {
  try {
    compiled ??= new WebAssembly.Module(kernelBytes());
    return compiled;
  } catch (cause) {
    const advice =
      "It needs WebAssembly SIMD, and a content security policy must allow 'wasm-unsafe-eval'. " +
      "On a host that compiles modules itself, pass asymbayes/kernel.wasm to init";
    throw new AsymbayesError("LIMIT", `The kernel cannot be compiled here (${cause}). ${advice}.`);
  }
}

/** A kernel of another release would misread this one's jobs, and give wrong numbers without a sign. */
export const isOwnKernel = (module: unknown): module is WebAssembly.Module =>
  module instanceof WebAssembly.Module && WebAssembly.Module.customSections(module, STAMP).length > 0;

/** Takes a kernel that was compiled elsewhere, so that none is compiled here. */
export function adoptKernel(module: WebAssembly.Module): void {
  compiled = module;
}
