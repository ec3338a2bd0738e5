// The one way in which AssemblyScript is compiled, for the package and for the tests.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import asc, { type Transform } from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";
import manifest from "../package.json" with { type: "json" };
import { ExportTypes } from "./export-types.js";
import { inlineVectors } from "./inline-vectors.js";
import { rotateLoops } from "./rotate-loops.js";
import { shareConstants } from "./share-constants.js";

export interface Compiled {
  readonly binary: Uint8Array;
  /** A TypeScript module that declares its exports. */
  readonly types: string;
  /** The name of a custom section, by which the library knows its own kernel from that of another release. */
  readonly stamp: string;
}

function stampOfSources(): string {
  const hash = createHash("sha256");
  const files = readdirSync("assembly", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  for (const file of files.sort()) hash.update(readFileSync(`assembly/${file}`));
  return `${manifest.name} ${manifest.version} ${hash.digest("hex").slice(0, 16)}`;
}

/** `target` is one of asconfig.json's. */
export async function compile(entry: string, target: "release" | "checked"): Promise<Compiled> {
  const exportTypes = new ExportTypes();
  let compiled = new Uint8Array();
  const { error } = await asc.main([entry, "--target", target, "--outFile", "kernel.wasm"], {
    stderr: process.stderr,
    transforms: [inlineVectors, rotateLoops, exportTypes] as object[] as Transform[],
    writeFile: (_, contents) => {
      compiled = contents as Uint8Array<ArrayBuffer>;
    },
  });
  if (error) throw new Error(`${entry} does not compile: ${error.message}`);

  // Keeps the names of functions, for stack traces and profilers.
  binaryen.setDebugInfo(true);
  const module = shareConstants(compiled);
  const stamp = stampOfSources();
  module.addCustomSection(stamp, new Uint8Array());
  return { binary: module.emitBinary(), types: exportTypes.text, stamp };
}
