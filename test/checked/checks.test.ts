import { expect, test } from "vitest";
import { withKernel } from "../../src/kernel/instance.js";

test("the kernel of these tests has its checks on, and says where one fails", () => {
  expect(() => withKernel((kernel) => kernel.__new(2 ** 30, 1))).toThrow(/^abort: Allocation too large at .*\.ts:\d+/);
});
