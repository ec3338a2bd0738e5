// The ideal length of the code that `compress` writes.
import { idealLengths } from "../../kernel/coder.js";
import { type CodingOptions, checkSource, readMixture } from "./input.js";

export interface CodeLength {
  /** The ideal length, −log₂ m(xⁿ). */
  readonly bits: number;
  /** The length under the data's own frequencies in each context: n times the empirical entropy. */
  readonly entropyBits: number;
  /** `bits` − `entropyBits`: the price of not knowing those frequencies. */
  readonly redundancyBits: number;
  /** The redundancy's asymptotic formula, which holds as each context's counts grow. Null where it is negative, and with `depth`. */
  readonly asymptoticRedundancyBits: number | null;
  /** The estimated rounding in `bits`, `entropyBits` and `redundancyBits`. */
  readonly error: number;
  /** The number of bytes. */
  readonly n: number;
  /** The number of contexts that occur. With `depth`, this and the entropy are for contexts of that many bytes. */
  readonly contexts: number;
}

/** Roundings in one context's figures: a sum over 256 byte values, and log Γ itself. */
const ROUNDINGS = 256 + 16;

/** No redundancy is negative, so a formula that is does not hold yet. */
export const formulaInBits = (nats: number): number | null => (nats < 0 ? null : nats / Math.LN2);

export function byteCodeLength(bytes: Uint8Array, options?: CodingOptions): CodeLength {
  const chosen = readMixture(options);
  checkSource(bytes);
  const { mixture, entropy, asymptoticRedundancy, size, contexts } = idealLengths(bytes, chosen);
  return {
    bits: mixture / Math.LN2,
    entropyBits: entropy / Math.LN2,
    redundancyBits: (mixture - entropy) / Math.LN2,
    asymptoticRedundancyBits: chosen.overTrees ? null : formulaInBits(asymptoticRedundancy),
    error: ((ROUNDINGS + contexts) * (Number.EPSILON / 2) * size) / Math.LN2,
    n: bytes.length,
    contexts,
  };
}
