// Models that break the theorem's conditions. Each true value is worked out beside its test.
import { expect, it } from "vitest";
import { model, redundancy } from "../../src/index.ts";
import { expectAgreement, normalExcess } from "./agreement.js";

const { log, exp, PI } = Math;
const simulate = (text, options) => redundancy(model(text), { method: "simulation", tolerance: 0.01, ...options });

it("the two-sided exponential follows the expansion with I = J = 1, under Condition 4 alone", async () => {
  const result = await simulate("x ~ laplace(mu, 1); mu ~ normal(0, 2)", { truth: { mu: 0 }, n: 2000 });
  expect(result.expansion).toBeCloseTo(0.5 * log(2000 / (2 * PI * Math.E)) + 0.5 * log(8 * PI), 9);
  expect(result.sampling).toBe("panels");
  expectAgreement(result, result.expansion, 0.012);
});

it("on the boundary D_n exceeds the formula by 1", async () => {
  // Half the posterior is cut off, which adds −E log Φ(Z) = 1.
  const result = await simulate("x ~ normal(mu, 1); mu ~ uniform(0, 2)", { truth: { mu: 0 }, n: 1e6 });
  expectAgreement(result, 0.5 * log(1e6 / (2 * PI * Math.E)) + log(2) + 1, 0.012);
  expect(result.expansion).toBeNull();
});

it("a moving support makes D_n grow like log n", async () => {
  // With w = 1/(t log 100) and M the largest observation, m = M⁻ⁿ/(n log 100), and E log(M/θ₀) = −1/n.
  const result = await simulate("x ~ uniform(0, t); t ~ density(-log(t), 0.1, 10)", { truth: { t: 2 }, n: 200 });
  expectAgreement(result, log(200 * log(100)) - 1, 0.012);
});

it("an atom at θ₀ makes D_n tend to −log w(θ₀)", async () => {
  const result = await simulate("x ~ cauchy(mu, 1); mu ~ poisson(2)", { truth: { mu: 3 }, n: 1e4 });
  expectAgreement(result, -log((exp(-2) * 8) / 6), 1e-5);
});

it("so does the spike of a spike and slab", async () => {
  const result = await simulate("x ~ normal(mu, 1); mu ~ mix(0.2, discrete([0], [1]), normal(0, 1))", {
    truth: { mu: 0 },
    n: 1e10,
  });
  expect(result.value).toBeCloseTo(-log(0.2), 3);
});

it("a prior that excludes θ₀ makes D_n grow like n", async () => {
  // The integral is its end point's: e^(−n/2)/n.
  const result = await simulate("x ~ normal(mu, 1); mu ~ uniform(1, 2)", { truth: { mu: 0 }, n: 1e6 });
  expectAgreement(result, 5e5 + log(1e6), 0.012);
});

it("equivalent modes leave D_n log 2 below (1.4), which is then only a bound", async () => {
  const result = await simulate("x ~ normal(t^2, 1); t ~ normal(0, 2)", { truth: { t: 1.5 }, n: 1e6 });
  const formula = 0.5 * log((9 * 1e6) / (2 * PI * Math.E)) + 0.5 * log(8 * PI) + 1.5 ** 2 / 8;
  expect(result.value).toBeCloseTo(formula - log(2), 4);
  expect(result.expansion).toBeCloseTo(formula - log(2), 8);
});

it("a parameter that is not identified adds nothing", async () => {
  const result = await simulate("x ~ normal(a + b, 1); a ~ normal(0, 3); b ~ normal(0, 4)", {
    truth: { a: 1, b: 1 },
    n: 1e4,
  });
  expectAgreement(result, normalExcess(1e4, 2, 1, 5), 1e-4);
});
