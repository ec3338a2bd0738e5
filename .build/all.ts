// Runs the steps of the build whose sources are newer than their product, as make would.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { GENERATED } from "./generated.js";

const SHARED = [".build", "assembly", "package.json", "package-lock.json"];

// A product is a file that its step writes last, so a step that failed runs again.
const STEPS = [
  {
    script: "./kernel.js",
    sources: [...SHARED, "asconfig.json", "src/kernel/jobs.ts", "src/kernel/results.ts"],
    product: `${GENERATED}/binary.ts`,
  },
  { script: "./library.js", sources: [...SHARED, "src", "tsconfig.json"], product: "dist/table.d.ts" },
];

/** Folders count too, since a deleted file leaves its mark only there. */
function lastChange(path: string): number {
  const status = statSync(path, { throwIfNoEntry: false });
  const inside = status?.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(status?.mtimeMs ?? 0, ...inside);
}

for (const { script, sources, product } of STEPS) {
  if (sources.some((source) => lastChange(source) > lastChange(product))) await import(script);
}
