import { createHash } from "node:crypto";
import { kernelBytes } from "../kernel/bytes.js";

export const bytesOf = ({ buffer, byteOffset, byteLength }: Float64Array): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);

/** A copy, since a `Buffer` need not start at a multiple of 8. */
export const doublesOf = (bytes: Uint8Array): Float64Array => new Float64Array(new Uint8Array(bytes).buffer);

/** SHA-256 of some numbers and a job. */
export const digestOf = (numbers: readonly number[], job: Float64Array): Buffer =>
  createHash("sha256").update(Float64Array.from(numbers)).update(job).digest();

let kernel: Buffer | undefined;

/** SHA-256 of the kernel. Only the same kernel is sure to read a job alike and give the same bits. */
export function kernelDigest(): Buffer {
  kernel ??= createHash("sha256").update(kernelBytes()).digest();
  return kernel;
}
