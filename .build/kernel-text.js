// Writes a module as the text that assembly/unpack.ts reads: LZMA, in characters of six bits each.
//
// What is compressed is the module in three parts, since the indices of locals and the constant doubles would break up
// the repeats in its code. Before them stand four u32, which are the whole length and the start of each part, and a
// byte for each opcode: 4 · (the bytes behind it) + (the part that has them).
import lzma from "lzma";

const [CODE, LOCALS, DOUBLES] = [0, 1, 2];
const HEADER = 16 + 256;
/** LZMA's strongest preset, and the length of its header, which the decoder has no need of. */
const [PRESET, LZMA_HEADER] = [9, 13];

/** The part that takes the bytes behind an opcode, and how many. A wrong guess costs only size. */
function operandsOf(opcode) {
  if (opcode >= 0x20 && opcode <= 0x22) return [LOCALS, 1];
  if (opcode >= 0x28 && opcode <= 0x3e) return [CODE, 2];
  if (opcode === 0x44) return [DOUBLES, 8];
  return [CODE, [0x02, 0x03, 0x04, 0x0c, 0x0d, 0x10, 0x23, 0x24, 0x41, 0x42, 0xfd].includes(opcode) ? 1 : 0];
}

function inParts(binary) {
  const parts = [[], [], []];
  for (let at = 0; at < binary.length; ) {
    const [part, count] = operandsOf(binary[at]);
    parts[CODE].push(binary[at++]);
    parts[part].push(...binary.subarray(at, at + count));
    at += count;
  }
  const places = [binary.length, 0, parts[CODE].length, parts[CODE].length + parts[LOCALS].length];
  const rules = Array.from({ length: 256 }, (_, opcode) => operandsOf(opcode)).map(([part, count]) => 4 * count + part);
  return [...new Uint8Array(Uint32Array.from(places, (place) => HEADER + place).buffer), ...rules, ...parts.flat()];
}

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

export function kernelText(binary) {
  const packed = Buffer.from(lzma.compress(inParts(binary), PRESET)).subarray(LZMA_HEADER);
  const digits = Array.from(packed.toString("base64").replaceAll("=", ""), (character) => BASE64.indexOf(character));
  // From "#" on, but for the five from the backslash to the backtick.
  return Buffer.from(digits.map((digit) => digit + (digit > 56 ? 40 : 35))).toString("ascii");
}
