import { writeChannelRecord } from "./generated/jobs.js";
import { readBestPrior } from "./generated/results.js";
import { withKernel } from "./instance.js";
import type { ChannelRecord } from "./jobs.js";
import { TapeReader, uploadRecord } from "./tape.js";

/** Weights, not normalised, under which the channel carries within `gap` of the most information that it can. */
export function bestPrior(channel: ChannelRecord, gap: number): Float64Array {
  return withKernel((kernel) => {
    const result = kernel.bestPrior(uploadRecord(kernel, writeChannelRecord, channel), gap);
    return readBestPrior(new TapeReader(kernel, result)).weights;
  });
}
