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

// Hexadecimal digits line up with the bytes, so that they compress an eighth better than base64.
const hex = Buffer.from(shareConstants(readFileSync("src/kernel/generated/kernel.wasm"))).toString("hex");
writeFileSync("src/kernel/generated/binary.ts", `export const KERNEL_HEX: string = "${hex}";\n`);
