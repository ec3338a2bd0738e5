import { type Job, UnrecoverableError, Worker } from "bullmq";
import { optional, positiveNumber, readOptions, wholeNumber } from "../options.js";
import { pool } from "../simulation/local.js";
import { cores } from "../threads/platform.js";
import { type Reply, readMessage, toText } from "./message.js";
import { connectTo, type QueueOptions, queue } from "./redis.js";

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
const STALLS = { lockDuration: 10_000, stalledInterval: 2500, maxStalledCount: 5 };

/** Computes batches for every caller that shares this Redis, until it is closed. */
export async function startWorker(url: string, options?: WorkerOptions): Promise<ClusterWorker> {
  const { queue: name, workers = cores(), timeLimit } = readOptions(options, CHECKS);
  const { redis, place, opening, closing } = await connectTo(url);

  // The kernel trusts a job, so one runs only on a thread that can be ended, in memory that is then discarded.
  async function perform({ data }: Job): Promise<Reply> {
    const limit = AbortSignal.timeout(Math.min(2 ** 31 - 1, Math.ceil(1000 * timeLimit)));
    try {
      const { width, ...batch } = readMessage(data);
      pool.grow(workers);
      const { rows, milliseconds } = await pool.run(batch, workers, limit);
      if (rows.length !== batch.count * width) throw new Error("The job does not give the rows that it declares.");
      return { rows: toText(rows), milliseconds };
    } catch (error) {
      const late = `A batch took over ${timeLimit} s. Raise the worker's time limit.`;
      throw new UnrecoverableError(error === limit.reason ? late : (error as Error).message);
    }
  }

  const inHand = new Set<Promise<Reply>>();
  function take(job: Job): Promise<Reply> {
    const reply = perform(job).finally(() => inHand.delete(reply));
    inHand.add(reply);
    return reply;
  }

  const worker = new Worker(name, take, { connection: redis, concurrency: workers, name: `${workers}`, ...STALLS });
  // It reconnects by itself, for as long as it takes.
  worker.on("error", () => {});
  await opening(worker.waitUntilReady()).catch(async (error) => {
    await closing(worker.close(true));
    throw error;
  });
  return {
    place,
    async close() {
      const closed = worker.close();
      while (inHand.size > 0) await Promise.allSettled(inHand);
      await closing(closed);
    },
  };
}
