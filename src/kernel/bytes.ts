// The kernel travels as ASCII that gzip makes a tenth smaller than it does the module itself (.build/kernel-text.js).
// Behind the module's length come four parts. The first is the module, less what would break up its repeats: the
// indices of locals, which are the second, and the constant doubles, which are the third. They give a byte by its rank
// in frequency. The last part has the byte of each rank, and then for each opcode 4 · (bytes behind it) + (their part).
// A number below 85 takes one character, and any other two.
import { KERNEL_TEXT } from "./generated/binary.js";

const [FIRST, DIGITS, SHORT] = [40, 87, 85];

export function kernelBytes(): Uint8Array<ArrayBuffer> {
  const text = new TextEncoder().encode(KERNEL_TEXT);
  const places: number[] = [];
  for (let part = 0; part < 4; part++) places.push(text.indexOf(32, places.at(-1)) + 1);
  const next = (part: number): number => {
    const digit = text[places[part]++] - FIRST;
    return digit < SHORT ? digit : SHORT + (digit - SHORT) * DIGITS + text[places[part]++] - FIRST;
  };
  const table = new Uint8Array(512).map(() => next(3));
  const bytes = new Uint8Array(Number.parseInt(KERNEL_TEXT, 10));
  for (let at = 0; at < bytes.length; ) {
    const opcode = table[next(0)];
    const rule = table[256 + opcode];
    bytes[at++] = opcode;
    for (let left = rule >> 2; left > 0; left--) bytes[at++] = table[next(rule & 3)];
  }
  return bytes;
}
