import { describe } from "./roster.js";

/** How many workers may die with one batch in hand. After that the batch is taken to be what kills them. */
export const MOST_DEATHS = 5;

/** Why each of some workers failed. */
export type Faults = Map<string, string>;

export const faultText = ([worker, reason]: readonly [string, string]): string =>
  `${describe(worker)} did not run the job. ${reason}`;

/**
 * The workers that should leave a batch to others: those that have failed it, and those that have failed other
 * batches of its run, unless nobody else is left.
 */
export function toAvoid(ofBatch: Faults, ofRun: Faults, workers: readonly string[]): string[] {
  const hasSound = workers.some((worker) => !ofRun.has(worker) && !ofBatch.has(worker));
  return [...new Set([...ofBatch.keys(), ...(hasSound ? ofRun.keys() : [])])];
}
