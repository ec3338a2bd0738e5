// Writes a module as the ASCII that src/kernel/bytes.ts describes and reads.
const [FIRST, DIGITS, SHORT] = [40, 87, 85];

const digitsOf = (rank) =>
  rank < SHORT ? [rank] : [SHORT + Math.floor((rank - SHORT) / DIGITS), (rank - SHORT) % DIGITS];
const written = (ranks) => Buffer.from(ranks.flatMap(digitsOf).map((digit) => FIRST + digit)).toString("ascii");

export function kernelText(binary) {
  const [code, locals, doubles] = [[], [], []];
  for (let at = 0; at < binary.length; ) {
    const byte = binary[at++];
    code.push(byte);
    const [part, count] = byte === 0x44 ? [doubles, 8] : [locals, byte >= 0x20 && byte <= 0x22 ? 1 : 0];
    part.push(...binary.subarray(at, at + count));
    at += count;
  }
  const counts = new Array(256).fill(0);
  for (const byte of [...code, ...locals, ...doubles]) counts[byte]++;
  const order = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const parts = [code, locals, doubles].map((bytes) => bytes.map((byte) => order.indexOf(byte)));
  return [binary.length, ...[order, ...parts].map(written)].join(" ");
}
