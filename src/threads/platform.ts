// All that differs between the threads of Node and of browsers.

/** Node's modules are asked for at run time, so that no bundler looks for them. */
const nodeThreads = () => globalThis.process?.getBuiltinModule?.("node:worker_threads");

export function cores(): number {
  const os = globalThis.process?.getBuiltinModule?.("node:os");
  return os?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

export interface Port {
  send(message: unknown): void;
  listen(receive: (message: never) => void): void;
}

/** Within a worker, Node's port has the web's interface too. */
const webPort = (target: Pick<Worker, "postMessage" | "addEventListener">): Port => ({
  send: (message) => target.postMessage(message),
  listen: (receive) => target.addEventListener("message", ({ data }) => receive(data as never)),
});

export interface Handle extends Port {
  /** Sets whether the thread keeps the process alive. */
  hold(held: boolean): void;
  terminate(): void;
}

/** Starts a script on a new thread. */
export function spawn(source: string, onDeath: (cause: unknown) => void): Handle {
  const node = nodeThreads();
  if (!node) {
    const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    const worker = new Worker(url);
    for (const event of ["message", "error"])
      worker.addEventListener(event, () => URL.revokeObjectURL(url), { once: true });
    worker.addEventListener("error", ({ message }) => onDeath(message ?? "the page forbids workers"));
    return { ...webPort(worker), hold() {}, terminate: () => worker.terminate() };
  }
  // The scripts that the process preloads are none of a worker's business.
  const worker = new node.Worker(source, { eval: true, execArgv: [] });
  // A message that cannot be read would leave its task waiting for ever.
  worker.on("error", onDeath).on("messageerror", onDeath);
  worker.on("exit", (code) => onDeath(`exit code ${code}`));
  return {
    send: (message) => worker.postMessage(message),
    listen: (receive) => worker.on("message", receive as () => void),
    hold: (held) => (held ? worker.ref() : worker.unref()),
    terminate: () => worker.terminate(),
  };
}

/** Within a worker, the way to the thread that started it. */
export const parent = (): Port => webPort((nodeThreads()?.parentPort ?? globalThis) as unknown as Worker);

/** A timer that does not keep the process alive. Gives the function that cancels it. */
export function after(milliseconds: number, act: () => void): () => void {
  const timer = setTimeout(act, milliseconds);
  timer.unref?.();
  return () => clearTimeout(timer);
}
