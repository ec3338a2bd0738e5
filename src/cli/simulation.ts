// What every command that simulates shares: its flags, a progress bar, and an answer to Ctrl-C.
import type { AsymbayesError } from "../errors.js";
import type { Theta } from "../model/values.js";
import type { FailedSize } from "../simulation/curve.js";
import type { Progress, SimulationOptions } from "../simulation/options.js";
import { measured } from "../text/digits.js";
import { parseNumber } from "../text/numbers.js";
import { type Table, tableOf } from "../text/table.js";
import { truthText } from "../text/tables/redundancy-profile.js";
import { job } from "./checkpoint/job.js";
import { queue, withExecutor, workers } from "./executor.js";
import { choice, flag, group } from "./input/input.js";
import { seed } from "./input/numbers.js";
import { progressBar } from "./output/progress.js";

/** In a profile, a finished estimate has its θ₀. */
type Estimate = Progress & { readonly truth?: Theta };

export class Interruption extends Error {
  constructor(readonly estimates: readonly Estimate[]) {
    super(`Interrupted${estimates.length > 0 ? ". These are the estimates so far" : " before any estimate"}.`);
  }

  table(): Table {
    return tableOf(this.estimates, {
      ...(this.estimates.some(({ truth }) => truth) && {
        truth: ({ truth }: Estimate) => (truth ? truthText(truth) : null),
      }),
      n: ({ n }) => n,
      estimate: ({ value, standardError }) => ({ value, error: standardError }),
      replicates: ({ replicates }) => replicates,
    });
  }
}

/** `onPoint` keeps a finished point of a curve or a profile for an interruption. */
type Work<Result> = (
  options: SimulationOptions,
  onPoint: (point: Omit<Estimate, "fraction"> | { failure: unknown }) => void,
) => Promise<Result>;

const progressText = ({ n, value, standardError, replicates }: Progress): string =>
  `n = ${n}: ${replicates > 0 ? measured({ value, error: standardError }).join(" ± ") : "planning"}`;

async function watch<Result>(work: Work<Result>, flags: SimulationOptions): Promise<Result> {
  const finished: Estimate[] = [];
  const latest = new Map<number, Progress>();
  const controller = new AbortController();
  const interrupt = (): void => controller.abort(new Interruption([...finished, ...latest.values()]));
  const bar = progressBar();

  function onProgress(progress: Progress): void {
    if (progress.replicates > 0) latest.set(progress.n, progress);
    bar.show(progress.fraction, progressText(progress));
  }

  const onPoint: Parameters<Work<Result>>[1] = (point) => {
    if ("failure" in point) return;
    const { truth, n, value, standardError, replicates } = point;
    latest.delete(n);
    finished.push({ ...(truth && { truth }), n, value, standardError, replicates, fraction: 1 });
  };

  // A second Ctrl-C finds no listener, and ends the process at once.
  process.once("SIGINT", interrupt);
  try {
    return await work({ ...flags, signal: controller.signal, onProgress }, onPoint);
  } finally {
    process.off("SIGINT", interrupt);
    bar.stop();
  }
}

export const method = choice("--method <name>", "how to find D_n (default: auto)", ["auto", "exact", "simulation"]);
export const samplingWith = <More extends string>(...more: More[]) =>
  choice("--sampling <name>", "what a replicate draws (default: auto)", ["auto", "observations", "counts", ...more]);
export const sampling = samplingWith<never>();

/** The sizes of a curve that failed, as a command reports them. */
export const failedSizes = (result: object | readonly object[]): [string, AsymbayesError][] =>
  ([result].flat() as (object | FailedSize)[]).flatMap((point) =>
    "failure" in point ? [[`n = ${point.n}`, point.failure]] : [],
  );

const FLAGS = {
  tolerance: flag("--tolerance <error>", "the standard error to reach (default: 0.001 for most figures)", parseNumber),
  replicates: flag("--replicates <count>", "a fixed number of replicates, in place of a tolerance", parseNumber),
  maxReplicates: flag("--max-replicates <count>", "give up after this many replicates (default: 1e7)", parseNumber),
  seed,
  workers,
  checkpoint: flag("--checkpoint <file>", "save the work in this file as it is done, and resume from it", String),
  redis: flag("--redis <url>", "compute on the workers that share this Redis", String),
  queue,
};

/** Runs a call of the library that may simulate, handing it the options that all such calls take. */
export const simulate = group(
  { ...FLAGS, job },
  ({ job, checkpoint, redis, queue, ...flags }) =>
    <Result>(work: Work<Result>) =>
      withExecutor({ job, checkpoint, redis, queue, workers: flags.workers }, (executor) =>
        watch(work, { ...flags, executor }),
      ),
);
