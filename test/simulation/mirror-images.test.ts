import { expect, test } from "vitest";
import { expansion, model, redundancy } from "../../src/index.js";

test.each([
  ["mix(w, normal(a, 1), normal(b, 1)); w ~ beta(2, 2)", { w: 0.3, a: -2, b: 2 }],
  ["mix(0.5, normal(a, 1), normal(b, 1))", { a: 1, b: 6 }],
])("a sample's evidence holds both labellings of %s, however narrow they are", async (likelihood, truth) => {
  const mixture = model(`x ~ ${likelihood}; a ~ normal(0, 5); b ~ normal(0, 5)`);
  const { value, expansion } = await redundancy(mixture, { truth, n: 1e6, replicates: 32 });
  expect(value).toBeCloseTo(expansion, 3);
});

test("hundreds of equal modes are summed or refused, and never cut short", async () => {
  const periodic = (reach) => model(`x ~ normal(sin(t), 1); t ~ uniform(-${reach}, ${reach})`);
  const options = { truth: { t: 0.3 }, n: 1e4 };
  expect(expansion(periodic(190), options).terms.equivalents).toBeCloseTo(-Math.log(121), 6);
  expect(() => expansion(periodic(1000), options)).toThrow(/same law/);
  await expect(redundancy(periodic(1000), { ...options, method: "simulation" })).rejects.toThrow(/400 or more modes/);
});
