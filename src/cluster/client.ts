import { Queue } from "bullmq";
import { callback, optional, positiveNumber, readOptions } from "../options.js";
import { dispatch, type Executor } from "../simulation/executor.js";
import type { Faults } from "./faults.js";
import type { Envelope } from "./message.js";
import { connectTo, type QueueOptions, queue as queueName } from "./redis.js";
import { EVENTS, Session } from "./session.js";

export interface ClusterOptions extends QueueOptions {
  /** Seconds that a batch waits while no worker can run it or Redis is silent, before the call fails. Default 10. */
  readonly patience?: number;
  /** Hears once of each worker that fails while others carry on. */
  readonly onNotice?: (message: string) => void;
}

/** To pass as the option `executor`. */
export interface Cluster extends Executor {
  /** Ends the connection, which keeps the process alive until then. */
  close(): Promise<void>;
}

/** Milliseconds that a batch aims at. */
const BATCH = 250;

const CHECKS = {
  queue: queueName,
  patience: optional(positiveNumber, 10),
  onNotice: optional(callback<(message: string) => void>()),
};

/**
 * Connects to the workers that share a Redis.
 *
 * @example await redundancy(m, { truth, n, executor: await connect("redis://127.0.0.1:6379") })
 */
export async function connect(url: string, options?: ClusterOptions): Promise<Cluster> {
  const { queue: name, patience, onNotice } = readOptions(options, CHECKS);
  const connection = await connectTo(url);
  const { redis, shared, opening, closing } = connection;
  const queue = new Queue<Envelope>(name, { ...shared, streams: { events: { maxLen: EVENTS } } });
  // The library reconnects by itself, and the session notices if it cannot.
  queue.on("error", () => {});
  const session = new Session(connection, queue, patience, onNotice);
  const close = (): Promise<void> => closing(session.close().then(() => queue.close()));
  async function start(): Promise<void> {
    // Earlier releases left their results among the events, which may have filled Redis.
    await redis.xtrim(queue.toKey("events"), "MAXLEN", 0);
    await queue.waitUntilReady();
    await session.start();
  }
  await opening(start()).catch(async (error) => {
    await close();
    throw error;
  });

  return {
    open(run) {
      const faults: Faults = new Map();
      return dispatch(run, () => ({
        width: 2 * Math.min(500, Math.max(1, session.threads)),
        milliseconds: BATCH,
        compute: (batch, signal) => session.compute(batch, run.experiment.width, faults, signal),
      }));
    },
    close,
  };
}
