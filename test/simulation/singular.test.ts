import { expect, it } from "vitest";
import { model, redundancy } from "../../src/index.js";

it("takes no control variate from a score that is only rounding", async () => {
  const m = model("x ~ mix(w, normal(0, 1), normal(b, 1)); w ~ beta(2, 2); b ~ normal(0, 3)");
  const options = { truth: { w: 0.4, b: 0 }, n: 200, replicates: 128 };
  const controlled = await redundancy(m, options);
  const plain = await redundancy(m, { ...options, controlVariates: 0 });
  expect(Math.abs(controlled.value - plain.value)).toBeLessThan(4 * plain.standardError);
});
