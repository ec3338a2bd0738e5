import { randomUUID } from "node:crypto";
import { Queue, QueueEvents } from "bullmq";
import { AsymbayesError } from "../errors.js";
import { optional, positiveNumber, readOptions } from "../options.js";
import type { Batch, Computed } from "../simulation/batch.js";
import { dispatch, type Executor } from "../simulation/executor.js";
import { fromText, type Message, messageOf, type Reply } from "./message.js";
import { connectTo, type QueueOptions, queue as queueName } from "./redis.js";

export interface ClusterOptions extends QueueOptions {
  /** Seconds that a batch waits while there is no worker or no Redis, before the call fails. Default 10. */
  readonly patience?: number;
}

/** To pass as the option `executor`. */
export interface Cluster extends Executor {
  /** Ends the connection, which keeps the process alive until then. */
  close(): Promise<void>;
}

interface Waiter {
  resolve(reply: Reply): void;
  reject(reason: unknown): void;
  /** When Redis took the batch. */
  since?: number;
}

/** Milliseconds that a batch aims at, and between two counts of the workers. */
const [BATCH, CENSUS] = [250, 500];
/** Milliseconds after which a batch is looked up, and how many are at each census. */
const [OVERDUE, LOOKUPS] = [2000, 32];
/** Batches are removed once they are read. This clears away those of a caller that has died. */
const ORPHANS = { age: 600 };

/**
 * Connects to the workers that share a Redis.
 *
 * @example await redundancy(m, { truth, n, executor: await connect("redis://127.0.0.1:6379") })
 */
export async function connect(url: string, options?: ClusterOptions): Promise<Cluster> {
  const { queue: name, patience } = readOptions(options, { queue: queueName, patience: optional(positiveNumber, 10) });
  const { redis, place, time, opening, closing } = await connectTo(url);
  // Results pass through the stream of events, so it is kept short.
  const queue = new Queue<Message, Reply>(name, { connection: redis, streams: { events: { maxLen: 4000 } } });
  // Read from now on, and not from whenever its own connection is made, so that no result is missed.
  const events = new QueueEvents(name, { connection: redis, lastEventId: `${time - 1}-0`, blockingTimeout: 3000 });
  // The library reconnects by itself, and the census notices if it cannot.
  queue.on("error", () => {});
  events.on("error", () => {});
  const end = () => closing(Promise.allSettled([events.close(), queue.close()]));
  // A connection that fails at its first attempt is never tried again.
  await opening(Promise.all([queue.waitUntilReady(), events.waitUntilReady()])).catch(async (error) => {
    await end();
    throw error;
  });

  const waiting = new Map<string, Waiter>();
  const fail = (message: string): void => {
    for (const { reject } of waiting.values()) reject(new AsymbayesError("OPTION", message));
  };
  let [threads, misses, isClosed] = [0, 0, false];

  async function count(): Promise<void> {
    const workers = (await queue.getWorkers()).filter(({ db }) => Number(db ?? 0) === (redis.options.db ?? 0));
    // A worker's name is its number of threads.
    threads = workers.reduce((sum, { rawname = "" }) => sum + (Number(rawname.split(":").at(-1)) || 1), 0);
    if (threads > 0) misses = 0;
  }

  const refuse = (jobId: string, reason: string): void =>
    waiting.get(jobId)?.reject(new AsymbayesError("OPTION", `A worker at ${place} did not run the job. ${reason}`));

  /** An event may be trimmed from the stream before it is read, and a Redis that restarts may forget a batch. */
  async function lookUp([jobId, { since = Infinity, resolve, reject }]: [string, Waiter]): Promise<void> {
    if (performance.now() - since < OVERDUE) return;
    if (!["completed", "failed", "unknown"].includes(await queue.getJobState(jobId))) return;
    const job = await queue.getJob(jobId);
    if (!job)
      reject(new AsymbayesError("OPTION", `Redis at ${place} has lost a batch, as at a restart. Run it again.`));
    else if (job.returnvalue) resolve(job.returnvalue);
    else if (job.finishedOn) refuse(jobId, job.failedReason);
  }

  const census = setInterval(() => {
    if (redis.status === "ready") Promise.allSettled([count(), ...[...waiting].slice(0, LOOKUPS).map(lookUp)]);
    misses = waiting.size > 0 ? misses + 1 : 0;
    if ((misses - 1) * CENSUS < 1000 * patience) return;
    const advice = "Start one with: asymbayes worker --redis URL";
    const lacksWorkers = redis.status === "ready" && threads === 0;
    fail(
      lacksWorkers
        ? `The queue ${name} at ${place} has no worker. ${advice}`
        : `Redis at ${place} has stopped answering.`,
    );
  }, CENSUS);
  count().catch(() => {});

  events.on("completed", ({ jobId, returnvalue }) => {
    // A result shows a worker too, where Redis does not let its clients be listed.
    misses = 0;
    waiting.get(jobId)?.resolve(returnvalue as unknown as Reply);
  });
  events.on("failed", ({ jobId, failedReason }) => refuse(jobId, failedReason));

  async function compute(batch: Batch, width: number, signal: AbortSignal): Promise<Computed> {
    if (isClosed) throw new AsymbayesError("OPTION", "The cluster has been closed.");
    const jobId = randomUUID();
    const options = { jobId, removeOnComplete: ORPHANS, removeOnFail: ORPHANS };
    const added = queue.add("batch", messageOf(batch, width), options);
    try {
      // `Job.waitUntilFinished` would do this, but leaves a rejection unhandled if Redis dies meanwhile.
      const reply = await new Promise<Reply>((resolve, reject) => {
        const waiter: Waiter = { resolve, reject };
        waiting.set(jobId, waiter);
        signal.addEventListener("abort", () => reject(signal.reason));
        added.then(
          () => Object.assign(waiter, { since: performance.now() }),
          ({ message }) => reject(new AsymbayesError("OPTION", `Redis at ${place} took no job. ${message}`)),
        );
      });
      const rows = fromText(reply.rows);
      if (rows.length === batch.count * width) return { rows, milliseconds: reply.milliseconds };
      throw new AsymbayesError("OPTION", `A worker at ${place} gave an answer of the wrong length.`);
    } finally {
      waiting.delete(jobId);
      // One that a worker holds cannot be removed, and becomes an orphan.
      added.then(() => queue.remove(jobId)).catch(() => {});
    }
  }

  return {
    open: (run) =>
      dispatch(run, () => ({
        width: 2 * Math.min(500, Math.max(1, threads)),
        milliseconds: BATCH,
        compute: (batch, signal) => compute(batch, run.experiment.width, signal),
      })),
    async close() {
      isClosed = true;
      clearInterval(census);
      fail("The cluster has been closed.");
      await end();
    },
  };
}
