// Where a command's replicates are computed, and where they are saved.
import { AsymbayesError } from "../errors.js";
import type { Executor } from "../simulation/executor.js";
import { localExecutor } from "../simulation/local.js";
import { parseNumber } from "../text/numbers.js";
import { Checkpoint } from "./checkpoint/checkpoint.js";
import type { Job } from "./checkpoint/job.js";
import { say } from "./failure.js";
import { usingFile } from "./input/files.js";
import { flag } from "./input/input.js";

export const workers = flag("--workers <count>", "the most threads to use (default: one a core)", parseNumber);
export const queue = flag("--queue <name>", "the cluster's queue in Redis (default: asymbayes)", String);

/** It is loaded only when asked for, since its dependencies are optional. */
export async function loadCluster(): Promise<typeof import("../cluster/index.js")> {
  try {
    return await import("../cluster/index.js");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new AsymbayesError("OPTION", "--redis needs two more packages. Run: npm install bullmq ioredis");
  }
}

const onNotice = (message: string): void => say("note", message);

interface Flags {
  readonly job: Job;
  readonly workers?: number;
  readonly checkpoint?: string;
  readonly redis?: string;
  readonly queue?: string;
}

export async function withExecutor<Result>(
  { job, workers, checkpoint: path, redis, queue }: Flags,
  work: (executor?: Executor) => Promise<Result>,
): Promise<Result> {
  if (queue !== undefined && redis === undefined) throw new AsymbayesError("OPTION", "--queue needs --redis.");
  const cluster = redis === undefined ? undefined : await (await loadCluster()).connect(redis, { queue, onNotice });
  let checkpoint: Checkpoint | undefined;
  try {
    if (path !== undefined) {
      const inner = cluster ?? localExecutor(workers);
      checkpoint = await usingFile("open", path, () => new Checkpoint(path, job, inner, onNotice));
    }
    const result = await work(checkpoint ?? cluster);
    checkpoint?.sayUnused();
    return result;
  } finally {
    await cluster?.close();
    checkpoint?.close();
  }
}
