import { readLengths } from "./generated/results.js";
import { type Kernel, withKernel } from "./instance.js";
import type { Pointer } from "./pointer.js";
import type { Lengths } from "./results.js";
import { TapeReader } from "./tape.js";

export interface Mixture {
  /** Whether it is over all context trees of up to `order` bytes, and not for contexts of just so many. */
  readonly overTrees: boolean;
  readonly order: number;
  readonly concentration: number;
}

/** Data passes through the kernel in blocks, so that its memory does not grow with the data. */
const BLOCK = 1 << 16;
/** The coder works on this many bytes of code at once. The last of a code's windows holds one byte and zeros. */
const WINDOW = 8;
/** The carry, the most code that a block can take, and a window. */
const codeRoom = (count: number, { overTrees }: Mixture) => 1 + (overTrees ? 32 : 4) * count + WINDOW;
const BUFFER_CLASS = 1;

const view = (kernel: Kernel, start: Pointer, length: number) => new Uint8Array(kernel.memory.buffer, start, length);

function forEachBlock(kernel: Kernel, bytes: Uint8Array, use: (block: Pointer, count: number) => void): void {
  const buffer = kernel.__new(BLOCK, BUFFER_CLASS);
  for (let start = 0; start < bytes.length; start += BLOCK) {
    const block = bytes.subarray(start, start + BLOCK);
    view(kernel, buffer, BLOCK).set(block);
    use(buffer, block.length);
  }
}

/** The kernel's predictor for so many bytes, and its two functions for a block. */
function predictorOf(kernel: Kernel, { overTrees, order, concentration }: Mixture, length: number) {
  return overTrees
    ? ([kernel.newWeighting(order, concentration, length), kernel.encodeByTrees, kernel.decodeByTrees] as const)
    : ([kernel.newMixture(order, concentration), kernel.encodeBlock, kernel.decodeBlock] as const);
}

function carryInto(pieces: Uint8Array[]): void {
  for (const piece of pieces.toReversed()) {
    for (let i = piece.length - 1; i >= 0; i--) if (piece[i]++ < 255) return;
  }
}

/** The range code of `bytes`, in pieces. */
export function encode(bytes: Uint8Array, mixture: Mixture): Uint8Array[] {
  return withKernel((kernel) => {
    const coder = kernel.newCoder();
    const [predictor, encodeBlock] = predictorOf(kernel, mixture, bytes.length);
    const output = kernel.__new(codeRoom(BLOCK, mixture), BUFFER_CLASS);
    const pieces: Uint8Array[] = [];
    const collect = (write: () => number) => {
      view(kernel, output, 1)[0] = 0;
      const written = view(kernel, output, 1 + write());
      if (written[0]) carryInto(pieces);
      pieces.push(written.slice(1));
    };
    forEachBlock(kernel, bytes, (block, count) => collect(() => encodeBlock(coder, predictor, block, count, output)));
    collect(() => kernel.finishEncoding(coder, output));
    return pieces;
  });
}

/**
 * The `length` bytes that `code` stands for, in pieces, or undefined if `encode` gives this code for no such bytes.
 * It stops within a block of where the code runs out, so a false `length` is never allocated.
 */
export function decode(code: Uint8Array, length: number, mixture: Mixture): Uint8Array[] | undefined {
  return withKernel((kernel) => {
    const coder = kernel.newCoder();
    const [predictor, , decodeBlock] = predictorOf(kernel, mixture, length);
    const input = kernel.__new(codeRoom(BLOCK, mixture), BUFFER_CLASS);
    const output = kernel.__new(BLOCK, BUFFER_CLASS);
    const loadCode = (start: number, room: number) =>
      view(kernel, input, room)
        .fill(0)
        .set(code.subarray(start, start + room));
    const end = code.length + WINDOW - 1;
    const pieces: Uint8Array[] = [];
    loadCode(0, WINDOW);
    kernel.startDecoding(coder, input);
    let position = WINDOW;
    for (let done = 0; done < length; done += BLOCK) {
      const count = Math.min(BLOCK, length - done);
      loadCode(position, codeRoom(count, mixture));
      const taken = decodeBlock(coder, predictor, input, count, output);
      position += taken;
      if (taken < 0 || position > end) return undefined;
      pieces.push(view(kernel, output, count).slice());
    }
    return position === end && kernel.endsAsEncoded(coder) ? pieces : undefined;
  });
}

export function idealLengths(bytes: Uint8Array, { overTrees, order, concentration }: Mixture): Lengths {
  return withKernel((kernel) => {
    if (overTrees) {
      const counter = kernel.newTreeLengths(order, concentration, bytes.length);
      forEachBlock(kernel, bytes, (block, count) => kernel.countInTree(counter, block, count));
      return readLengths(new TapeReader(kernel, kernel.treeLengths(counter)));
    }
    const counts = kernel.newContexts(order);
    forEachBlock(kernel, bytes, (block, count) => kernel.countBlock(counts, block, count));
    return readLengths(new TapeReader(kernel, kernel.idealLengths(counts, concentration)));
  });
}
