// A simulation on a worker has its `onProgress` and its `executor` on the calling thread. These are the two ends.
import { AsymbayesError } from "../errors.js";
import { isRecord } from "../options.js";
import type { Executor, Run } from "../simulation/executor.js";
import type { Progress, SimulationOptions } from "../simulation/options.js";
import type { Caller } from "../threads/serve.js";

/** Which of the two the caller has. */
export type Relayed = readonly [progress: boolean, executor: boolean];

/** Estimates to report; or the next rows of a run, which `start` opens; or, with none `wanted`, its end. */
type Question =
  | Progress[]
  | {
      readonly id: number;
      readonly start?: [Run["experiment"], seed: number, first: number];
      readonly wanted?: number;
    };

/** On the worker: runs `work` with options that stand in for the caller's. */
export async function withRelay<Result>(
  [hasProgress, hasExecutor]: Relayed,
  { signal, ask }: Caller,
  work: (options: SimulationOptions) => Promise<Result>,
): Promise<Result> {
  const tell = (question: Question) => ask(question).catch(() => {});
  const estimates: Progress[] = [];
  const report = () => estimates.length > 0 && tell(estimates.splice(0));
  // One message for all the blocks of a slice.
  const onProgress = (estimate: Progress) => estimates.push(estimate) === 1 && setTimeout(report);
  let runs = 0;
  const executor: Executor = {
    async *open({ experiment, seed, span }) {
      const id = runs++;
      try {
        yield (await ask({ id, start: [experiment, seed, span.first], wanted: span.wanted() })) as Float64Array;
        for (;;) yield (await ask({ id, wanted: span.wanted() })) as Float64Array;
      } finally {
        tell({ id });
      }
    },
  };
  try {
    return await work({ signal, ...(hasProgress && { onProgress }), ...(hasExecutor && { executor }) });
  } finally {
    report();
  }
}

/** On the calling thread. An error of the caller's own ends the call through `controller`, and so is never copied. */
export function answerer({ onProgress, executor }: SimulationOptions, controller: AbortController) {
  const { signal } = controller;
  const runs = new Map<number, { wanted: number; batches: ReturnType<Executor["open"]> }>();
  return async (question: Question): Promise<unknown> => {
    if (Array.isArray(question)) {
      try {
        for (const estimate of question) if (!signal.aborted) onProgress?.(estimate);
      } catch (error) {
        controller.abort(error);
      }
      return;
    }
    const { id, start, wanted } = question;
    if (start) {
      const [experiment, seed, first] = start;
      const span = { first, wanted: () => runs.get(id)?.wanted ?? 0 };
      runs.set(id, { wanted: wanted ?? 0, batches: (executor as Executor).open({ experiment, seed, span, signal }) });
    }
    const run = runs.get(id);
    if (!run || wanted === undefined) return runs.delete(id) && run?.batches.return();
    run.wanted = wanted;
    try {
      return (await run.batches.next()).value;
    } catch (error) {
      if (error instanceof AsymbayesError) throw error;
      return controller.abort(error);
    }
  };
}

/** Converts, in place, the error of each size or point that failed, since an error's class does not travel. */
export function convertFailures<Value>(result: Value, convert: (failure: never) => unknown): Value {
  if (!Array.isArray(result) && !isRecord(result)) return result;
  for (const [key, entry] of Object.entries(result)) {
    if (key === "failure" && isRecord(entry)) Object.assign(result, { failure: convert(entry as never) });
    else convertFailures(entry, convert);
  }
  return result;
}
