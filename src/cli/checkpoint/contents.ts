// The runs that a checkpoint's records add up to.
import { doublesOf } from "../../cluster/digest.js";
import { type CheckpointFile, DESCRIPTION, type Entry, ROWS, VERSION } from "./file.js";
import type { Job } from "./job.js";

/** What version 2 says of a run. */
export interface Description {
  readonly release: string;
  readonly job: Job;
  readonly n: number;
  readonly seed: number;
  /** The number of its first replicate. */
  readonly first: number;
  readonly columns: readonly string[];
}

/** Consecutive rows, by their place in bytes among those of the run, and in the file. */
interface Piece {
  readonly offset: number;
  readonly length: number;
  readonly position: number;
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/** The rows of one run. Damage, or another run that supplied some, leaves gaps between them. */
export class StoredRun {
  /** The length of a row. */
  readonly width: number;
  readonly replicates: number;
  /** In order, and without overlap. */
  private readonly pieces: Piece[] = [];

  constructor(
    private readonly file: CheckpointFile,
    /** Only version 2 has a digest that covers the kernel. */
    readonly digest: string | undefined,
    readonly description: Description | undefined,
    pieces: Piece[],
  ) {
    // Version 1 does not say how long a row is, but records hold whole rows, and the first batch of a run is one row.
    const common = (): number => pieces.reduce((bytes, { offset, length }) => gcd(gcd(bytes, offset), length), 0);
    this.width = description?.columns.length ?? common() / 8;
    let [end, total] = [0, 0];
    // Two processes may have written the same rows.
    for (const { offset, length, position } of pieces.sort((a, b) => a.offset - b.offset)) {
      const known = Math.max(0, end - offset);
      if (known >= length) continue;
      this.pieces.push({ offset: offset + known, length: length - known, position: position + known });
      [end, total] = [offset + length, total + length - known];
    }
    this.replicates = total / (8 * this.width);
  }

  /** The first piece that ends behind this row. */
  private pieceFrom(index: number): Piece | undefined {
    let [low, high] = [0, this.pieces.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.pieces[middle].offset + this.pieces[middle].length > 8 * this.width * index) high = middle;
      else low = middle + 1;
    }
    return this.pieces[low];
  }

  /** The first row that is stored, from this one on. */
  nextIndex(index: number): number {
    return Math.max(index, (this.pieceFrom(index)?.offset ?? Infinity) / (8 * this.width));
  }

  /** Some rows, starting with this one, which must be stored. */
  rowsFrom(index: number): Float64Array {
    const { offset, length, position } = this.pieceFrom(index) as Piece;
    const skipped = 8 * this.width * index - offset;
    return doublesOf(this.file.read(position + skipped, length - skipped));
  }

  *rows(): Generator<[index: number, row: Float64Array]> {
    const { width } = this;
    for (let index = this.nextIndex(0); index < Infinity; index = this.nextIndex(index)) {
      const rows = this.rowsFrom(index);
      for (let at = 0; at < rows.length; at += width) yield [index++, rows.subarray(at, at + width)];
    }
  }
}

export interface Contents {
  /** A file of version 1 becomes one of version 2 when rows are added to it. */
  readonly version: number;
  readonly runs: readonly StoredRun[];
}

export function contentsOf(file: CheckpointFile): Contents {
  const runs = new Map<string, { digest?: string; description?: Description; pieces: Piece[] }>();
  let { version } = file;
  for (const { kind, offset, digest, body, position } of file.entries()) {
    const isCurrent = kind === ROWS || kind === DESCRIPTION;
    if (isCurrent) version = VERSION;
    const key = isCurrent ? digest : `${kind} ${digest}`;
    const run = runs.get(key) ?? { digest: isCurrent ? digest : undefined, pieces: [] };
    runs.set(key, run);
    if (kind === DESCRIPTION) run.description ??= JSON.parse(body.toString());
    else run.pieces.push({ offset, length: body.length, position });
  }
  const filled = [...runs.values()].filter(({ pieces }) => pieces.length > 0);
  return {
    version,
    runs: filled.map(({ digest, description, pieces }) => new StoredRun(file, digest, description, pieces)),
  };
}

export function descriptionEntry(digest: string, description: Description): Entry {
  const text = JSON.stringify(description);
  const body = Buffer.alloc(8 * Math.ceil(Buffer.byteLength(text) / 8), " ");
  body.write(text);
  return { kind: DESCRIPTION, offset: 0, digest, body };
}

export const replicatesIn = (runs: readonly StoredRun[]): number =>
  runs.reduce((sum, { replicates }) => sum + replicates, 0);
