import { writeAnnealingRecord } from "./generated/jobs.js";
import { readAnnealed } from "./generated/results.js";
import { withKernel } from "./instance.js";
import type { AnnealingRecord } from "./jobs.js";
import type { Annealed } from "./results.js";
import { TapeReader, uploadRecord } from "./tape.js";

/** One run of assembly/annealing/annealing.ts. */
export function anneal(record: AnnealingRecord, seed: number, stream: number): Annealed {
  return withKernel((kernel) => {
    const result = kernel.anneal(uploadRecord(kernel, writeAnnealingRecord, record), seed, stream);
    return readAnnealed(new TapeReader(kernel, result));
  });
}
