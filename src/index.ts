export { type CodeLength, codeLength } from "./applications/coding/code-length.js";
export { compress, type DecompressOptions, decompress } from "./applications/coding/compress.js";
export type { CodingOptions } from "./applications/coding/input.js";
