import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { kernelBytes } from "../../src/kernel/bytes.js";

test("the kernel is unpacked to the very bytes that were compiled", () => {
  const compiled = readFileSync(new URL("../../src/kernel/generated/kernel.wasm", import.meta.url));
  expect(Buffer.compare(kernelBytes(), compiled)).toBe(0);
});
