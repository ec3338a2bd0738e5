export { countBlock, idealLengths, newContexts } from "./coder/length";
export { decodeBlock, encodeBlock, endsAsEncoded, finishEncoding, newCoder, startDecoding } from "./coder/range";
export { reset } from "./host";
