import CRC32 from "crc-32";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { codeLength } from "../../../src/applications/coding/code-length.js";
import { compress, decompress } from "../../../src/applications/coding/compress.js";
import { withKernel } from "../../../src/kernel/instance.js";

const text = new TextEncoder().encode("abracadabra, abracadabra, ¡abracadabra!");
const hex = (bytes) => Buffer.from(bytes).toString("hex");
const refusal = (code) => expect.objectContaining({ code });

// This comes first, before any other test has grown the memory.
test("the kernel's memory does not grow with the data", () => {
  const memory = () => withKernel((kernel) => kernel.memory.buffer.byteLength);
  decompress(compress(text));
  const before = memory();
  decompress(compress(new Uint8Array(before + 1)));
  expect(memory()).toBe(before);
});

describe("stored files open in every release", () => {
  // Never regenerate these. A new format gets a new version and new lines.
  test.each([
    [
      { order: 0, concentration: 0.5 },
      "8941425a01003fe000000000000000000028cf529d9208ad21586163ad333cd8ab4821f5388a401c9a765d6be81098afcc919b9b18f0e030",
    ],
    [
      { order: 1, concentration: 0.01 },
      "8941425a01013f847ae147ae147b00000028cf529d92b75d3622616272618efebcc02b8b9b12d0d4e211ce3e9c18c854",
    ],
    [
      { order: 2, concentration: 0.3 },
      "8941425a01023fd333333333333300000028cf529d922a08967c61627261580222a457c07f6ecd6968ce00a0e034a019a69022454019694136625b",
    ],
  ])("%j", (_, stored) => {
    expect(decompress(Buffer.from(stored, "hex"))).toEqual(text);
  });

  test("many blocks, with a concentration that rounds to its least", () => {
    const stored = "8941425a01003f1a36e2eb1c432d000f42408735366436ff639ac839069aefd53745c57458e5ae";
    const bytes = new Uint8Array(1e6).map((_, i) => (i % 250_000 === 249_999 ? 7 : 200));
    expect(Buffer.compare(decompress(Buffer.from(stored, "hex")), bytes)).toBe(0);
  });
});

/** Seeded bytes, crowded toward 0 as `skew` grows. */
function noise(length, skew) {
  let state = 1;
  return new Uint8Array(length).map(() => {
    state = (state * 48271) % 2147483647;
    return 256 * (state / 2147483647) ** skew;
  });
}

/** The code as docs/reference/formats.md defines it, in unbounded integers. */
function documentedCode(bytes, { order, concentration }) {
  const tables = new Map();
  let [low, range, shifts, context] = [0n, 2n ** 64n - 1n, 0, 0];
  for (const byte of bytes) {
    const counts = tables.get(context) ?? Array(256).fill(0);
    const countBelow = (end) => counts.slice(0, end).reduce((sum, count) => sum + count, 0);
    const scale = 2 ** Math.clz32(countBelow(256) + 256 * Math.ceil(concentration));
    const prior = Math.max(1, Math.round(concentration * scale));
    const below = (end) => BigInt(countBelow(end) * scale + end * prior);
    const unit = range / below(256);
    low += unit * below(byte);
    range = unit * (below(byte + 1) - below(byte));
    for (; range < 2n ** 56n; shifts++) [low, range] = [low << 8n, range << 8n];
    counts[byte]++;
    tables.set(context, counts);
    context = (context * 256 + byte) % 256 ** order;
  }
  return ((low + 2n ** 56n - 1n) >> 56n).toString(16).padStart(2 * shifts + 2, "0");
}

/** A copy with a changed header that still passes its own checksum. */
function forged(compressed, change) {
  const copy = compressed.slice();
  const fields = new DataView(copy.buffer);
  change(fields);
  fields.setInt32(22, CRC32.buf(copy.subarray(0, 22)));
  return copy;
}

const mixtures = fc.record({
  order: fc.constantFrom(0, 1, 2),
  concentration: fc.constantFrom(1e-4, 0.01, 1 / 3, 0.5, 1, Math.PI, 1e6),
});
const shortInputs = fc.oneof(
  fc.uint8Array({ maxLength: 500, size: "max" }),
  fc.array(fc.constantFrom(0, 15, 16, 255), { maxLength: 500, size: "max" }).map((bytes) => Uint8Array.from(bytes)),
);

test("any bytes come back, from the code that the manual defines", () => {
  const property = fc.property(shortInputs, mixtures, (bytes, mixture) => {
    const compressed = compress(bytes, mixture);
    expect(hex(compressed.subarray(26))).toBe(documentedCode(bytes, mixture));
    expect(hex(decompress(compressed))).toBe(hex(bytes));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

describe.each([0, 1, 2])("at order %i, within 28 bytes of the ideal length and back", (order) => {
  test.each([
    ["empty", new Uint8Array(0)],
    ["one block of zeros", new Uint8Array(65_536)],
    ["constant, at the top of the range", new Uint8Array(300_001).fill(255)],
    ["random", noise(65_537, 1)],
    ["large", noise(4_000_000, 6).map((byte) => byte & 31)],
  ])("%s", (_, bytes) => {
    const compressed = compress(bytes, { order });
    const excess = compressed.length - codeLength(bytes, { order }).bits / 8;
    expect(excess).toBeGreaterThan(25.9);
    expect(excess).toBeLessThan(28);
    expect(Buffer.compare(decompress(compressed), bytes)).toBe(0);
  });
});

test("a view into a larger buffer is read from its own start", () => {
  const padded = Uint8Array.from([1, 2, 3, ...compress(text), 4]);
  expect(decompress(padded.subarray(3, -1))).toEqual(text);
});

describe("damage is DATA", () => {
  const compressed = compress(text, { order: 1 });

  test("any flipped bit", () => {
    for (let bit = 0; bit < 8 * compressed.length; bit++) {
      const copy = compressed.slice();
      copy[bit >> 3] ^= 1 << (bit & 7);
      expect(() => decompress(copy)).toThrow(refusal("DATA"));
    }
  });

  test("any cut, and a byte too many", () => {
    for (let length = 0; length < compressed.length; length++) {
      expect(() => decompress(compressed.subarray(0, length))).toThrow(refusal("DATA"));
    }
    expect(() => decompress(Uint8Array.from([...compressed, 0]))).toThrow(refusal("DATA"));
  });

  test("any code under a sound header of any order, concentration and length", () => {
    const headers = fc.tuple(fc.nat(2), fc.double({ min: 1e-4, max: 1e6, noNaN: true }), fc.nat(5000));
    const isRefused = ([order, concentration, length], code) => {
      const file = forged(Uint8Array.from([...compressed.subarray(0, 26), ...code]), (fields) => {
        fields.setUint8(5, order);
        fields.setFloat64(6, concentration);
        fields.setUint32(14, length);
      });
      expect(() => decompress(file)).toThrow(refusal("DATA"));
    };
    fc.assert(fc.property(headers, fc.uint8Array({ maxLength: 300, size: "max" }), isRefused), {
      seed: 1,
      numRuns: 200,
    });
  });

  test("a code past the end of the range", () => {
    expect(() => decompress(compressed.slice().fill(255, 26))).toThrow(/not the code/);
  });

  test.each([
    ["length", (fields) => fields.setUint32(14, 2 ** 30), /not the code of the 1073741824 bytes/],
    ["length past the limit", (fields) => fields.setUint32(14, 2 ** 32 - 1), /out of range/],
    ["order", (fields) => fields.setUint8(5, 3), /out of range/],
    ["concentration", (fields) => fields.setFloat64(6, Number.NaN), /out of range/],
    ["checksum", (fields) => fields.setUint32(18, 0), /contents fail/],
    ["version", (fields) => fields.setUint8(4, 3), /format 3/],
  ])("a forged %s", (_, change, message) => {
    expect(() => decompress(forged(compressed, change))).toThrow(
      expect.objectContaining({ code: "DATA", message: expect.stringMatching(message) }),
    );
  });
});

test("bad arguments are refused by kind", () => {
  for (const call of [compress, decompress, codeLength]) {
    expect(() => call("text")).toThrow(refusal("DATA"));
    expect(() => call(new Float64Array(3))).toThrow(refusal("DATA"));
    for (const options of [{ order: 3 }, { concentration: 0 }, { concentration: Number.NaN }, { level: 9 }]) {
      expect(() => call(text, options)).toThrow(refusal("OPTION"));
    }
  }
  expect(() => compress(new Uint8Array(2 ** 30 + 1))).toThrow(refusal("LIMIT"));
  expect(() => decompress(compress(text), { maxLength: text.length - 1 })).toThrow(refusal("LIMIT"));
});
