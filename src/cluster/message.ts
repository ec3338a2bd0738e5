// What passes through Redis: JSON, with doubles as base64 so that every bit survives.
import { isRecord, readOptions, satisfying, wholeNumber } from "../options.js";
import type { Batch } from "../simulation/batch.js";
import { MOST_VALUES } from "../simulation/executor.js";
import { bytesOf, digestOf, doublesOf, kernelDigest } from "./digest.js";

const FORMAT = 2;
/** The most characters in a job's text. */
const LONGEST = 2 ** 27;

export interface Message {
  readonly format: number;
  readonly kernel: string;
  readonly seed: number;
  readonly first: number;
  readonly count: number;
  readonly width: number;
  readonly job: string;
  readonly digest: string;
}

/** A message with its routing. Every later format keeps these fields, so that a worker of any can pass a batch on. */
export interface Envelope extends Message {
  /** The batch's, which stays the same when it is sent again. */
  readonly id: string;
  /** Whose inbox gets the reply. */
  readonly caller: string;
  /** The workers that must leave it to others. */
  readonly avoid: readonly string[];
}

export interface Reply {
  readonly id: string;
  readonly worker: string;
  readonly rows: string;
  readonly milliseconds: number;
}

export const toText = (doubles: Float64Array): string => bytesOf(doubles).toString("base64");

/** The doubles in a text, if it holds this many. */
export function rowsIn(text: string, length: number): Float64Array | undefined {
  const bytes = Buffer.from(text, "base64");
  return bytes.length === 8 * length ? doublesOf(bytes) : undefined;
}

export function messageOf({ job, seed, first, count }: Batch, width: number): Message {
  const digest = digestOf([seed, first, count, width], job).toString("hex");
  return {
    format: FORMAT,
    kernel: kernelDigest().toString("hex"),
    seed,
    first,
    count,
    width,
    job: toText(job),
    digest,
  };
}

const text = satisfying<string>("text", (value) => typeof value === "string" && value.length <= LONGEST);
const CHECKS = {
  format: wholeNumber(1),
  kernel: text,
  seed: wholeNumber(0),
  first: wholeNumber(0),
  count: wholeNumber(1, MOST_VALUES),
  width: wholeNumber(1),
  job: text,
  digest: text,
};

/** Checks a message that anybody may have written, and gives its batch. */
export function readMessage(data: unknown): Batch & { width: number } {
  if (!isRecord(data) || data.format !== FORMAT || data.kernel !== kernelDigest().toString("hex")) {
    throw new Error("It has another version of the kernel. Install the same version of asymbayes on every machine.");
  }
  const { seed, first, count, width, job: encoded, digest } = readOptions(data, CHECKS);
  if (count > 1 && count * width > MOST_VALUES) throw new Error("The batch is too large.");
  // Decoding skips what is not base64, so the length of the text does not tell that of the bytes.
  const bytes = Buffer.from(encoded, "base64");
  const job = bytes.length % 8 === 0 ? doublesOf(bytes) : undefined;
  if (!job || digestOf([seed, first, count, width], job).toString("hex") !== digest) {
    throw new Error("The job is damaged.");
  }
  return { job, seed, first, count, width, isolated: true };
}
