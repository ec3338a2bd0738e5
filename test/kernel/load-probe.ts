import { compile } from "../../.build/compile.js";

/** Compiles probe.ts just as the kernel is. */
export const compileProbe = async () =>
  new WebAssembly.Module((await compile("test/kernel/probe.ts", "release")).binary);

/** A fresh instance, with `doubles(count)` to allocate a view whose `byteOffset` is its address. */
export function instantiate(module) {
  const { exports } = new WebAssembly.Instance(module);
  // Growth would empty earlier views, so it happens once.
  exports.memory.grow(1024);
  const doubles = (count) => new Float64Array(exports.memory.buffer, exports.__new(8 * (count + 8), 1), count);
  return { ...exports, doubles };
}
