import type { Kernel } from "./instance.js";
import type { Pointer } from "./pointer.js";

/** Weighted rows, column by column. */
export interface Points {
  readonly count: number;
  readonly columns: readonly Float64Array[];
  /** None of them is zero. Left out, all are 1. */
  readonly weights?: Float64Array;
}

export const NO_POINTS: Points = { count: 0, columns: [] };

export function joined(pieces: readonly ArrayLike<number>[]): Float64Array {
  const all = new Float64Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    all.set(piece, at);
    at += piece.length;
  }
  return all;
}

let view: { readonly of: Kernel; readonly doubles: Float64Array } | undefined;

/** All of the kernel's memory, with address a at index a >>> 3. It goes empty when that grows, so it must be used at once. */
export function heapOf(kernel: Kernel): Float64Array {
  if (view?.of !== kernel || view.doubles.length === 0)
    view = { of: kernel, doubles: new Float64Array(kernel.memory.buffer) };
  return view.doubles;
}

/** A window on the heap. */
export function doublesAt(kernel: Kernel, start: Pointer, count: number): Float64Array {
  return new Float64Array(heapOf(kernel).buffer, start >>> 0, count);
}

/** Copies lists into the kernel, one behind the other. */
export function upload(kernel: Kernel, lists: readonly ArrayLike<number>[]): Pointer {
  let count = 0;
  for (const list of lists) count += list.length;
  const start = kernel.allocate(count);
  const heap = heapOf(kernel);
  let at = start >>> 3;
  for (const list of lists) {
    heap.set(list, at);
    at += list.length;
  }
  return start;
}

export function uploadPoints(kernel: Kernel, { count, columns, weights }: Points): Pointer {
  return kernel.newPoints(count, upload(kernel, columns), weights ? upload(kernel, [weights]) : 0);
}

/** A copy of an array that the kernel has returned. */
export const download = (kernel: Kernel, array: Pointer): Float64Array =>
  doublesAt(kernel, kernel.startOf(array), kernel.lengthOf(array)).slice();
