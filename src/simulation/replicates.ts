import { simulate } from "../kernel/programs.js";
import type { Experiment } from "./experiment.js";
import type { Settings } from "./options.js";
import { pacer, SLICE } from "./pace.js";

/** Replicates are merged and tested in blocks of this size, in order, however they were computed. */
export const BLOCK = 64;

/** Pilot runs take their replicates from here on, where no main run reaches. */
export const PILOT = 2 ** 52;

/** Which replicates to run. */
export interface Span {
  readonly first: number;
  /** How many are wanted in all, as far as is known. It is asked again after each block. */
  wanted(): number;
}

/** Gives the rows of an experiment's replicates, a block at a time, until no more are wanted. */
export async function* blocksOf(
  experiment: Experiment,
  span: Span,
  { seed, signal }: Settings,
): AsyncGenerator<Float64Array[]> {
  const { job, width } = experiment;
  const rows: Float64Array[] = [];
  let batch = 4;
  const pause = pacer(signal);
  for (let given = 0; given < span.wanted(); given += BLOCK) {
    while (rows.length < Math.min(BLOCK, span.wanted() - given)) {
      await pause();
      const count = Math.min(batch, span.wanted() - given - rows.length);
      const start = performance.now();
      const out = simulate(job, seed, span.first + given + rows.length, count);
      for (let i = 0; i < count; i++) rows.push(out.subarray(i * width, (i + 1) * width));
      batch = Math.max(1, Math.min(1024, Math.floor((0.5 * SLICE * count) / (performance.now() - start + 0.1))));
    }
    yield rows.splice(0, Math.min(BLOCK, span.wanted() - given));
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
