// The executor of one machine: a run starts on the calling thread, and moves to workers once they would pay.
import { SOURCE } from "../kernel/generated/replicate-worker.js";
import { cores } from "../threads/platform.js";
import { Pool } from "../threads/pool.js";
import { type Batch, type Computed, compute } from "./batch.js";
import { type BatchExecutor, type CostEstimate, dispatch, type Executor, type Run } from "./executor.js";
import { pacer, SLICE } from "./pace.js";

/** Batches that a thread holds, so that it has work while the calling thread merges. */
const DEPTH = 3;
/** Milliseconds of work that repay starting a thread, and handing batches to one that is there. */
const [WORTH_STARTING, WORTH_SENDING] = [60, 20];
/** A replicate of this many draws may take longer than a slice. */
const MANY_DRAWS = 50_000;

export const pool: Pool<Batch, Computed> = /* @__PURE__ */ new Pool(() => SOURCE, DEPTH);

/** Milliseconds simulated on this thread with no long break. Many short runs, as in a curve, repay threads too. */
const streak = { length: 0, end: 0 };

function here(signal?: AbortSignal): BatchExecutor {
  const pause = pacer(signal);
  return {
    width: 1,
    milliseconds: SLICE / 2,
    async compute(batch) {
      await pause();
      const before = performance.now() - streak.end < 2 * SLICE ? streak.length : 0;
      const computed = compute(batch);
      Object.assign(streak, { length: before + computed.milliseconds, end: performance.now() });
      return computed;
    },
  };
}

function batchExecutors({ experiment, signal }: Run, workers: number): (cost: CostEstimate) => Promise<BatchExecutor> {
  const inline = here(signal);
  let hasMoved = false;
  let batches = 0;
  return async ({ replicate, remaining }) => {
    // The first batches also pay for loading the kernel and for its unoptimised code, so they predict little.
    const ahead = batches++ > 2 || replicate > SLICE ? remaining : 0;
    // While a replicate runs here, no abort can arrive.
    const blocks = signal && (replicate === 0 ? experiment.draws >= MANY_DRAWS : replicate > 2 * SLICE);
    if (blocks) {
      for (pool.grow(1); pool.ready === 0 && !pool.isBarred && !signal.aborted; pool.grow(1)) await pool.change(signal);
    }
    const past = performance.now() - streak.end < 2 * SLICE ? streak.length / 2 : 0;
    const worthwhile = Math.min(workers, Math.floor((ahead + past) / WORTH_STARTING));
    if (worthwhile > 1 && ahead > WORTH_SENDING) pool.grow(worthwhile);
    hasMoved ||= Boolean(blocks) || (Math.min(workers, pool.ready) > 1 && ahead > WORTH_SENDING);
    if (!hasMoved || pool.ready === 0) return inline;
    return {
      width: DEPTH * Math.min(workers, pool.ready),
      milliseconds: SLICE / 2,
      compute: (batch, abandoned) =>
        pool.run(batch, workers, abandoned).catch((error) => {
          if (pool.isBarred && !abandoned.aborted) return inline.compute(batch, abandoned);
          throw error;
        }),
    };
  };
}

export function localExecutor(workers: number = cores()): Executor {
  return { open: (run) => dispatch(run, batchExecutors(run, workers)) };
}
