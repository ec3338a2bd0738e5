// The limit that `ulimit -v` sets. Linux is the system that enforces it.

/** In bytes. */
export interface AddressSpace {
  readonly limit: number;
  readonly free: number;
}

/** Bytes that are left for the heaps to grow into. The engine ends the process if they cannot. */
export const HEADROOM: number = 160 * 2 ** 20;

const FLAG = "--disable-wasm-trap-handler";

function figureIn(file: string, pattern: RegExp): number {
  try {
    const fs = globalThis.process?.getBuiltinModule?.("node:fs");
    return Number(fs?.readFileSync(`/proc/self/${file}`, "latin1").match(pattern)?.[1]);
  } catch {
    return NaN;
  }
}

/** It is undefined where there is no limit. */
export function addressSpace(): AddressSpace | undefined {
  const limit = figureIn("limits", /^Max address space +(\d+)/m);
  return limit > 0 ? { limit, free: limit - 1024 * figureIn("status", /^VmSize:\s+(\d+)/m) } : undefined;
}

/** Without its trap handler, a WebAssembly memory reserves nearly all that is free. This holds some back meanwhile. */
export function leavingHeadroom<Value>(reserve: () => Value): Value {
  if (!addressSpace()) return reserve();
  const placeholder = new ArrayBuffer(HEADROOM);
  try {
    return reserve();
  } finally {
    // A buffer that is transferred to a closed port is freed at once, and not at some later collection.
    const { port1 } = new MessageChannel();
    port1.close();
    port1.postMessage(null, [placeholder]);
  }
}

/** What to tell a user whose memory ran out, if the limit may be why. */
export function addressSpaceAdvice(): string | undefined {
  const space = addressSpace();
  if (!space) return undefined;
  const limit = `ulimit -v limits this process to ${(space.limit / 2 ** 30).toFixed(1)} GB of address space`;
  if (`${process.execArgv} ${process.env.NODE_OPTIONS}`.includes(FLAG)) return `${limit}. Raise the limit`;
  const cause = `Node reserves 10 GB for each thread's WebAssembly unless it is given ${FLAG}`;
  return `${limit}, and ${cause}. Set NODE_OPTIONS=${FLAG}, or raise the limit`;
}
