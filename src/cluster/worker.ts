import { setTimeout as sleep } from "node:timers/promises";
import { type Job, WaitingError, Worker } from "bullmq";
import { optional, positiveNumber, readOptions, wholeNumber } from "../options.js";
import type { Computed } from "../simulation/batch.js";
import { pool } from "../simulation/local.js";
import { cores } from "../threads/platform.js";
import { MOST_DEATHS } from "./faults.js";
import { Inbox } from "./inbox.js";
import { type Envelope, readMessage, toText } from "./message.js";
import { connectTo, type QueueOptions, queue } from "./redis.js";
import { enrol, newWorkerName, ROSTER } from "./roster.js";

export interface WorkerOptions extends QueueOptions {
  /** How many threads compute. Default: one a core. */
  readonly workers?: number;
  /** Seconds after which a batch is given up. One aims at a quarter of a second. Default 600. */
  readonly timeLimit?: number;
}

export interface ClusterWorker {
  /** The host and port of its Redis. */
  readonly place: string;
  /** Finishes the batches in hand, and stops. */
  close(): Promise<void>;
}

const CHECKS = { queue, workers: optional(wholeNumber(1, 1024)), timeLimit: optional(positiveNumber, 600) };

/** A dead worker's batch goes to another within about 15 s. */
const STALLS = { lockDuration: 10_000, stalledInterval: 2500, maxStalledCount: MOST_DEATHS };
/** Milliseconds that a worker takes no batch after it has passed one on, so that another gets to it first. */
const STAND_BACK = 250;

/** Computes batches for every caller that shares this Redis, until it is closed. */
export async function startWorker(url: string, options?: WorkerOptions): Promise<ClusterWorker> {
  const { queue: name, workers = cores(), timeLimit } = readOptions(options, CHECKS);
  const { redis, place, shared, opening, closing } = await connectTo(url);
  const self = newWorkerName(workers);

  // The kernel trusts a job, so one runs only on a thread that can be ended, in memory that is then discarded.
  async function compute({ width, ...batch }: ReturnType<typeof readMessage>): Promise<Computed> {
    const limit = AbortSignal.timeout(Math.min(2 ** 31 - 1, Math.ceil(1000 * timeLimit)));
    pool.grow(workers);
    const computed = await pool.run(batch, workers, limit).catch((error) => {
      throw error === limit.reason
        ? new Error(`A batch took over ${timeLimit} s. Raise the worker's time limit.`)
        : error;
    });
    if (computed.rows.length === batch.count * width) return computed;
    throw new Error("The job does not give the rows that it declares.");
  }

  async function perform(job: Job<Partial<Envelope> | null>, token?: string): Promise<void> {
    const { id = "", caller, avoid, ...message } = job.data ?? {};
    const inbox = new Inbox(redis, worker, `${caller}`);
    if (caller && !(await inbox.isOpen())) return;
    if (avoid?.includes(self)) {
      await job.moveToWait(token);
      await sleep(STAND_BACK);
      throw new WaitingError();
    }
    const computing = compute(readMessage(message)).finally(() => inHand.delete(computing));
    inHand.add(computing);
    const { rows, milliseconds } = await computing;
    await inbox.deliver({ id, worker: self, rows: toText(rows), milliseconds });
  }

  const inHand = new Set<Promise<Computed>>();
  const worker: Worker = new Worker(name, perform, { ...shared, concurrency: workers, name: self, ...STALLS });
  // It reconnects by itself, for as long as it takes.
  worker.on("error", () => {});
  await opening(worker.waitUntilReady()).catch(async (error) => {
    await closing(worker.close(true));
    throw error;
  });
  const resign = enrol(redis, worker.toKey(ROSTER), self);
  return {
    place,
    async close() {
      const closed = worker.close();
      while (inHand.size > 0) await Promise.allSettled(inHand);
      await closing(Promise.all([closed, resign()]));
    },
  };
}
