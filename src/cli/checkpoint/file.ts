// A checkpoint's header and records, as docs/reference/formats.md lays them out. Bytes are only ever appended.
import { appendFileSync, closeSync, constants, fstatSync, fsyncSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { AsymbayesError } from "../../errors.js";

export const VERSION = 2;
const MAGIC = Buffer.from("ASYMCKPT");
const HEADER = Buffer.concat([MAGIC, Buffer.from(Uint32Array.of(VERSION).buffer), Buffer.alloc(32)]);

/** Where the fields of a record start. */
const [CRC, LENGTH, KIND, OFFSET, DIGEST, BODY] = [0, 4, 8, 12, 20, 52];
/** The kinds of record. Version 1 has only rows, with the number of their run in this field. */
export const [DESCRIPTION, ROWS] = [2 ** 32 - 1, 2 ** 32 - 2];
const LONGEST_BODY = 2 ** 26;
/** Bytes that are searched at a time for the record behind a damaged one. */
const WINDOW = 2 ** 16;

export interface Entry {
  readonly kind: number;
  /** How many bytes of its run's rows come before. */
  readonly offset: number;
  /** In hexadecimal. */
  readonly digest: string;
  /** A multiple of 8 bytes. */
  readonly body: Buffer;
}

export class CheckpointFile {
  /** That of the header, which is never rewritten. */
  readonly version: number;
  /** How many bytes belong to no whole record, once `entries` has ended. */
  damagedBytes = 0;
  private readonly file: number;

  constructor(
    readonly path: string,
    isWritable: boolean,
  ) {
    const { O_APPEND, O_CREAT, O_NONBLOCK, O_RDONLY, O_RDWR } = constants;
    // A named pipe would block before it could be refused.
    this.file = openSync(path, O_NONBLOCK | (isWritable ? O_RDWR | O_CREAT | O_APPEND : O_RDONLY));
    if (!fstatSync(this.file).isFile()) throw this.refusal("is not a plain file");
    const found = this.read(0, HEADER.length);
    const header = Buffer.concat([found, HEADER.subarray(found.length)]);
    const isNew = isWritable && found.length === 0;
    if (!isNew && !found.subarray(0, MAGIC.length).equals(MAGIC)) throw this.refusal("is not a checkpoint");
    this.version = header.readUInt32LE(MAGIC.length);
    if (this.version < 1 || this.version > VERSION) {
      throw this.refusal(`has version ${this.version} of the format, and needs a later release of asymbayes`);
    }
    if (isWritable) appendFileSync(this.file, header.subarray(found.length));
  }

  private refusal(reason: string): AsymbayesError {
    closeSync(this.file);
    return new AsymbayesError("OPTION", `${JSON.stringify(this.path)} ${reason}.`);
  }

  read(position: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(this.file, bytes, 0, length, position));
  }

  /** Every whole record, with where its body lies. What is torn or damaged is passed over. */
  *entries(): Generator<Entry & { readonly position: number }> {
    const { size } = fstatSync(this.file);
    for (let start = HEADER.length; start < size; ) {
      const record = this.recordAt(start, this.read(start, BODY), size);
      if (record) {
        const [kind, offset] = [record.readUInt32LE(KIND), record.readDoubleLE(OFFSET)];
        const digest = record.toString("hex", DIGEST, BODY);
        yield { kind, offset, digest, body: record.subarray(BODY), position: start + BODY };
        start += record.length;
      } else {
        const next = this.nextRecord(start + 1, size);
        this.damagedBytes += next - start;
        start = next;
      }
    }
  }

  /** `head` has the bytes from `start` on. Its fields are tested first, so that a search seldom needs a CRC. */
  private recordAt(start: number, head: Buffer, size: number): Buffer | undefined {
    if (head.length < BODY) return undefined;
    const [length, offset] = [head.readUInt32LE(LENGTH), head.readDoubleLE(OFFSET)];
    const fits = length > 0 && length % 8 === 0 && length <= Math.min(LONGEST_BODY, size - start - BODY);
    if (!fits || !Number.isSafeInteger(offset) || offset < 0 || offset % 8 !== 0) return undefined;
    const record = this.read(start, BODY + length);
    return record.readUInt32LE(CRC) === crc32(record.subarray(LENGTH)) ? record : undefined;
  }

  private nextRecord(from: number, size: number): number {
    for (let start = from; start < size; start += WINDOW) {
      const bytes = this.read(start, WINDOW + BODY);
      for (let at = 0; at < Math.min(WINDOW, bytes.length); at++) {
        if (this.recordAt(start + at, bytes.subarray(at), size)) return start + at;
      }
    }
    return size;
  }

  append({ kind, offset, digest, body }: Entry): void {
    const record = Buffer.concat([Buffer.alloc(DIGEST), Buffer.from(digest, "hex"), body]);
    record.writeUInt32LE(body.length, LENGTH);
    record.writeUInt32LE(kind, KIND);
    record.writeDoubleLE(offset, OFFSET);
    record.writeUInt32LE(crc32(record.subarray(LENGTH)), CRC);
    appendFileSync(this.file, record);
  }

  flush(): void {
    fsyncSync(this.file);
  }

  close(): void {
    closeSync(this.file);
  }
}
