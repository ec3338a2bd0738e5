// A worker's side of a thread.
import { expose, type Remote, wrap } from "comlink";
import { AsymbayesError } from "../errors.js";
import { loadKernel } from "../kernel/instance.js";
import { adoptKernel, isOwnKernel } from "../kernel/module.js";
import { type Outcome, outcomeOf } from "./outcome.js";
import { parent, workerFile } from "./platform.js";

export interface WorkerService {
  start(kernel: WebAssembly.Module, workerUrl?: string): Promise<Outcome<void>>;
  run(id: number, task: unknown): Promise<Outcome<unknown>>;
  stop(id: number): void;
}

function start(kernel: WebAssembly.Module, workerUrl?: string): void {
  if (!isOwnKernel(kernel))
    throw new AsymbayesError("LIMIT", `${workerUrl} is of another release. Serve this one's asymbayes/worker.js.`);
  adoptKernel(kernel);
  workerFile.url = workerUrl;
  // A thread that has no room for the kernel's memory fails here, before it is given a task.
  loadKernel();
}

/**
 * Makes this thread a worker that answers each task with `perform`. Its signal is aborted once nobody waits for the
 * task, and its callbacks are those that the task was sent with.
 */
export function serve<Task, Callbacks>(
  perform: (task: Task, signal: AbortSignal, callbacks: Remote<Callbacks>) => unknown,
): void {
  const controllers = new Map<number, AbortController>();
  // Callbacks share the port of the results, and so arrive before them. Comlink's `proxy` would open another.
  const callbacks = wrap(parent()) as unknown as Record<number, Remote<Callbacks>>;
  const service: WorkerService = {
    start: (kernel, workerUrl) => outcomeOf(() => start(kernel, workerUrl)),
    run(id, task) {
      const controller = new AbortController();
      controllers.set(id, controller);
      return outcomeOf(() => perform(task as Task, controller.signal, callbacks[id])).finally(() =>
        controllers.delete(id),
      );
    },
    stop: (id) => controllers.get(id)?.abort(),
  };
  expose(service, parent());
}
