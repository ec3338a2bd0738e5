// A simulation on a worker has its `onProgress` and its `executor` on the calling thread. These are the two ends.
import type { Remote } from "comlink";
import type { Executor, Run } from "../simulation/executor.js";
import type { Progress, SimulationOptions } from "../simulation/options.js";
import { type Outcome, outcomeOf, unwrap } from "../threads/outcome.js";
import type { Offered } from "./request.js";

/** What the worker can call. It numbers the executor's runs. */
export interface Callbacks {
  report(estimates: Progress[]): void;
  open(id: number, experiment: Run["experiment"], seed: number, first: number, wanted: number): Promise<Outcome<void>>;
  next(id: number, wanted: number): Promise<Outcome<Float64Array>>;
  close(id: number): Promise<unknown>;
}

/** On the calling thread. An error of the caller's own ends the call through `controller`, and so keeps its identity. */
export function callbacksOf({ onProgress, executor }: SimulationOptions, controller: AbortController): Callbacks {
  const { signal } = controller;
  const wantedOf = new Map<number, number>();
  const runs = new Map<number, ReturnType<Executor["open"]>>();
  const guarded = <Value>(act: () => Value) =>
    outcomeOf(act).catch((error) => {
      controller.abort(error);
      throw error;
    });
  return {
    report(estimates) {
      try {
        for (const estimate of estimates) if (!signal.aborted) onProgress?.(estimate);
      } catch (error) {
        controller.abort(error);
      }
    },
    open(id, experiment, seed, first, wanted) {
      wantedOf.set(id, wanted);
      const span = { first, wanted: () => wantedOf.get(id) ?? 0 };
      return guarded(() => void runs.set(id, (executor as Executor).open({ experiment, seed, span, signal })));
    },
    next(id, wanted) {
      wantedOf.set(id, wanted);
      return guarded(async () => (await runs.get(id)?.next())?.value as Float64Array);
    },
    async close(id) {
      const run = runs.get(id);
      for (const map of [runs, wantedOf]) map.delete(id);
      await run?.return();
    },
  };
}

/** A caller that has given up takes no more messages. */
const ignore = (): void => {};

function executorOf(callbacks: Remote<Callbacks>, isOfVersion1: boolean): Executor {
  let runs = 0;
  return {
    isOfVersion1,
    async *open({ experiment, seed, span }) {
      const id = runs++;
      try {
        unwrap(await callbacks.open(id, experiment, seed, span.first, span.wanted()));
        for (;;) yield unwrap(await callbacks.next(id, span.wanted()));
      } finally {
        callbacks.close(id).catch(ignore);
      }
    },
  };
}

/** On the worker: runs `work` with options that stand in for the caller's. */
export async function withCallbacks<Result>(
  [hasProgress, hasExecutor, isOfVersion1]: Offered,
  callbacks: Remote<Callbacks>,
  work: (options: SimulationOptions) => Promise<Result>,
): Promise<Result> {
  const estimates: Progress[] = [];
  const report = () => estimates.length > 0 && callbacks.report(estimates.splice(0)).catch(ignore);
  // One message for all the blocks of a slice.
  const onProgress = (estimate: Progress) => estimates.push(estimate) === 1 && setTimeout(report);
  try {
    return await work({
      ...(hasProgress && { onProgress }),
      ...(hasExecutor && { executor: executorOf(callbacks, isOfVersion1) }),
    });
  } finally {
    report();
  }
}
