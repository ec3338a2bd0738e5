import type { Batch, Computed } from "./batch.js";
import type { Experiment } from "./experiment.js";

/** Which replicates to run. */
export interface Span {
  /** The number of the first. */
  readonly first: number;
  /** How many are wanted in all, as far as is known. It is asked again after each block. */
  wanted(): number;
}

export interface Run {
  /** What to do in each replicate. */
  readonly experiment: Experiment;
  /** With its number, this sets a replicate's random stream. */
  readonly seed: number;
  /** Which replicates to run. */
  readonly span: Span;
  /** Aborted once the caller gives up. */
  readonly signal?: AbortSignal;
}

/** Where replicates are computed. It has no say in their values, nor in how they are merged. */
export interface Executor {
  /** Whether it holds replicates from a checkpoint of version 1. A job is then planned as it was when that was written. */
  readonly isOfVersion1?: boolean;
  /** The run's rows in order, some whole number of them at a time. It is asked only while more are wanted. */
  open(run: Run): AsyncGenerator<Float64Array, void, void>;
}

/** What computes the next batches: this thread, the pool of threads or a cluster. */
export interface BatchExecutor {
  /** How many batches to have under way. */
  readonly width: number;
  /** How long one should take. */
  readonly milliseconds: number;
  compute(batch: Batch, signal: AbortSignal): Promise<Computed>;
}

/**
 * The time that a replicate and the rest of the run will take, in milliseconds of one core. Both are 0 until a batch
 * has been timed.
 */
export interface CostEstimate {
  readonly replicate: number;
  readonly remaining: number;
}

/** The most doubles in a batch's rows. */
export const MOST_VALUES = 2 ** 16;

/**
 * Keeps an executor supplied with batches, and gives their rows in order. What is under way at the end is abandoned.
 */
export async function* dispatch(
  { experiment: { job, width }, seed, span, signal }: Run,
  executorFor: (cost: CostEstimate) => BatchExecutor | Promise<BatchExecutor>,
): AsyncGenerator<Float64Array, void, void> {
  const underWay: { result: Promise<Computed>; controller: AbortController }[] = [];
  const abandon = (): void => {
    for (const { controller } of underWay) controller.abort(signal?.reason);
  };
  let [sent, given, replicate, most] = [0, 0, 0, 1];
  signal?.addEventListener("abort", abandon);
  try {
    for (;;) {
      const batchExecutor = await executorFor({ replicate, remaining: replicate * Math.max(0, span.wanted() - sent) });
      signal?.throwIfAborted();
      const share = Math.ceil((span.wanted() - given) / batchExecutor.width);
      const size = Math.max(
        1,
        Math.floor(Math.min(batchExecutor.milliseconds / replicate, MOST_VALUES / width, most, share)),
      );
      while (underWay.length < batchExecutor.width && sent < span.wanted()) {
        const count = Math.min(size, span.wanted() - sent);
        const controller = new AbortController();
        const result = batchExecutor.compute({ job, seed, first: span.first + sent, count }, controller.signal);
        // A failure is reported in its turn, or not at all if the run ends before.
        result.catch(() => {});
        underWay.push({ result, controller });
        sent += count;
      }
      const { rows, milliseconds } = await underWay[0].result;
      underWay.shift();
      const count = rows.length / width;
      given += count;
      // A browser's clock may tick only every 0.1 ms.
      replicate = (milliseconds + 0.1) / count;
      most = Math.max(most, 16 * count);
      yield rows;
    }
  } finally {
    signal?.removeEventListener("abort", abandon);
    abandon();
  }
}
