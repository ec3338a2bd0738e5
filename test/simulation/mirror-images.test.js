import { expect, test } from "vitest";
import { model, redundancy } from "../../src/index.js";

test.each([
  ["mix(w, normal(a, 1), normal(b, 1)); w ~ beta(2, 2)", { w: 0.3, a: -2, b: 2 }],
  ["mix(0.5, normal(a, 1), normal(b, 1))", { a: 1, b: 6 }],
])("a sample's evidence holds both labellings of %s, however narrow they are", async (likelihood, truth) => {
  const mixture = model(`x ~ ${likelihood}; a ~ normal(0, 5); b ~ normal(0, 5)`);
  const { value, expansion } = await redundancy(mixture, { truth, n: 1e6, replicates: 32 });
  expect(value).toBeCloseTo(expansion, 3);
});
