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
  /** The time by Redis's clock when it first answered, in milliseconds, rounded down to a second. */
  readonly time: number;
  /** Drops the connection, and keeps its duplicates from coming back. */
  end(): void;
}

/** Milliseconds to wait for Redis to answer at first, and between attempts to get it back. */
const [FIRST_ANSWER, RETRY] = [5000, 500];

export async function connectTo(url: string): Promise<Connection> {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // With an @ behind the host, a piece of the password has been taken for the host.
  const isSound = parsed?.host && !/@/.test(parsed.pathname + parsed.search + parsed.hash);
  if (!isSound || !/^rediss?:$/.test(parsed.protocol) || /%(?![\da-f]{2})/i.test(url)) {
    const form = "redis://[[user]:password@]host[:port][/database], with signs in the password percent-encoded";
    throw new AsymbayesError("OPTION", `The Redis URL must have the form ${form}.`);
  }
  let isWanted = false;
  const retryStrategy = (): number | null => (isWanted ? RETRY : null);
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy, disconnectTimeout: 0 });
  const end = (): void => {
    isWanted = false;
    redis.disconnect();
  };
  let cause: string | undefined;
  redis.on("error", ({ message }) => {
    cause ??= message;
  });
  let time: number;
  const timer = setTimeout(end, FIRST_ANSWER);
  try {
    await redis.connect();
    time = 1000 * Number((await redis.time())[0]);
    if (cause) throw new Error(cause);
  } catch {
    end();
    const advice = "Check the URL, and that Redis is running";
    throw new AsymbayesError("OPTION", `Cannot use Redis at ${parsed.host} (${cause ?? "no answer"}). ${advice}.`);
  } finally {
    clearTimeout(timer);
  }
  isWanted = true;
  return { redis, place: parsed.host, time, end };
}
