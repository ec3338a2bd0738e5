import { expect, test } from "vitest";
import { withKernel } from "../../src/kernel/instance.js";
import { exp } from "../../src/kernel/math.js";
import { doublesAt, upload } from "../../src/kernel/memory.js";

/** Just under 1 GB, which costs nothing while it is not written to. */
const HUGE = 2 ** 27 - 1000;

test("an address above 2 GB can be written and read", () => {
  withKernel((kernel) => {
    for (const count of [HUGE, HUGE, 1e4]) kernel.allocate(count);
    const start = upload(kernel, [[1, 2]]);
    expect(start).toBeGreaterThan(2 ** 31);
    expect([...doublesAt(kernel, start | 0, 2)]).toEqual([1, 2]);
  });
});

test.each([
  ["a block of 4 GB", [2 ** 29]],
  ["a block just over the runtime's limit", [2 ** 27 - 1]],
  ["blocks whose sum would wrap round", [HUGE, HUGE, HUGE, HUGE, HUGE]],
])("%s ends in LIMIT, and the kernel works on", (_, counts) => {
  const job = () => withKernel((kernel) => counts.map((count) => kernel.allocate(count)));
  expect(job).toThrow(expect.objectContaining({ code: "LIMIT" }));
  expect(exp(0)).toBe(1);
});
