import fc from "fast-check";
import { expect, test } from "vitest";
import { codeLength, compress, decompress } from "../../../src/index.js";
import { failsWith, near } from "../../expectations.js";

const encoded = (text) => new TextEncoder().encode(text);
const text = encoded("abracadabra, abracadabra, ¡abracadabra!");
const hex = (bytes) => Buffer.from(bytes).toString("hex");

/** Calls `visit` with each bit and its nodes, from the empty context to the longest. */
function forEachBit(bytes, depth, visit) {
  const nodes = new Map();
  const padded = [...Array(depth).fill(0), ...bytes];
  for (const [i, byte] of bytes.entries()) {
    for (let left = 7; left >= 0; left--) {
      const path = Array.from({ length: depth + 1 }, (_, length) => {
        const key = `${padded.slice(i + depth - length, i + depth)} ${(256 + byte) >> (left + 1)}`;
        return nodes.get(key) ?? nodes.set(key, { counts: [0, 0], odds: 0 }).get(key);
      });
      const bit = (byte >> left) & 1;
      visit(bit, path);
      for (const { counts } of path) counts[bit]++;
    }
  }
}

/** The code as docs/reference/formats.md defines it, with every node made and in unbounded integers. */
function documentedCode(bytes, { depth, concentration }) {
  const clamp = (x, least, most) => Math.max(least, Math.min(x, most));
  const weightOf = (odds) => Math.round(2 ** 30 / (1 + 2 ** (-(clamp(odds >> 10, -2048, 2047) + 0.5) / 64)));
  function logOf(p) {
    const e = 31 - Math.clz32(p);
    return 65536 * e + Math.round(65536 * Math.log2((Math.floor(p * 2 ** (12 - e)) + 0.5) / 4096));
  }
  const a = BigInt(256 * concentration);
  let [low, range, shifts] = [0n, 2n ** 64n - 1n, 0];
  forEachBit(bytes, depth, (bit, path) => {
    const ofBit = (p) => Number(bit ? p : 2n ** 30n - p);
    const p = path.reduceRight((longer, node) => {
      const [zeros, ones] = node.counts.map(BigInt);
      const own = 1n + ((2n ** 30n - 1n) * (256n * ones + a)) / (256n * (zeros + ones) + 2n * a);
      if (longer === undefined) return own;
      const mixed = longer + (((own - longer) * BigInt(weightOf(node.odds))) >> 30n);
      node.odds = clamp(node.odds + logOf(ofBit(own)) - logOf(ofBit(longer)), -(2 ** 30), 2 ** 30);
      return mixed;
    }, undefined);
    const split = (range >> 30n) * (2n ** 30n - p);
    [low, range] = bit ? [low + split, range - split] : [low, split];
    for (; range < 2n ** 56n; shifts++) [low, range] = [low << 8n, range << 8n];
  });
  return ((low + 2n ** 56n - 1n) >> 56n).toString(16).padStart(2 * shifts + 2, "0");
}

/** −log₂ of the mixture, by the chain rule. */
function sequentialBits(bytes, { depth, concentration }) {
  let bits = 0;
  forEachBit(bytes, depth, (bit, path) => {
    const p = path.reduceRight((longer, node) => {
      const own = (node.counts[bit] + concentration) / (node.counts[0] + node.counts[1] + 2 * concentration);
      if (longer === undefined) return own;
      const weight = 1 / (1 + Math.exp(-node.odds));
      node.odds += Math.log(own / longer);
      return weight * own + (1 - weight) * longer;
    }, undefined);
    bits -= Math.log2(p);
  });
  return bits;
}

test("the code is the documented one, its ideal length is the mixture's, and it decodes", () => {
  const property = fc.property(
    fc.array(fc.constantFrom(0, 1, 16, 200, 255), { maxLength: 120, size: "max" }),
    fc.record({ depth: fc.constantFrom(0, 1, 3, 7, 32), concentration: fc.constantFrom(1 / 256, 0.125, 7, 1e6) }),
    (list, options) => {
      const bytes = Uint8Array.from(list);
      const code = compress(bytes, options);
      const { bits, error } = codeLength(bytes, options);
      expect(hex(code.subarray(26))).toBe(documentedCode(bytes, options));
      near(bits, sequentialBits(bytes, options), error + 1e-9);
      near(code.length, bits / 8 + 26.5, 1);
      expect(decompress(code)).toEqual(bytes);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("the entropy and the contexts are those of the full depth", () => {
  for (const order of [0, 1, 2]) {
    const [ofTrees, ofOrder] = [{ depth: order }, { order }].map((options) => codeLength(text, options));
    near(ofTrees.entropyBits, ofOrder.entropyBits, ofTrees.error + ofOrder.error);
    expect(ofTrees).toMatchObject({ contexts: ofOrder.contexts, asymptoticRedundancyBits: null });
  }
});

test("a stored file opens", () => {
  // Never regenerate this.
  const stored = "8941425a02033fc000000000000000000028cf529d92397499206173ae7558330bf01b2815806336415826fe";
  expect(decompress(Buffer.from(stored, "hex"))).toEqual(text);
});

test("a full tree starts afresh where it always has, on both sides", () => {
  let state = 1;
  const bytes = new Uint8Array(900_000).map(() => {
    state = (state * 48271) % 2147483647;
    return (state >> 8) & 1;
  });
  const code = compress(bytes, { depth: 24 });
  // Never regenerate this.
  expect(hex(code.subarray(-8))).toBe("abe793ca7963d51c");
  const { bits } = codeLength(bytes, { depth: 24 });
  near(code.length, bits / 8 + 26.5, 2);
  // Learning that seven bits are always 0 costs some 45 bits, and is done twice.
  expect(bits - bytes.length).toBeGreaterThan(80);
  expect(Buffer.compare(decompress(code), bytes)).toBe(0);
});

test("a changed, cut or lengthened code is refused", () => {
  const code = compress(text, { depth: 4 });
  for (let i = 0; i < code.length; i++) failsWith("DATA", () => decompress(code.with(i, code[i] ^ 4)));
  failsWith("DATA", () => decompress(code.subarray(0, -1)));
  failsWith("DATA", () => decompress(Uint8Array.of(...code, 0)));
});

test("depth has a limit, and excludes order", () => {
  failsWith("LIMIT", () => compress(text, { depth: 33 }));
  failsWith("OPTION", () => compress(text, { depth: 3, order: 1 }));
});

test("a formula for the redundancy that is negative is null", () => {
  expect(codeLength(text, { order: 2 }).asymptoticRedundancyBits).toBeNull();
});
