// A simulation on a worker has its callbacks and its `executor` on the calling thread. These are the two ends.
import type { Remote } from "comlink";
import type { Executor, Run } from "../simulation/executor.js";
import type { PointOptions, Progress, SimulationOptions } from "../simulation/options.js";
import { convertFailures, errorOf, failureOf, type Outcome, outcomeOf, unwrap } from "../threads/outcome.js";
import type { Offered } from "./request.js";

type Options = SimulationOptions & PointOptions<object>;

/** What the worker can call. It numbers the executor's runs. */
export interface Callbacks {
  report(estimates: Progress[]): void;
  finish(point: object): void;
  open(id: number, experiment: Run["experiment"], seed: number, first: number, wanted: number): Promise<Outcome<void>>;
  next(id: number, wanted: number): Promise<Outcome<Float64Array>>;
  close(id: number): Promise<unknown>;
}

/** On the calling thread. An error of the caller's own ends the call through `controller`, and so keeps its identity. */
export function callbacksOf({ onProgress, onPoint, executor }: Options, controller: AbortController): Callbacks {
  const { signal } = controller;
  const wantedOf = new Map<number, number>();
  const runs = new Map<number, ReturnType<Executor["open"]>>();
  const guarded = <Value>(act: () => Value) =>
    outcomeOf(act).catch((error) => {
      controller.abort(error);
      throw error;
    });
  const tell = (act: () => void): void => {
    try {
      if (!signal.aborted) act();
    } catch (error) {
      controller.abort(error);
    }
  };
  return {
    report(estimates) {
      for (const estimate of estimates) tell(() => onProgress?.(estimate));
    },
    finish: (point) => tell(() => onPoint?.(convertFailures(point, errorOf))),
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
  [hasProgress, hasExecutor, isOfVersion1, hasPoints]: Offered,
  callbacks: Remote<Callbacks>,
  work: (options: Options) => Promise<Result>,
): Promise<Result> {
  const estimates: Progress[] = [];
  const report = () => estimates.length > 0 && callbacks.report(estimates.splice(0)).catch(ignore);
  // One message for all the blocks of a slice. Planning may not let a timer run.
  const onProgress = (estimate: Progress) =>
    estimates.push(estimate) === 1 && (estimate.replicates > 0 ? setTimeout(report) : report());
  const onPoint = (point: object): void => {
    report();
    callbacks.finish(convertFailures({ ...point }, failureOf)).catch(ignore);
  };
  try {
    return await work({
      ...(hasProgress && { onProgress }),
      ...(hasPoints && { onPoint }),
      ...(hasExecutor && { executor: executorOf(callbacks, isOfVersion1) }),
    });
  } finally {
    report();
  }
}
