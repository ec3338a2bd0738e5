// The limit that `ulimit -v` sets. Linux is the system that enforces it.

/** In bytes. */
export interface AddressSpace {
  readonly limit: number;
  readonly free: number;
}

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

/** What to tell a user whose memory ran out, if the limit may be why. */
export function addressSpaceAdvice(): string | undefined {
  const space = addressSpace();
  if (!space) return undefined;
  const limit = `ulimit -v limits this process to ${(space.limit / 2 ** 30).toFixed(1)} GB of address space`;
  const cause = "Node reserves 10 GB for each thread's WebAssembly unless it is given --disable-wasm-trap-handler";
  return `${limit}, and ${cause}. Set NODE_OPTIONS=--disable-wasm-trap-handler, or raise the limit`;
}
