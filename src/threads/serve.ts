import { expose } from "comlink";
import { AsymbayesError, type ErrorCode, type ErrorDetails } from "../errors.js";
import { adoptKernel } from "../kernel/instance.js";
import { parent } from "./platform.js";

/** A value or an `AsymbayesError`, as data that can pass between threads. */
export type Outcome<Value> =
  { readonly value: Value } | { readonly code: ErrorCode; readonly message: string; readonly details: ErrorDetails };

export function outcomeOf<Value>(compute: () => Value): Outcome<Value> {
  try {
    return { value: compute() };
  } catch (error) {
    if (!(error instanceof AsymbayesError)) throw error;
    const { name: _, code, ...details } = error;
    return { code, message: error.message, details };
  }
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if ("value" in outcome) return outcome.value;
  throw new AsymbayesError(outcome.code, outcome.message, outcome.details);
}

/** Makes this thread a worker that answers each task with `perform`. */
export function serve<Task, Result>(perform: (task: Task) => Result): void {
  expose({ start: adoptKernel, run: (task: Task) => outcomeOf(() => perform(task)) }, parent());
}
