import { expose, wrap } from "comlink";
import { AsymbayesError, type ErrorCode, type ErrorDetails } from "../errors.js";
import { adoptKernel } from "../kernel/instance.js";
import { parent } from "./platform.js";

/** An `AsymbayesError`, as data that can pass between threads. */
export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
  readonly details: ErrorDetails;
}

export type Outcome<Value> = { readonly value: Value } | Failure;

/** Any other error is thrown on. */
export function failureOf(error: unknown): Failure {
  if (!(error instanceof AsymbayesError)) throw error;
  const { name: _, code, ...details } = error;
  return { code, message: error.message, details };
}

export const errorOf = ({ code, message, details }: Failure): AsymbayesError =>
  new AsymbayesError(code, message, details);

export async function outcomeOf<Value>(compute: () => Value): Promise<Outcome<Awaited<Value>>> {
  try {
    return { value: await compute() };
  } catch (error) {
    return failureOf(error);
  }
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if ("value" in outcome) return outcome.value;
  throw errorOf(outcome);
}

/** How a task's caller answers what the task asks of it. */
export type Answer = (question: never) => unknown;

/** The thread that waits for a task, as the task sees it. */
export interface Caller {
  /** Aborted once it waits no longer. */
  readonly signal: AbortSignal;
  ask(question: unknown): Promise<unknown>;
}

/** Makes this thread a worker that answers each task with `perform`. */
export function serve<Task>(perform: (task: Task, caller: Caller) => unknown): void {
  const controllers = new Map<number, AbortController>();
  const answer = wrap<(id: number, question: unknown) => Outcome<unknown>>(parent());
  const service = {
    start: async (kernel: WebAssembly.Module) => adoptKernel(kernel),
    run(id: number, task: Task) {
      const controller = new AbortController();
      controllers.set(id, controller);
      const ask = async (question: unknown) => unwrap(await answer(id, question));
      return outcomeOf(() => perform(task, { signal: controller.signal, ask })).finally(() => controllers.delete(id));
    },
    stop: (id: number) => controllers.get(id)?.abort(),
  };
  expose(service, parent());
}
