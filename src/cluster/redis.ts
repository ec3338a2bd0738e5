import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { AsymbayesError } from "../errors.js";
import { optional, satisfying } from "../options.js";

export interface QueueOptions {
  /** The queue's name, so that several clusters can share a Redis. Default `"asymbayes"`. */
  readonly queue?: string;
}

export const queue = optional(
  satisfying<string>(
    "a name of letters, digits, - and _",
    (value) => typeof value === "string" && /^[\w-]+$/.test(value),
  ),
  "asymbayes",
);

export interface Connection {
  readonly redis: Redis;
  /** The host and port. It is all of the URL that a message may show, since the rest can hold a password. */
  readonly place: string;
  /** The options by which BullMQ uses this connection. */
  readonly shared: { readonly connection: Redis; readonly skipVersionCheck: boolean };
  /** Waits until what BullMQ has opened on it is ready. If that fails or takes too long, it ends in `OPTION`. */
  opening(ready: Promise<unknown>): Promise<void>;
  /** Gives BullMQ a moment to close in good order, for which it waits on Redis, and drops all its connections. */
  closing(closed: Promise<unknown>): Promise<void>;
}

/** Milliseconds to wait for Redis to answer at first and at the end, and between attempts to get it back. */
const [FIRST_ANSWER, LAST_ANSWER, RETRY] = [10_000, 1000, 500];

function readUrl(text: string): URL {
  try {
    const url = new URL(text);
    // ioredis decodes these, and throws on a stray %.
    decodeURIComponent(`${url.username}:${url.password}`);
    // It takes a query for its own options. And with more behind the host, that may be a piece of the password.
    if (/^rediss?:$/.test(url.protocol) && url.host && /^\/?\d*$/.test(url.pathname + url.search + url.hash))
      return url;
  } catch {}
  const form = "redis://[[user]:password@]host[:port][/database], with signs in the password percent-encoded";
  throw new AsymbayesError("OPTION", `The Redis URL must have the form ${form}.`);
}

export async function connectTo(url: string): Promise<Connection> {
  // Only in this spelling, with its scheme in lower case, does ioredis take rediss: for TLS.
  const { href, host: place } = readUrl(url);
  let isWanted = false;
  const retryStrategy = (): number | null => (isWanted ? RETRY : null);
  const redis = new Redis(href, {
    lazyConnect: true,
    enableReadyCheck: false,
    maxRetriesPerRequest: null,
    retryStrategy,
    disconnectTimeout: 0,
  });
  // BullMQ makes a duplicate for each command that blocks, and one that is left open keeps the process alive.
  const [all, duplicate] = [[redis], redis.duplicate.bind(redis)];
  redis.duplicate = ((override) => all[all.push(duplicate(override)) - 1]) as Redis["duplicate"];
  const end = (): void => {
    isWanted = false;
    for (const each of all) each.disconnect();
  };
  let cause: string | undefined;
  redis.on("error", ({ message }) => {
    cause ??= message;
  });

  async function opening(ready: Promise<unknown>): Promise<void> {
    try {
      await within(FIRST_ANSWER, ready);
      if (cause) throw new Error(cause);
    } catch (error) {
      end();
      const advice = "Check the URL, and that Redis is running";
      throw new AsymbayesError(
        "OPTION",
        `Cannot use Redis at ${place} (${cause ?? (error as Error).message}). ${advice}.`,
      );
    }
  }

  // A managed Redis may forbid INFO, from which BullMQ reads its version, and ioredis whether it is still loading.
  const info = redis.connect().then(() => redis.info("server").catch(() => ""));
  await opening(info);
  isWanted = true;
  const hasInfo = (await info) !== "";
  redis.options.enableReadyCheck = hasInfo;
  const shared = { connection: redis, skipVersionCheck: !hasInfo };
  return { redis, place, shared, opening, closing: (closed) => within(LAST_ANSWER, closed).then(end, end) };
}

async function within(milliseconds: number, work: Promise<unknown>): Promise<void> {
  const timer = new AbortController();
  const late = sleep(milliseconds, undefined, { signal: timer.signal }).then(() =>
    Promise.reject(new Error("no answer")),
  );
  await Promise.race([work, late]).finally(() => timer.abort());
}
