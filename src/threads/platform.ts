// All that differs between the threads of Node and of browsers.
import type { Endpoint } from "comlink";

/** Node's modules are asked for at run time, so that no bundler looks for them. */
const nodeThreads = () => globalThis.process?.getBuiltinModule?.("node:worker_threads");

export function cores(): number {
  const os = globalThis.process?.getBuiltinModule?.("node:os");
  return os?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

/** The address of `worker.js`, once `init` has given one. It then stands in for every embedded script. */
export const workerFile: { url?: string } = {};

/** Workers start workers of their own, for which a relative address would mean something else. */
export function absoluteAddress(address: string): string {
  const urls = globalThis.process?.getBuiltinModule?.("node:url");
  if (urls && !/^\w{2,}:/.test(address)) return urls.pathToFileURL(address).href;
  return new URL(address, globalThis.document?.baseURI ?? globalThis.location?.href).href;
}

/** A script's text, or its address. */
export type Script = string | URL;

export interface Handle {
  readonly endpoint: Endpoint;
  /** Sets whether the thread keeps the process alive. */
  hold(held: boolean): void;
  terminate(): void;
}

type OnDeath = (cause: unknown) => void;

function spawnOnWeb(script: Script, onDeath: OnDeath): Handle {
  const isText = typeof script === "string";
  const url = isText ? URL.createObjectURL(new Blob([script], { type: "text/javascript" })) : script.href;
  const worker = new Worker(url, { type: isText ? "classic" : "module" });
  for (const event of isText ? ["message", "error"] : [])
    worker.addEventListener(event, () => URL.revokeObjectURL(url), { once: true });
  worker.addEventListener("error", ({ message }) => onDeath(message ?? "its script was not loaded"));
  return { endpoint: worker, hold() {}, terminate: () => worker.terminate() };
}

/** Starts a script on a new thread. */
export function spawn(script: Script, onDeath: OnDeath): Handle {
  const node = nodeThreads();
  if (!node) return spawnOnWeb(script, onDeath);
  // The scripts that the process preloads are none of a worker's business.
  const worker = new node.Worker(script, { eval: typeof script === "string", execArgv: [] });
  // A message that cannot be read would leave its task waiting for ever.
  worker.on("error", onDeath).on("messageerror", onDeath);
  worker.on("exit", (code) => onDeath(`exit code ${code}`));
  const endpoint: Endpoint = {
    postMessage: (message) => worker.postMessage(message),
    addEventListener: (_, listener) =>
      worker.on("message", (data) => (listener as EventListener)({ data } as MessageEvent)),
    // Its listeners end with the worker.
    removeEventListener() {},
  };
  return { endpoint, hold: (held) => (held ? worker.ref() : worker.unref()), terminate: () => worker.terminate() };
}

/** Within a worker, the way to the thread that started it. Node's port has the web's interface too. */
export const parent = (): Endpoint => (nodeThreads()?.parentPort ?? globalThis) as Endpoint;

/** A timer that does not keep the process alive. Gives the function that cancels it. */
export function after(milliseconds: number, act: () => void): () => void {
  const timer = setTimeout(act, milliseconds);
  timer.unref?.();
  return () => clearTimeout(timer);
}
