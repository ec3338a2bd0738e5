import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { kernelBytes } from "../../src/kernel/bytes.js";

test("the kernel that is embedded is the one in kernel.wasm", () => {
  const compiled = readFileSync(new URL("../../dist/kernel.wasm", import.meta.url));
  expect(Buffer.compare(kernelBytes(), compiled)).toBe(0);
});
