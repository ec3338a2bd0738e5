// Compiles the kernel and embeds it as text, so that no bundler has to find a .wasm file.
import { readFileSync, writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";
import ColdCalls from "./cold-calls.js";
import InlineVectors from "./inline-vectors.js";
import { kernelText } from "./kernel-text.js";
import { shareConstants } from "./share-constants.js";

const { error } = await asc.main(process.argv.slice(2), {
  stdout: process.stdout,
  stderr: process.stderr,
  transforms: [InlineVectors, ColdCalls],
});
if (error) process.exit(1);

const text = JSON.stringify(kernelText(shareConstants(readFileSync("src/kernel/generated/kernel.wasm"))));
writeFileSync("src/kernel/generated/binary.ts", `export const KERNEL_TEXT: string = ${text};\n`);
