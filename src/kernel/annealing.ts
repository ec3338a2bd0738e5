import { writeAnnealingRecord, writeSharedParticlesRecord } from "./generated/jobs.js";
import { readAnnealed, readMeanLogEvidence } from "./generated/results.js";
import { withKernel } from "./instance.js";
import type { AnnealingRecord, SharedParticlesRecord } from "./jobs.js";
import type { Annealed, MeanLogEvidence } from "./results.js";
import { TapeReader, uploadRecord } from "./tape.js";

/** One run of assembly/annealing/annealing.ts. */
export function anneal(record: AnnealingRecord, seed: number, stream: number): Annealed {
  return withKernel((kernel) => {
    const result = kernel.anneal(uploadRecord(kernel, writeAnnealingRecord, record), seed, stream);
    return readAnnealed(new TapeReader(kernel, result));
  });
}

export function meanLogEvidence(record: SharedParticlesRecord, seed: number, stream: number): MeanLogEvidence {
  return withKernel((kernel) => {
    const result = kernel.meanLogEvidence(uploadRecord(kernel, writeSharedParticlesRecord, record), seed, stream);
    return readMeanLogEvidence(new TapeReader(kernel, result));
  });
}
