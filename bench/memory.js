// The peak memory of a job, each in a process of its own.
import { execFileSync } from "node:child_process";
import { evidence, model, redundancy, sample } from "asymbayes";
import { CAUCHY, STANDARD, short } from "./data.js";

export const FOOTPRINTS = [
  ...[10, 1e4, 1e9, 1e15].map((n) => ({
    name: `memory: redundancy, Cauchy, n = ${short(n)}`,
    under: 150,
    run: () => redundancy(model(CAUCHY), { truth: STANDARD, n, replicates: 4096, workers: 1 }),
  })),
  {
    name: "memory: evidence, Cauchy, n = 1e7 (80 MB of data)",
    under: 2 * 80 + 100,
    run: () => evidence(model(CAUCHY), sample("cauchy(0, 1)", { n: 1e7 })),
  },
];

export function peakMegabytes(name) {
  const script = `const { FOOTPRINTS } = await import(process.argv[1]);
    await FOOTPRINTS.find(({ name }) => name === process.argv[2]).run();
    process.stdout.write(String(process.resourceUsage().maxRSS));`;
  const kibibytes = execFileSync(process.execPath, ["--input-type=module", "-e", script, import.meta.url, name]);
  return (Number(kibibytes) * 1024) / 1e6;
}
