import { describe, expect, test } from "vitest";
import { model, mutualInformation } from "../../src/index.js";
import { near } from "../expectations.js";
import { expectAgreement } from "./agreement.js";

const harmonic = (k) => Array.from({ length: k }, (_, i) => 1 / (i + 1)).reduce((a, b) => a + b);

describe("the mutual information", () => {
  test("of a normal mean is ½ log(1 + nτ²/σ²)", async () => {
    const result = await mutualInformation(model("x ~ normal(m, 2); m ~ normal(1, 3)"), { n: 50 });
    expect(result).toMatchObject({ method: "exact", standardError: 0 });
    near(result.value, 0.5 * Math.log(1 + 112.5), Math.min(result.error, 1e-6));
    near(result.expansion, 0.5 * Math.log(112.5), 1e-5);
  });

  test("of one symbol under a flat prior is log k less the mean entropy", async () => {
    const { value, error } = await mutualInformation(model("x ~ categorical(p); p ~ dirichlet(500, 1)"), { n: 1 });
    near(value, Math.log(500) - (harmonic(500) - 1), Math.min(error, 1e-6));
  });

  test("approaches its expansion", async () => {
    const m = model("x ~ categorical(p); p ~ dirichlet([1, 2, 3])");
    const { value, expansion } = await mutualInformation(m, { n: 1e9 });
    near(value, expansion, 1e-5);
  });

  test.each([
    ["x ~ bernoulli(p); p ~ beta(0.5, 0.5)", 200],
    ["x ~ bernoulli(p); p ~ mix(0.5, discrete([0.5], [1]), beta(1, 1))", 20],
    ["x ~ poisson(r); r ~ discrete([1, 2], [0.5, 0.5])", 5],
    ["x ~ normal(m, sqrt(v)); m ~ normal(0, sqrt(v / 2)); v ~ inv_gamma(3, 2)", 100],
  ])(
    "of %s is the same by quadrature and by simulation",
    async (text, n) => {
      const m = model(text);
      const { value } = await mutualInformation(m, { n, method: "exact" });
      expectAgreement(await mutualInformation(m, { n, method: "simulation", tolerance: 0.01 }), value, 0.012);
    },
    60_000,
  );

  test("is simulated where D_n has no exact form, and can be aborted where it has", async () => {
    const cauchy = model("x ~ cauchy(m, 1); m ~ normal(0, 2)");
    expect((await mutualInformation(cauchy, { n: 20, replicates: 64 })).method).toBe("simulation");
    await expect(mutualInformation(cauchy, { n: 20, method: "exact" })).rejects.toMatchObject({ code: "CONDITION" });
    const slow = mutualInformation(model("x ~ bernoulli(p); p ~ jeffreys(0, 1)"), {
      n: 1e4,
      signal: AbortSignal.timeout(1),
    });
    await expect(slow).rejects.toMatchObject({ name: "TimeoutError" });
  });
});

test.each([
  ["a θ that is rare under the prior", "x ~ bernoulli(p); p ~ discrete([0.1, 0.9], [0.998, 0.002])", 100, 0.002],
  ["a prior that is nearly all on one law", "x ~ bernoulli(p); p ~ beta(0.001, 1)", 100, 0.005],
  ["θ at which an outcome is rare", "x ~ bernoulli(p); p ~ beta(0.01, 0.01)", 1, 0.005],
])("a simulated mutual information accounts for %s", async (_, text, n, tolerance) => {
  const m = model(text);
  const { value } = await mutualInformation(m, { n, method: "exact" });
  for (const seed of [1, 2, 3]) {
    expectAgreement(await mutualInformation(m, { n, method: "simulation", tolerance, seed }), value, 1.5 * tolerance);
  }
});
