// A tape is a record laid out as doubles, field after field. assembly/tape.ts is the other end.
import type { Kernel } from "./instance.js";
import { heapOf, joined, upload } from "./memory.js";
import type { Pointer } from "./pointer.js";

/** A number that the kernel holds in 32 bits. */
export type Integer<Values extends number = number> = Values;
export type Integers = ArrayLike<number>;
export type Doubles = ArrayLike<number>;

export class TapeWriter {
  readonly pieces: Doubles[] = [];

  number(value: number | boolean): void {
    this.pieces.push([Number(value)]);
  }

  numbers(values: Doubles): void {
    this.pieces.push([values.length], values);
  }

  list<Item>(items: readonly Item[], write: (item: Item) => void): void {
    this.number(items.length);
    for (const item of items) write(item);
  }

  optional<Item>(item: Item | undefined, write: (item: Item) => void): void {
    this.number(item !== undefined);
    if (item !== undefined) write(item);
  }
}

type Writer<Record> = (tape: TapeWriter, record: Record) => void;

function piecesOf<Record>(write: Writer<Record>, record: Record): Doubles[] {
  const tape = new TapeWriter();
  write(tape, record);
  return tape.pieces;
}

export const tapeOf = <Record>(write: Writer<Record>, record: Record): Float64Array => joined(piecesOf(write, record));

export const uploadRecord = <Record>(kernel: Kernel, write: Writer<Record>, record: Record): Pointer =>
  upload(kernel, piecesOf(write, record));

const compiledTapes = new WeakMap<object, Float64Array>();

/** As `uploadRecord`, for what is compiled once and run many times. The record must never change. */
export function uploadCompiled<Record extends object>(kernel: Kernel, write: Writer<Record>, record: Record): Pointer {
  let tape = compiledTapes.get(record);
  if (!tape) {
    tape = tapeOf(write, record);
    compiledTapes.set(record, tape);
  }
  return upload(kernel, [tape]);
}

/** Uploads a list behind its length, for `Tape.doubles`. */
export const uploadDoubles = (kernel: Kernel, values: Doubles): Pointer => upload(kernel, [[values.length], values]);

/** Reads a result out of the kernel's memory. The kernel must not run meanwhile. */
export class TapeReader {
  private readonly heap: Float64Array;
  private at: number;

  constructor(kernel: Kernel, result: Pointer) {
    this.heap = heapOf(kernel);
    this.at = result >>> 3;
  }

  number(): number {
    return this.heap[this.at++];
  }

  /** The tape holds only the address and the length of these, so that they are copied just once. */
  numbers(): Float64Array {
    const start = this.number() >>> 3;
    return this.heap.slice(start, start + this.number());
  }

  list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let count = this.number(); count > 0; count--) items.push(read());
    return items;
  }
}
