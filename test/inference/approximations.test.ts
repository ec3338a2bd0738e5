import { expect, test } from "vitest";
import { evidence, model } from "../../src/index.js";

const shortcuts = (text, data, counts) => evidence(model(text), data, { counts, method: "adaptive" });
const LOG_2PI = Math.log(2 * Math.PI);

test("Laplace's approximation is exact for a normal posterior", () => {
  const { laplace, logEvidence } = shortcuts("y ~ normal(a + b * t, 1); a ~ normal(0, 3); b ~ normal(1, 2)", {
    y: [1, 3, 2, 6],
    t: [0, 1, 2, 3],
  });
  expect(laplace).toBeCloseTo(logEvidence, 6);
});

test("both are taken in the parameters as written", () => {
  const { laplace, bic } = shortcuts("x ~ exponential(r); r ~ gamma(2, 1)", [0.5, 1, 2.5]);
  // r⁴e^(−5r) peaks at 0.8, with curvature 25/4.
  expect(laplace).toBeCloseTo(4 * Math.log(0.8) - 4 + 0.5 * (LOG_2PI - Math.log(25 / 4)), 6);
  expect(bic).toBeCloseTo(3 * Math.log(0.75) - 3 - 0.5 * Math.log(3), 9);
});

test("BIC counts every parameter and every repeat", () => {
  const { bic } = shortcuts("x ~ normal(mu, s); mu ~ normal(0, 1); s ~ lognormal(0, 1)", [1, 5], [500, 500]);
  expect(bic).toBeCloseTo(-500 * (LOG_2PI + Math.log(4) + 1) - Math.log(1000), 8);
});

test.each([
  ["x ~ bernoulli(p); p ~ uniform(0, 1)", [1, 1, 1], 0],
  ["x ~ uniform(0, r); r ~ exponential(1)", [1, 2, 0.5], -3 * Math.LN2],
  ["x ~ laplace(mu, 1); mu ~ normal(0, 10)", [0, 1, 3], -3 - 3 * Math.LN2],
  ["x ~ laplace(mu, 1); mu ~ normal(0, 10)", [-1, 1], -2 - 2 * Math.LN2],
  ["x ~ normal(mu, 1); mu ~ half_normal(1)", [-1, 1], -1 - LOG_2PI],
])("%s has a BIC, but at an end or between kinks no Laplace approximation", (text, data, greatest) => {
  const { laplace, bic } = shortcuts(text, data);
  expect(laplace).toBeNull();
  expect(bic).toBeCloseTo(greatest - 0.5 * Math.log(data.length), 8);
});

test("an unbounded likelihood has no BIC", () => {
  expect(shortcuts("x ~ normal(mu, s); mu ~ normal(0, 1); s ~ lognormal(0, 1)", [2, 2]).bic).toBeNull();
  expect(shortcuts("x ~ normal(mu, s); mu ~ normal(0, 1); s ~ lognormal(0, 1)", [0.1]).bic).toBeNull();
  expect(shortcuts("x ~ exponential(r); r ~ gamma(2, 1)", [0, 0]).bic).toBeNull();
});

test("under complete separation BIC uses the likelihood's bound", () => {
  const { bic } = shortcuts("y ~ bernoulli(inv_logit(b * t)); b ~ normal(0, 2)", { y: [0, 1], t: [-1, 1] });
  expect(bic).toBeCloseTo(-0.5 * Math.LN2, 8);
});
