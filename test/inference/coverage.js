// node test/inference/coverage.js RUNS TOLERANCE, after a build: how often importance sampling's error holds.
import { evidence, model } from "../../dist/index.js";
import { KINDS } from "./known-evidence.js";

const [runs, tolerance] = process.argv.slice(2).map(Number);
for (const [kind, make] of Object.entries(KINDS)) {
  const m = model(make(1).text);
  const ratios = Array.from({ length: runs }, (_, run) => {
    const { data, exact } = make(1 + run);
    const { logEvidence, error } = evidence(m, data, { method: "importance", tolerance });
    return Math.abs(logEvidence - exact) / error;
  });
  const covered = ratios.filter((ratio) => ratio <= 1).length;
  console.log(`${kind}: ${covered} of ${runs} covered, at worst ${Math.max(...ratios).toFixed(2)} errors off`);
}
