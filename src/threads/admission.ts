// Where the address space is limited, the engine ends the whole process if a new thread finds no room. So threads
// then start one at a time, and each only if it fits.
import { AsymbayesError } from "../errors.js";
import { addressSpace, addressSpaceAdvice } from "../kernel/address-space.js";

/** Bytes that a thread reserves for its code, stack and heap, and that must be left for all heaps to grow into. */
const [THREAD, HEADROOM] = [768 * 2 ** 20, 192 * 2 ** 20];

let lastStart: Promise<unknown> = Promise.resolve();

function checkRoom(bytes: number): void {
  if ((addressSpace()?.free ?? Infinity) >= bytes) return;
  throw new AsymbayesError("LIMIT", `There is no room for a thread: ${addressSpaceAdvice()}.`);
}

/** Calls `start`, which settles once its thread has reserved its memory or has died. Rejects if the thread must not stay. */
export function admit(start: () => Promise<void>): Promise<void> {
  if (!addressSpace()) return start();
  const started = lastStart.then(async () => {
    checkRoom(THREAD + HEADROOM);
    await start();
    checkRoom(HEADROOM);
  });
  lastStart = started.catch(() => {});
  return started;
}
