import { defineConfig } from "vitest/config";

/** The files that take over about two seconds of a core, bar a few that the quick tier needs for its breadth. */
const SLOW = [
  "applications/coding/context-tree",
  "applications/portfolio/{bayes,parametric}",
  "applications/testing/{composite,factor-design}",
  "asymptotics/{learning-coefficient,minimax,mutual-information,redundancy,traps}",
  "background/stoppable",
  "calibration/*",
  "cli/{analyses,applications,checkpoint,checkpoint-file,clock,commands,covariates,files,flags,manual,model-data,plot,portfolios,rows,set}",
  "consistency/uniform-test",
  "inference/{applied,extremes,hard-posteriors,importance,loo,many-peaks,many-rows,median-regression,nodes,textbook}",
  "kernel/{math,random}",
  "lab/{command,presets}",
  "model/graph/expressions",
  "model/model",
  "robustness/{arguments,names,state}",
  "simulation/{kinks,multilevel,long-runs,singular}",
  "stored/stored",
  "truth/{rows,series}",
  "threads/{address-space,threads}",
].map((name) => `test/${name}.test.ts`);

const TIERS = {
  quick: { include: ["test/**/*.test.ts"], exclude: [...SLOW, "test/{checked,integration}/**"] },
  slow: { include: SLOW },
};

// A project does not inherit `--mode`, by which some tests run in full.
export default defineConfig(({ mode }) => ({
  test: {
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: "100%",
    projects: Object.entries(TIERS).map(([name, files]) => ({ mode, test: { name, testTimeout: 60_000, ...files } })),
  },
}));
