import type { Span } from "./executor.js";
import type { Experiment } from "./experiment.js";
import { localExecutor } from "./local.js";
import type { Settings } from "./options.js";
import { pacer } from "./pace.js";

/** Replicates are merged and tested in blocks of this size, in order, however they were computed. */
export const BLOCK = 64;

/** Pilot runs take their replicates from here on, where no main run reaches. */
export const PILOT = 2 ** 52;

/** Gives the rows of an experiment's replicates, a block at a time, until no more are wanted. */
export async function* blocksOf(
  experiment: Experiment,
  span: Span,
  { seed, signal, onWork, workers, executor = localExecutor(workers) }: Settings,
): AsyncGenerator<Float64Array[]> {
  const { width } = experiment;
  const pause = pacer(signal);
  const batches = executor.open({ experiment, seed, span, signal });
  let batch: Float64Array = new Float64Array();
  let at = 0;
  try {
    for (let given = 0; given < span.wanted(); given += BLOCK) {
      await pause();
      const rows: Float64Array[] = [];
      for (const size = Math.min(BLOCK, span.wanted() - given); rows.length < size; at += width) {
        if (at === batch.length) {
          onWork?.();
          [batch, at] = [(await batches.next()).value as Float64Array, 0];
        }
        rows.push(batch.subarray(at, at + width));
      }
      yield rows;
    }
  } finally {
    await batches.return();
  }
}

/** The rows of a fixed number of replicates. */
export async function rowsOf(
  experiment: Experiment,
  first: number,
  count: number,
  settings: Settings,
): Promise<Float64Array[]> {
  const rows: Float64Array[] = [];
  for await (const block of blocksOf(experiment, { first, wanted: () => count }, settings)) rows.push(...block);
  return rows;
}
