// Each of these gives a wrong number with a tiny error when it is done the obvious way.
import { expect, it } from "vitest";
import { expansion, model, redundancy } from "../../src/index.ts";
import { expectAgreement } from "./agreement.js";

const simulate = (text, options) => redundancy(model(text), { method: "simulation", ...options });
const CAUCHY = "x ~ cauchy(mu, sigma); mu ~ normal(0, 10); sigma ~ lognormal(0, 1)";

it("the ties among counts grow no spike in a mixture with a free scale", async () => {
  const text = "x ~ mix(0.5, normal(0, 1), normal(mu, s)); mu ~ normal(3, 2); s ~ exponential(1)";
  const options = { truth: { mu: 4, s: 1 }, n: 300, tolerance: 0.005 };
  const [counts, observations] = [
    await simulate(text, options),
    await simulate(text, { ...options, sampling: "observations" }),
  ];
  expect(counts.sampling).toBe("counts");
  expect(Math.abs(counts.value - observations.value)).toBeLessThan(
    4 * Math.hypot(counts.standardError, observations.standardError) + 0.003,
  );
});

it("a rare outcome is waited for", async () => {
  const result = await simulate("x ~ bernoulli(p); p ~ beta(0.5, 0.5)", { truth: { p: 1e-6 }, n: 100 });
  expect(result.standardError).toBeGreaterThan(0);
  expectAgreement(result, 2.8752478047, 5e-4);
});

it("a rare outcome that a short run cannot see is counted in the error", async () => {
  const result = await simulate("x ~ bernoulli(p); p ~ beta(0.5, 0.5)", {
    truth: { p: 1e-6 },
    n: 100,
    replicates: 256,
  });
  expectAgreement(result, 2.8752478047, 0.01);
});

it("a loose tolerance still takes enough replicates for its standard error", async () => {
  expect((await simulate(CAUCHY, { truth: { mu: 0, sigma: 1 }, n: 1e4, tolerance: 1 })).replicates).toBe(256);
});

it("the rule's own error is not multiplied by n, as a run without controls shows", async () => {
  const text = "x ~ gumbel(mu, b); mu ~ normal(0, 5); b ~ half_normal(3)";
  const result = await simulate(text, { truth: { mu: 1, b: 2 }, n: 1e15, controlVariates: 0, tolerance: 0.015 });
  expectAgreement(result, result.expansion, 0.03);
});

it("nor is rounding", async () => {
  const result = await simulate(CAUCHY, { truth: { mu: 0.3, sigma: 1.7 }, n: 1e14, tolerance: 1e-5 });
  expectAgreement(result, result.expansion, 2e-5);
});

it("a kink has curvature, and is never sampled by counts", async () => {
  const m = model("x ~ laplace(mu, 1); mu ~ normal(0, 2)");
  expect(expansion(m, { truth: { mu: 0 }, n: 10 }).J[0][0]).toBeCloseTo(1, 10);
  await expect(redundancy(m, { truth: { mu: 0 }, n: 1e4, sampling: "counts" })).rejects.toMatchObject({
    code: "CONDITION",
  });
});

it.each([3, 4])("a Student truth with %i degrees of freedom has no finite I", (nu) => {
  const m = model("x ~ normal(mu, sigma); mu ~ normal(0, 5); sigma ~ lognormal(0, 1)");
  expect(() => expansion(m, { truth: `student_t(${nu}, 0, 1)`, n: 100 })).toThrow(/I is infinite/);
});

it.each([0.1, 0.002])(
  "beta draws of shape %d, which round onto 1, tell as much as their exponential logs",
  async (t) => {
    for (const n of [30, 1e12]) {
      const [exact, found] = await Promise.all(
        ["exponential(t)", "beta(1, t)"].map((law) =>
          redundancy(model(`x ~ ${law}; t ~ gamma(2, 1)`), { truth: { t }, n, tolerance: 0.01 }),
        ),
      );
      expectAgreement(found, exact.value, 0.012);
    }
  },
);

it.each([
  ["beta(a, b)", "beta(0.1, 0.1)"],
  ["gamma(a, b)", { a: 0.002, b: 1 }],
])("%s at %j meets its expansion, on a rule that holds the whole law", async (law, truth) => {
  const m = model(`x ~ ${law}; a ~ exponential(1); b ~ exponential(1)`);
  const result = await redundancy(m, { truth, n: 1e8, replicates: 256 });
  expectAgreement(result, result.expansion, 0.003);
});

it("a far mode that rarely wins is counted", async () => {
  const text = "x ~ mix(0.49, normal(m, 1), normal(-m, 1)); m ~ normal(0, 3)";
  const options = { truth: { m: 2 }, n: 30000 };
  const short = await simulate(text, { ...options, replicates: 256 });
  // It takes 1.2e-3 off D_n, from 4e-4 of the samples.
  expect(short.error).toBeGreaterThan(1e-3);
  const full = await simulate(text, options);
  expect(full.replicates).toBeGreaterThan(5e4);
  expectAgreement(full, full.expansion - 1.2e-3, 1e-3);
});
