// Compiles the kernel and embeds it as text, so that no bundler has to find a .wasm file.
import { readFileSync, writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";
import InlineVectors from "./inline-vectors.js";
import { shareConstants } from "./share-constants.js";

const { error } = await asc.main(process.argv.slice(2), {
  stdout: process.stdout,
  stderr: process.stderr,
  transforms: [InlineVectors],
});
if (error) process.exit(1);

const base64 = Buffer.from(shareConstants(readFileSync("src/kernel/generated/kernel.wasm"))).toString("base64");
writeFileSync("src/kernel/generated/binary.ts", `export const KERNEL_BASE64: string = "${base64}";\n`);
