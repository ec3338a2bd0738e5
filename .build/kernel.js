// Compiles the kernel and embeds it as text, so that no bundler has to find a .wasm file.
import { readFileSync, writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";
import ColdCalls from "./cold-calls.js";
import InlineVectors from "./inline-vectors.js";
import { kernelText } from "./kernel-text.js";
import RotateLoops from "./rotate-loops.js";
import { shareConstants } from "./share-constants.js";

async function compile(flags, transforms) {
  const { error } = await asc.main(flags, { stdout: process.stdout, stderr: process.stderr, transforms });
  if (error) process.exit(1);
}

const [KERNEL, UNPACKER] = ["src/kernel/generated/kernel.wasm", "src/kernel/generated/unpack.wasm"];

await compile(process.argv.slice(2), [InlineVectors, RotateLoops, ColdCalls]);
await compile(["--config", ".build/unpack.json"]);

const kernel = shareConstants(readFileSync(KERNEL));
writeFileSync(KERNEL, kernel);
const text = JSON.stringify(`${readFileSync(UNPACKER, "base64")} ${kernelText(kernel)}`);
writeFileSync("src/kernel/generated/binary.ts", `export const KERNEL_TEXT: string = ${text};\n`);
