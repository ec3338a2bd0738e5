// Bundles each worker into a string, since a worker's URL survives neither every bundler nor a change of origin.
import { writeFileSync } from "node:fs";
import { build } from "rolldown";
import { optionsWith } from "./bundling.js";

/** The second is for code that runs from src/, as tests do. In the package its place is taken by core.js. */
const WORKERS = { simulation: "src/simulation/worker.ts", background: "src/background/worker.ts" };

/** A worker is sent the compiled kernel, and makes no background calls of its own. */
const LEFT_OUT = { binary: 'export const KERNEL_TEXT = "";', "background-worker": 'export const SOURCE = "";' };

export async function embedWorkers() {
  for (const [name, input] of Object.entries(WORKERS)) {
    const output = { format: "iife", strict: true, minify: true, comments: false };
    const [{ code }] = (await build({ ...optionsWith(LEFT_OUT), input, output, write: false })).output;
    writeFileSync(`src/kernel/generated/${name}-worker.ts`, `export const SOURCE: string = ${JSON.stringify(code)};\n`);
  }
}
