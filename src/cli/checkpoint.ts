// The file's layout is in docs/long-runs.md.
import { appendFileSync, closeSync, fstatSync, fsyncSync, ftruncateSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { bytesOf, digestOf, doublesOf, kernelDigest } from "../cluster/digest.js";
import { AsymbayesError } from "../errors.js";
import type { Executor, Run } from "../simulation/executor.js";
import { usingFile } from "./input/files.js";

const MAGIC = Buffer.from("ASYMCKPT");
const VERSION = 1;
/** Where the fields of a record start. */
const [CRC, LENGTH, RUN, OFFSET, DIGEST, ROWS] = [0, 4, 8, 12, 20, 52];
const LONGEST = 2 ** 28;

/** What a file holds of one run. */
interface Saved {
  readonly digest: Buffer;
  readonly pieces: { readonly position: number; readonly length: number }[];
  bytes: number;
}

/** Saves the rows that another executor computes, and gives them again in its place. */
export class Checkpoint implements Executor {
  private readonly file: number;
  private readonly saved = new Map<number, Saved>();
  /** Where a torn record starts. It is cut off only before a write, so that a refused file stays as it was. */
  private tear?: number;
  private runs = 0;

  constructor(
    private readonly path: string,
    private readonly inner: Executor,
    kernel: Buffer = kernelDigest(),
  ) {
    this.file = openSync(path, "a+");
    const status = fstatSync(this.file);
    const header = Buffer.concat([MAGIC, Buffer.from(Uint32Array.of(VERSION).buffer), kernel]);
    if (!status.isFile()) throw this.refusal("is not a plain file");
    if (status.size === 0) appendFileSync(this.file, header);
    const found = this.read(0, header.length);
    const differs = (end: number): boolean => !found.subarray(0, end).equals(header.subarray(0, end));
    if (differs(MAGIC.length)) throw this.refusal("is not a checkpoint");
    if (differs(header.length)) throw this.refusal("was written by another version of asymbayes");
    this.scan(header.length, status.size);
  }

  private refusal(reason: string): AsymbayesError {
    return new AsymbayesError("OPTION", `${JSON.stringify(this.path)} ${reason}. Name another file for --checkpoint.`);
  }

  private read(position: number, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(this.file, bytes, 0, length, position));
  }

  private scan(start: number, size: number): void {
    let position = start;
    while (position + ROWS <= size) {
      const length = this.read(position, ROWS).readUInt32LE(LENGTH);
      if (length > Math.min(LONGEST, size - position - ROWS)) break;
      const record = this.read(position, ROWS + length);
      if (record.readUInt32LE(CRC) !== crc32(record.subarray(LENGTH))) break;
      const [run, digest] = [record.readUInt32LE(RUN), Buffer.from(record.subarray(DIGEST, ROWS))];
      const saved = this.saved.get(run) ?? { digest, pieces: [], bytes: 0 };
      // Any other record comes from a second process that wrote at the same time.
      if (saved.digest.equals(digest) && record.readDoubleLE(OFFSET) === saved.bytes) {
        saved.pieces.push({ position: position + ROWS, length });
        saved.bytes += length;
        this.saved.set(run, saved);
      }
      position += ROWS + length;
    }
    if (position < size) this.tear = position;
  }

  private append(run: number, offset: number, digest: Buffer, rows: Float64Array): void {
    const record = Buffer.concat([Buffer.alloc(DIGEST), digest, bytesOf(rows)]);
    record.writeUInt32LE(rows.byteLength, LENGTH);
    record.writeUInt32LE(run, RUN);
    record.writeDoubleLE(offset, OFFSET);
    record.writeUInt32LE(crc32(record.subarray(LENGTH)), CRC);
    if (this.tear !== undefined) ftruncateSync(this.file, this.tear);
    this.tear = undefined;
    appendFileSync(this.file, record);
  }

  /** A call makes the same runs in the same order each time, so a run is known by its number. */
  async *open(run: Run): AsyncGenerator<Float64Array, void, void> {
    const { experiment, seed, span } = run;
    const number = this.runs++;
    const digest = digestOf([seed, span.first, experiment.width], experiment.job);
    const saved = this.saved.get(number) ?? { digest, pieces: [], bytes: 0 };
    if (!saved.digest.equals(digest)) throw this.refusal("holds another job: the model, the seed or an option differs");
    for (const { position, length } of saved.pieces) yield doublesOf(this.read(position, length));

    const done = saved.bytes / (8 * experiment.width);
    const rest = { first: span.first + done, wanted: () => span.wanted() - done };
    let offset = saved.bytes;
    for await (const rows of this.inner.open({ ...run, span: rest })) {
      await usingFile("write", this.path, () => this.append(number, offset, digest, rows));
      offset += rows.byteLength;
      yield rows;
    }
  }

  close(): void {
    fsyncSync(this.file);
    closeSync(this.file);
  }
}
