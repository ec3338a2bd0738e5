// Bundles the worker into a string, for code that runs from src/, as tests do. The package needs none (core.js).
import { writeFileSync } from "node:fs";
import { build } from "rolldown";
import { OPTIONS } from "./bundling.js";

export async function embedWorker() {
  const [{ code }] = (
    await build({
      ...OPTIONS,
      input: "src/index.ts",
      output: { format: "iife", name: "worker", minify: true, comments: false },
      write: false,
    })
  ).output;
  const source = `"use strict";(function __library(__kernel){${code}})()`;
  writeFileSync("src/kernel/generated/worker.ts", `export const SOURCE: string = ${JSON.stringify(source)};\n`);
}
