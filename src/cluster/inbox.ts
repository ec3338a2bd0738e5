// Results go to a list of the caller's own. What a BullMQ job returns is copied into the queue's stream of events,
// which never expires.
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import type { Reply } from "./message.js";

/** Milliseconds for which an inbox outlasts the last sign of its caller. */
export const LEASE = 30_000;
/** Seconds that one read waits, and the most replies that it takes. */
const [WAIT, MOST_REPLIES] = [3, 256];

// The first key is the lease, and the second the list.
const RENEW = `
  redis.call("PEXPIRE", KEYS[2], ${LEASE})
  if redis.call("PEXPIRE", KEYS[1], ${LEASE}) == 1 then return 1 end
  redis.call("SET", KEYS[1], "", "PX", ${LEASE})
  return 0`;
const DELIVER = `
  local left = redis.call("PTTL", KEYS[1])
  if left <= 0 then return end
  redis.call("RPUSH", KEYS[2], ARGV[1])
  redis.call("PEXPIRE", KEYS[2], left)`;

export class Inbox {
  /** Why the last read failed, if it did. */
  failure?: unknown;
  private readonly lease: string;
  private readonly list: string;

  constructor(
    private readonly redis: Redis,
    queue: { toKey(name: string): string },
    caller: string,
  ) {
    this.lease = queue.toKey(`caller:${caller}`);
    this.list = `${this.lease}:replies`;
  }

  /** Opens it, or keeps it open. Says whether it was open. */
  async renew(): Promise<boolean> {
    return (await this.redis.eval(RENEW, 2, this.lease, this.list)) === 1;
  }

  async isOpen(): Promise<boolean> {
    return (await this.redis.exists(this.lease)) === 1;
  }

  /** A reply to a caller that has gone is dropped. */
  async deliver(reply: Reply): Promise<void> {
    await this.redis.eval(DELIVER, 2, this.lease, this.list, JSON.stringify(reply));
  }

  /** Passes on each reply until the signal is aborted. `reader` is a connection that may block. */
  async listen(reader: Redis, signal: AbortSignal, onReply: (reply: Reply) => void): Promise<void> {
    while (!signal.aborted) {
      try {
        const first = await reader.blpop(this.list, WAIT);
        this.failure = undefined;
        if (!first) continue;
        const rest = await reader.lpop(this.list, MOST_REPLIES);
        for (const text of [first[1], ...(rest ?? [])]) onReply(JSON.parse(text));
      } catch (error) {
        this.failure = error;
        await sleep(500, undefined, { ref: false });
      }
    }
  }

  async close(): Promise<void> {
    await this.redis.del(this.lease, this.list);
  }
}
