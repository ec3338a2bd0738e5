// Writes a module as the ASCII that src/kernel/bytes.ts describes and reads.
const [FIRST, DIGITS, SHORT] = [40, 87, 85];
const [CODE, LOCALS, DOUBLES] = [0, 1, 2];

/** The part that takes the bytes behind an opcode, and how many. A wrong guess costs only size. */
function operandsOf(opcode) {
  if (opcode >= 0x20 && opcode <= 0x22) return [LOCALS, 1];
  if (opcode >= 0x28 && opcode <= 0x3e) return [CODE, 2];
  if (opcode === 0x44) return [DOUBLES, 8];
  return [CODE, [0x02, 0x03, 0x04, 0x0c, 0x0d, 0x10, 0x23, 0x24, 0x41, 0x42, 0xfd].includes(opcode) ? 1 : 0];
}

const digitsOf = (number) =>
  number < SHORT ? [number] : [SHORT + Math.floor((number - SHORT) / DIGITS), (number - SHORT) % DIGITS];
const written = (numbers) => Buffer.from(numbers.flatMap(digitsOf).map((digit) => FIRST + digit)).toString("ascii");

export function kernelText(binary) {
  const parts = [[], [], []];
  for (let at = 0; at < binary.length; ) {
    const [part, count] = operandsOf(binary[at]);
    parts[CODE].push(binary[at++]);
    parts[part].push(...binary.subarray(at, at + count));
    at += count;
  }
  const counts = new Array(256).fill(0);
  for (const byte of binary) counts[byte]++;
  const order = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const rules = [...counts.keys()].map(operandsOf).map(([part, count]) => 4 * count + part);
  const ranked = parts.map((bytes) => bytes.map((byte) => order.indexOf(byte)));
  return [binary.length, ...[...ranked, [...order, ...rules]].map(written)].join(" ");
}
