export { countBlock, idealLengths, newContexts } from "./coder/length";
export { decodeBlock, encodeBlock, endsAsEncoded, finishEncoding, newCoder, startDecoding } from "./coder/range";
export { drawPoints } from "./draws/draws";
export { apply } from "./evaluate/apply";
export * from "./host";
export { seedStream } from "./random";
export { simulate } from "./simulate/replicates";
export * from "./summary/host";
