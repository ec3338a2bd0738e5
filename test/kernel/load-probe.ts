import { readFile } from "node:fs/promises";
import asc from "assemblyscript/asc";
import InlineVectors from "../../.build/inline-vectors.js";
import { shareConstants } from "../../.build/share-constants.js";
import config from "../../asconfig.json" with { type: "json" };

/** Compiles probe.ts with the kernel's own options. */
export async function compileProbe() {
  let binary;
  const { error, stderr } = await asc.main(["test/kernel/probe.ts", "--config", "probe.json"], {
    transforms: [InlineVectors],
    readFile: (name) =>
      name === "probe.json" ? JSON.stringify({ options: config.options }) : readFile(name, "utf8").catch(() => null),
    writeFile: (_name, contents) => {
      binary = contents;
    },
  });
  if (error) throw new Error(`${error.message}\n${stderr}`);
  return new WebAssembly.Module(shareConstants(binary));
}

/** A fresh instance, with `doubles(count)` to allocate a view whose `byteOffset` is its address. */
export function instantiate(module) {
  const { exports } = new WebAssembly.Instance(module);
  // Growth would empty earlier views, so it happens once.
  exports.memory.grow(1024);
  const doubles = (count) => new Float64Array(exports.memory.buffer, exports.__new(8 * (count + 8), 1), count);
  return { ...exports, doubles };
}
