// Runs the steps of the build whose sources are newer than their product, as make would.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const SHARED = [".build", "assembly", "package-lock.json"];

// A product is a file that its step writes last, so a step that failed runs again.
const STEPS = [
  {
    script: "build:kernel",
    sources: [...SHARED, "asconfig.json", "src/kernel/jobs.ts", "src/kernel/results.ts"],
    product: "src/kernel/generated/binary.ts",
  },
  { script: "build:library", sources: [...SHARED, "src", "tsconfig.json"], product: "dist/types/src/index.d.ts" },
];

/** Folders count too, since a deleted file leaves its mark only there. */
function lastChange(path) {
  const status = statSync(path, { throwIfNoEntry: false });
  const inside = status?.isDirectory() ? readdirSync(path).map((name) => lastChange(join(path, name))) : [];
  return Math.max(status?.mtimeMs ?? 0, ...inside);
}

for (const { script, sources, product } of STEPS) {
  if (sources.every((source) => lastChange(source) <= lastChange(product))) continue;
  const { status } = spawnSync(`npm run --silent ${script}`, { shell: true, stdio: "inherit" });
  if (status !== 0) process.exit(1);
}
