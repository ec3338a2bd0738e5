// The header of a compressed file (docs/reference/formats.md). Files of each version must open in every later release.
import CRC32 from "crc-32";
import { AsymbayesError } from "../../errors.js";
import type { Mixture } from "../../kernel/coder.js";
import { isMixture, MOST_BYTES } from "./input.js";

export interface Header extends Mixture {
  /** Of the original bytes. */
  readonly length: number;
  readonly checksum: number;
}

const MAGIC = [0x89, 0x41, 0x42, 0x5a];
/** Version 1 has contexts of one length, and version 2 context trees. */
const VERSION = 2;
const AT = { version: 4, order: 5, concentration: 6, length: 14, checksum: 18, ownChecksum: 22 };
export const HEADER_BYTES = 26;

export const checksumOf = (bytes: Uint8Array): number => CRC32.buf(bytes) >>> 0;

export function damaged(sign: string): AsymbayesError {
  return new AsymbayesError("DATA", `The compressed data is damaged or cut short: ${sign}. Get another copy of it.`);
}

export function writeHeader({ overTrees, order, concentration, length, checksum }: Header): Uint8Array {
  const bytes = new Uint8Array(HEADER_BYTES);
  const fields = new DataView(bytes.buffer);
  bytes.set(MAGIC);
  fields.setUint8(AT.version, overTrees ? 2 : 1);
  fields.setUint8(AT.order, order);
  fields.setFloat64(AT.concentration, concentration);
  fields.setUint32(AT.length, length);
  fields.setUint32(AT.checksum, checksum);
  fields.setUint32(AT.ownChecksum, checksumOf(bytes.subarray(0, AT.ownChecksum)));
  return bytes;
}

export function readHeader(bytes: Uint8Array): Header {
  if (MAGIC.some((byte, i) => bytes[i] !== byte)) {
    throw new AsymbayesError("DATA", "The data does not start as compressed data does. Give it what compress wrote.");
  }
  if (bytes[AT.version] > VERSION) {
    throw new AsymbayesError(
      "DATA",
      `The data is in format ${bytes[AT.version]}, and this release reads formats up to ${VERSION}. Update asymbayes, or get an undamaged copy.`,
    );
  }
  if (bytes.length <= HEADER_BYTES) throw damaged(`it has only ${bytes.length} bytes`);
  const fields = new DataView(bytes.buffer, bytes.byteOffset, HEADER_BYTES);
  if (fields.getUint32(AT.ownChecksum) !== checksumOf(bytes.subarray(0, AT.ownChecksum))) {
    throw damaged("its header fails its checksum");
  }
  const header = {
    overTrees: bytes[AT.version] === 2,
    order: fields.getUint8(AT.order),
    concentration: fields.getFloat64(AT.concentration),
    length: fields.getUint32(AT.length),
    checksum: fields.getUint32(AT.checksum),
  };
  if (bytes[AT.version] === 0 || !isMixture(header) || header.length > MOST_BYTES)
    throw damaged("its header holds a value out of range");
  return header;
}
