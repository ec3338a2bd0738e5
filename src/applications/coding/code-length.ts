import type { Data } from "../../inference/data.js";
import type { Model } from "../../model/model.js";
import { isRecord } from "../../options.js";
import { byteCodeLength, type CodeLength } from "./byte-length.js";
import type { CodingOptions } from "./input.js";
import { type ModelCodeLength, type ModelCodingOptions, modelCodeLength } from "./model-length.js";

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
