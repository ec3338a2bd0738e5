// Who works on a queue. Workers report in by a heartbeat: Redis's list of clients may be forbidden, and it goes on
// showing a process that has been stopped.
import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import type { Redis } from "ioredis";

/** Its key among those of the queue. */
export const ROSTER = "roster";

/** Milliseconds between two heartbeats, and after the last until a worker counts as gone. */
const [HEARTBEAT, SILENCE] = [500, 3000];

// Times are by Redis's clock, since those of the machines may disagree.
const EXPIRE = `
  local time = redis.call("TIME")
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  redis.call("ZREMRANGEBYSCORE", KEYS[1], "-inf", now - ${SILENCE})`;
const BEAT = `${EXPIRE}
  redis.call("ZADD", KEYS[1], now, ARGV[1])
  redis.call("PEXPIRE", KEYS[1], ${SILENCE})`;
const LIST = `${EXPIRE}
  return redis.call("ZRANGE", KEYS[1], 0, -1)`;

const NAME = /^(.*)\/(\d+)\/(\d+)\/\w+$/;

/** Host, process, threads and a random part. BullMQ records it on each job that the worker takes. */
export const newWorkerName = (threads: number): string =>
  [encodeURIComponent(hostname()), process.pid, threads, randomUUID().slice(0, 8)].join("/");

export const threadsOf = (worker: string): number => Number(NAME.exec(worker)?.[3] ?? 1);

/** The subject of a sentence about a worker. */
export function describe(worker: string): string {
  const [, host, pid] = NAME.exec(worker) ?? [];
  return pid
    ? `The worker on ${host} (process ${pid})`
    : "A worker of an earlier release, which does not give its host,";
}

/** Keeps a worker on the roster. Gives the function that takes it off. */
export function enrol(redis: Redis, key: string, worker: string): () => Promise<unknown> {
  let beating: Promise<unknown> | undefined;
  const beat = (): void => {
    beating ??= Promise.allSettled([redis.eval(BEAT, 1, key, worker)]).then(() => (beating = undefined));
  };
  beat();
  const timer = setInterval(beat, HEARTBEAT);
  return () => {
    clearInterval(timer);
    return redis.zrem(key, worker);
  };
}

export const liveWorkers = (redis: Redis, key: string): Promise<string[]> =>
  redis.eval(LIST, 1, key) as Promise<string[]>;
