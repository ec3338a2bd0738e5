// Where the address space is limited, the engine ends the whole process if a new thread finds no room. So threads
// then start one at a time, and each only if it fits.
import { AsymbayesError } from "../errors.js";
import { addressSpace, addressSpaceAdvice, HEADROOM } from "../kernel/address-space.js";

/** Bytes that a thread reserves for its code, stack and heap. */
const THREAD = 768 * 2 ** 20;

let lastStart: Promise<unknown> = Promise.resolve();

/** Calls `start`, which settles once its thread has reserved its memory or has died. */
export function admit(start: () => Promise<void>): Promise<void> {
  if (!addressSpace()) return start();
  const started = lastStart.then(() => {
    if ((addressSpace()?.free ?? Infinity) >= THREAD + HEADROOM) return start();
    throw new AsymbayesError("LIMIT", `There is no room for one: ${addressSpaceAdvice()}.`);
  });
  lastStart = started.catch(() => {});
  return started;
}
