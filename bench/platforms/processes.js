import { execFileSync } from "node:child_process";
import { model, redundancy } from "asymbayes";
import { CAUCHY, STANDARD } from "../data.js";

const job = (replicates, workers) => ({ truth: STANDARD, n: 1e4, replicates, workers });
const simulate = (options) => async () => redundancy(model(CAUCHY), options);

/** Enough to repay starting a thread many times over. */
const LONG = 65_536;

const FIRST_EVIDENCE = `import { evidence, model } from "asymbayes"; evidence(model("${CAUCHY}"), [0.3, -1.2, 4, 0.8]);`;
const node = (script) => () => execFileSync(process.execPath, ["--input-type=module", "-e", script]);

export const PROCESSES = [
  {
    name: `threads: ${LONG} replicates on two workers`,
    against: "one",
    speedup: 1.8,
    prepare: () => ({ run: simulate(job(LONG, 2)), beside: simulate(job(LONG, 1)) }),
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
    prepare: () => ({ run: node(FIRST_EVIDENCE), beside: node("") }),
  },
];
