import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SIZES } from "../../bench/size.js";
import { kernelBytes } from "../../src/kernel/bytes.js";

test("the kernel is unpacked to the very bytes that were compiled", () => {
  const compiled = readFileSync(new URL("../../src/kernel/generated/kernel.wasm", import.meta.url));
  expect(Buffer.compare(kernelBytes(), compiled)).toBe(0);
});

test("the entry point is shipped in at most 150 KB gzipped, with its kernel and workers", () => {
  expect(SIZES[0].measure()).toBeLessThanOrEqual(150);
});
