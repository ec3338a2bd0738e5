import type { Data } from "../../inference/data.js";
import { idealLengths } from "../../kernel/coder.js";
import type { Model } from "../../model/model.js";
import { isRecord } from "../../options.js";
import { type CodingOptions, checkSource, readMixture } from "./input.js";
import { type ModelCodeLength, type ModelCodingOptions, modelCodeLength } from "./model-length.js";

export interface CodeLength {
  /** The ideal length, −log₂ m(xⁿ). */
  readonly bits: number;
  /** The length under the data's own frequencies in each context: n times the empirical entropy. */
  readonly entropyBits: number;
  /** `bits` − `entropyBits`: the price of not knowing those frequencies. */
  readonly redundancyBits: number;
  /** The redundancy's asymptotic formula, which holds as each context's counts grow. */
  readonly asymptoticRedundancyBits: number;
  /** A bound on the rounding in `bits`, `entropyBits` and `redundancyBits`. */
  readonly error: number;
  /** The number of bytes. */
  readonly n: number;
  /** The number of contexts that occur. */
  readonly contexts: number;
}

/** Roundings in one context's figures: a sum over 256 byte values, and log Γ itself. */
const ROUNDINGS = 256 + 16;

function byteCodeLength(bytes: Uint8Array, options?: CodingOptions): CodeLength {
  const chosen = readMixture(options);
  checkSource(bytes);
  const { mixture, entropy, asymptoticRedundancy, size, contexts } = idealLengths(bytes, chosen);
  return {
    bits: mixture / Math.LN2,
    entropyBits: entropy / Math.LN2,
    redundancyBits: (mixture - entropy) / Math.LN2,
    asymptoticRedundancyBits: asymptoticRedundancy / Math.LN2,
    error: ((ROUNDINGS + contexts) * (Number.EPSILON / 2) * size) / Math.LN2,
    n: bytes.length,
    contexts,
  };
}

/** What `compress` would ideally spend on `bytes`, beside their entropy and the theorem's redundancy. */
export function codeLength(bytes: Uint8Array, options?: CodingOptions): CodeLength;
/** The same figures for the mixture of any discrete model, on its data. */
export function codeLength(model: Model, data: Data, options?: ModelCodingOptions): ModelCodeLength;
export function codeLength(
  first: Uint8Array | Model,
  second?: unknown,
  options?: ModelCodingOptions,
): ModelCodeLength | CodeLength {
  return isRecord(first) && "parameters" in first
    ? modelCodeLength(first as Model, second as Data, options)
    : byteCodeLength(first as Uint8Array, second as CodingOptions);
}
