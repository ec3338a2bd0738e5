import { spawn } from "node:child_process";
import { once } from "node:events";
import { model, type RedundancyOptions, redundancy } from "asymbayes";
import type { Case } from "../case.js";
import { CAUCHY, STANDARD } from "../data.js";

const job = (replicates: number, workers?: number): RedundancyOptions => ({
  truth: STANDARD,
  n: 1e4,
  replicates,
  workers,
});
const simulate = (options: RedundancyOptions) => async () => redundancy(model(CAUCHY), options);

/** About two seconds on one worker. */
const LONG = 262_144;

const FIRST_EVIDENCE = `import { evidence, model } from "asymbayes";
  console.log(evidence(model("${CAUCHY}"), [0.3, -1.2, 4, 0.8]).logEvidence);`;

/** Where extra certificates are named, Node takes tens of milliseconds to read them before any script runs. */
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

/** Runs until the script's output arrives. The process is then ended, so that it does not slow the next. */
const node = (script: string) => async () => {
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], { env });
  await once(child.stdout, "data");
  child.kill();
};

export const PROCESSES: Case[] = [
  {
    name: `threads: ${LONG} replicates on two workers`,
    against: "one",
    speedup: 1.8,
    // A run this long is timed only once, so a shorter one warms the workers and this thread.
    async prepare() {
      for (const workers of [2, 1]) await simulate(job(LONG / 4, workers))();
      return { run: simulate(job(LONG, 2)), beside: simulate(job(LONG, 1)) };
    },
  },
  {
    name: "threads: 256 replicates, with the default workers",
    against: "one",
    prepare: () => ({ run: simulate(job(256)), beside: simulate(job(256, 1)) }),
  },
  {
    name: "a fresh Node process, to its first evidence",
    against: "one that does nothing",
    under: 120,
    prepare: () => ({ run: node(FIRST_EVIDENCE), beside: node("console.log(0)") }),
  },
];
