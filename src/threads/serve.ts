// A worker's side of a thread.
import { adoptKernel, loadKernel } from "../kernel/instance.js";
import { type Call, channel } from "./channel.js";
import { parent } from "./platform.js";

/** How a task's caller answers what the task asks of it. */
export type Answer = (question: never) => unknown;

/** The thread that waits for a task, as the task sees it. */
export interface Caller {
  /** Aborted once it waits no longer. */
  readonly signal: AbortSignal;
  ask(question: unknown): Promise<unknown>;
}

export type WorkerService<Task> = {
  start(kernel: WebAssembly.Module): void;
  run(id: number, task: Task): Promise<unknown>;
  stop(id: number): void;
};

/** Makes this thread a worker that answers each task with `perform`. */
export function serve<Task>(perform: (task: Task, caller: Caller) => unknown): void {
  const controllers = new Map<number, AbortController>();
  const call: Call<{ answer(id: number, question: unknown): unknown }> = channel(parent(), {
    start(kernel) {
      adoptKernel(kernel);
      // A thread that has no room for the kernel's memory fails here, before it is given a task.
      loadKernel();
    },
    async run(id, task) {
      const controller = new AbortController();
      controllers.set(id, controller);
      try {
        return await perform(task, { signal: controller.signal, ask: (question) => call("answer", id, question) });
      } finally {
        controllers.delete(id);
      }
    },
    stop: (id) => controllers.get(id)?.abort(),
  } satisfies WorkerService<Task>);
}
