import { AsymbayesError } from "../../errors.js";
import { decode, encode } from "../../kernel/coder.js";
import { optional, readOptions, wholeNumber } from "../../options.js";
import { checksumOf, damaged, HEADER_BYTES, readHeader, writeHeader } from "./header.js";
import { type CodingOptions, checkBytes, checkSource, MOST_BYTES, readMixture } from "./input.js";

export interface DecompressOptions {
  /** Refuses data that holds more bytes than this, before any work. Default 2³⁰. */
  readonly maxLength?: number;
}

function join(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let start = 0;
  for (const piece of pieces) {
    whole.set(piece, start);
    start += piece.length;
  }
  return whole;
}

/** Codes up to 2³⁰ bytes by a Bayes mixture, in about 27 bytes more than their `codeLength`. */
export function compress(bytes: Uint8Array, options?: CodingOptions): Uint8Array {
  const mixture = readMixture(options);
  checkSource(bytes);
  const header = writeHeader({ ...mixture, length: bytes.length, checksum: checksumOf(bytes) });
  return join([header, ...encode(bytes, mixture)]);
}

/** The bytes that `compress` was given. Damaged, cut or lengthened data throws `DATA`. */
export function decompress(compressed: Uint8Array, options?: DecompressOptions): Uint8Array {
  const { maxLength } = readOptions(options, { maxLength: optional(wholeNumber(0), MOST_BYTES) });
  checkBytes(compressed);
  const header = readHeader(compressed);
  if (header.length > maxLength) {
    throw new AsymbayesError(
      "LIMIT",
      `The data holds ${header.length} bytes, and maxLength is ${maxLength}. Raise it if you trust the data.`,
    );
  }
  const pieces = decode(compressed.subarray(HEADER_BYTES), header.length, header);
  if (!pieces) throw damaged(`it is not the code of the ${header.length} bytes that its header states`);
  const bytes = join(pieces);
  if (checksumOf(bytes) !== header.checksum) throw damaged("its contents fail their checksum");
  return bytes;
}
