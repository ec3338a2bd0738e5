import { discardKernel } from "../kernel/instance.js";
import { simulate } from "../kernel/programs.js";

/** Consecutive replicates of a job. Their rows depend on nothing else. */
export interface Batch {
  readonly job: Float64Array;
  readonly seed: number;
  readonly first: number;
  readonly count: number;
  /** Discards the kernel's memory afterwards, so that a job from another process leaves no mark on the next. */
  readonly isolated?: boolean;
}

export interface Computed {
  /** One row behind the other. */
  readonly rows: Float64Array;
  readonly milliseconds: number;
}

export function compute({ job, seed, first, count, isolated }: Batch): Computed {
  const start = performance.now();
  try {
    return { rows: simulate(job, seed, first, count), milliseconds: performance.now() - start };
  } finally {
    if (isolated) discardKernel();
  }
}
