import fc from "fast-check";
import { expect, test } from "vitest";
import { codeLength } from "../../../src/index.js";

/** The chain rule, a byte at a time, and the likelihood at the final frequencies. */
function sequentialLengths(bytes, { order, concentration }) {
  const counts = new Map();
  const seen = (key) => counts.get(key) ?? 0;
  const padded = [0, 0, ...bytes];
  const keys = bytes.map((byte, i) => {
    const context = padded.slice(i + 2 - order, i + 2).join();
    return [context, `${context}:${byte}`];
  });
  let bits = 0;
  for (const [context, pair] of keys) {
    bits -= Math.log2((seen(pair) + concentration) / (seen(context) + 256 * concentration));
    for (const key of [context, pair]) counts.set(key, seen(key) + 1);
  }
  return { bits, entropyBits: keys.reduce((sum, [context, pair]) => sum - Math.log2(seen(pair) / seen(context)), 0) };
}

test("the closed form equals the sum of the sequential code lengths, within its error", () => {
  const property = fc.property(
    fc.array(fc.constantFrom(0, 1, 16, 200, 255), { maxLength: 200, size: "max" }),
    fc.record({ order: fc.constantFrom(0, 1, 2), concentration: fc.constantFrom(1e-4, 0.5, 1, 7.3, 1e6) }),
    (bytes, mixture) => {
      const result = codeLength(Uint8Array.from(bytes), mixture);
      const { bits, entropyBits } = sequentialLengths(bytes, mixture);
      expect(Math.abs(result.bits - bits)).toBeLessThanOrEqual(result.error);
      expect(Math.abs(result.entropyBits - entropyBits)).toBeLessThanOrEqual(result.error);
      expect(Math.abs(result.redundancyBits - (bits - entropyBits))).toBeLessThanOrEqual(result.error);
      expect(result.error).toBeLessThan(mixture.concentration > 10 ? 0.1 : 1e-7);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [256, 0.5],
  [256, 2],
  [3, 0.5],
  [3, 0.05],
])("with %i values and concentration %f, the redundancy nears its formula as 1/n", (values, concentration) => {
  const gap = (n) => {
    const result = codeLength(
      new Uint8Array(n).map((_, i) => i % values),
      { concentration },
    );
    return result.redundancyBits - result.asymptoticRedundancyBits;
  };
  expect(gap(76_800) / gap(768_000)).toBeCloseTo(10, 1);
});
