// The peak memory of a job, each in a process of its own. A job is plain JavaScript, so that no compiler is weighed.
import { execFileSync } from "node:child_process";
import { CAUCHY, STANDARD, short } from "./data.js";

export interface Footprint {
  readonly name: string;
  /** The goal, in megabytes. */
  readonly under: number;
  readonly job: string;
}

export const FOOTPRINTS: Footprint[] = [
  ...[10, 1e4, 1e9, 1e15].map((n) => ({
    name: `memory: redundancy, Cauchy, n = ${short(n)}`,
    under: 150,
    job: `redundancy(cauchy, ${JSON.stringify({ truth: STANDARD, n, replicates: 4096, workers: 1 })})`,
  })),
  {
    name: "memory: evidence, Cauchy, n = 1e7 (80 MB of data)",
    under: 2 * 80 + 100,
    job: 'evidence(cauchy, sample("cauchy(0, 1)", { n: 1e7 }))',
  },
];

export function peakMegabytes({ job }: Footprint): number {
  const script = `import { evidence, model, redundancy, sample } from "asymbayes";
    const cauchy = model("${CAUCHY}");
    await ${job};
    process.stdout.write(String(process.resourceUsage().maxRSS));`;
  const kibibytes = execFileSync(process.execPath, ["--input-type=module", "-e", script]);
  return (Number(kibibytes) * 1024) / 1e6;
}
