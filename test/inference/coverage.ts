// npx tsx test/inference/coverage.ts RUNS TOLERANCE [FIRST SEED] [KIND], after a build: how often importance sampling's
// error holds.
import { evidence, model } from "../../dist/index.js";
import { KINDS } from "./known-evidence.js";

const [runs, tolerance, first = 1] = process.argv.slice(2, 5).map(Number);

/** By how many of its errors a run is off, or null where it is refused. */
function missOf({ text, data, exact }) {
  try {
    const { logEvidence, error } = evidence(model(text), data, { method: "importance", tolerance });
    return Math.abs(logEvidence - exact) / error;
  } catch (error) {
    if (error.code === "CONVERGENCE") return null;
    throw error;
  }
}

for (const [kind, make] of Object.entries(KINDS).filter(([kind]) => kind.includes(process.argv[5] ?? ""))) {
  const ratios = Array.from({ length: runs }, (_, run) => missOf(make(first + run))).filter((ratio) => ratio !== null);
  const covered = ratios.filter((ratio) => ratio <= 1).length;
  const worst = `at worst ${Math.max(...ratios).toFixed(2)} errors off`;
  console.log(`${kind}: ${covered} of ${ratios.length} covered, ${worst}, ${runs - ratios.length} refused`);
}
