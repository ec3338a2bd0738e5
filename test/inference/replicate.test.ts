import { expect, test } from "vitest";
import { model, posterior } from "../../src/index.ts";
import { failsWith, near } from "../expectations.js";

const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const many = (found, count) => Array.from({ length: count }, (_, seed) => found.replicate({ seed }));

test("rows of one replicate share one draw of the parameters", () => {
  const sets = many(posterior(model("y ~ normal(mu, 1); mu ~ flat()"), [1, 3]), 2000);
  near(mean(sets.map(({ y }) => y[0])), 2, 0.1);
  near(mean(sets.map(({ y }) => (y[0] - 2) ** 2)), 1.5, 0.17);
  near(mean(sets.map(({ y }) => (y[0] - 2) * (y[1] - 2))), 0.5, 0.13);
});

test("a seed gives the same data set, which the model can read again", () => {
  const m = model(
    'y ~ poisson(exp(a + b * (arm == "B"))); observe z ~ normal(y, 0.01); a ~ normal(0, 2); b ~ normal(0, 2)',
  );
  const found = posterior(m, { y: [2, 9], z: [2, 9], arm: ["A", "B"] }, { counts: [1, 2] });
  const again = found.replicate({ seed: 4 });
  expect(again).toEqual(found.replicate({ seed: 4 }));
  expect(again.arm).toEqual(["A", "B", "B"]);
  near(again.z[2], again.y[2], 0.05);
  expect(posterior(m, again).n).toBe(3);
});

test("levels are drawn from their posterior", () => {
  const m = model("y ~ poisson(exp(u[g])); u[g] ~ normal(a, 2); a ~ normal(0, 1)");
  const found = posterior(m, { y: [100, 100, 3], g: ["high", "high", "low"] });
  const sets = many(found, 200);
  near(mean(sets.map(({ y }) => y[0])), 99.6, 3.5);
  const expected = Array.from({ length: 40 }, (_, y) => y * found.predictive({ y, g: "low" })).reduce((a, b) => a + b);
  near(mean(sets.map(({ y }) => y[2])), expected, 0.7);
});

test("a series goes on from its first rows, by its own new values", () => {
  const m = model("y ~ normal(lag(y, 2) + d, 1e-6); d ~ normal(10, 1e-12)");
  const { y } = posterior(m, [1, 2, 11, 12, 21.000005]).replicate();
  expect(Array.from(y, Math.round)).toEqual([1, 2, 11, 12, 21]);
  const walk = posterior(model("y ~ normal(lag(y) + d, 1); d ~ normal(0, 1e-9)"), new Array(21).fill(0));
  near(mean(many(walk, 300).map(({ y }) => y[20] ** 2)), 20, 6);
});

test("a likelihood that does not say how the data arose gives none", () => {
  const m = model("t ~ survival(exponential(r), event); r ~ gamma(1, 1)");
  failsWith("CONDITION", () => posterior(m, { t: [1, 2], event: [1, 0] }).replicate());
});
