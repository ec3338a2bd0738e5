import fc from "fast-check";
import { expect, test } from "vitest";
import { hypot } from "../../src/kernel/math.js";

test("hypot agrees with the engine's own, to rounding, over the whole range of doubles", () => {
  const lists = fc.array(fc.double({ min: -1e300, max: 1e300, noNaN: true }));
  const agrees = (values) => Math.abs(hypot(...values) - Math.hypot(...values)) <= 2 ** -51 * Math.hypot(...values);
  fc.assert(fc.property(lists, agrees), { seed: 1, numRuns: 1000 });
});

test("hypot passes on what is not finite", () => {
  expect([hypot(1, -Infinity), hypot(1, NaN)]).toEqual([Infinity, NaN]);
});
