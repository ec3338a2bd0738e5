// The kernel travels as ASCII that gzip makes a tenth smaller than it does the module itself (.build/kernel-text.js).
// Behind the module's length come four parts: the bytes in order of frequency; the module; and, taken out of that since
// they would break up its repeats, the index behind each local.get, set or tee, and the eight bytes behind each
// f64.const. The last three give a byte by its place in the first. A number below 85 takes one character, any other two.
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
  const order = new Uint8Array(256).map(() => next(0));
  const bytes = new Uint8Array(Number.parseInt(KERNEL_TEXT, 10));
  for (let at = 0; at < bytes.length; ) {
    const byte = order[next(1)];
    bytes[at++] = byte;
    if (byte >= 0x20 && byte <= 0x22) bytes[at++] = order[next(2)];
    if (byte === 0x44) for (let k = 0; k < 8; k++) bytes[at++] = order[next(3)];
  }
  return bytes;
}
