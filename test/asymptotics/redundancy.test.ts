import { describe, expect, it } from "vitest";
import { AsymbayesError, model, redundancy, redundancyCurve } from "../../src/index.ts";
import { expectAgreement, normalExcess } from "./agreement.js";

const simulation = { method: "simulation" };
const normal = model("x ~ normal(mu, 2); mu ~ normal(0, 3)");
const cauchy = model("x ~ cauchy(mu, sigma); mu ~ normal(0, 10); sigma ~ lognormal(0, 1)");
const standard = { mu: 0, sigma: 1 };

describe.each([0, 1, 2])("with control variates of order %i", (controlVariates) => {
  const options = { ...simulation, controlVariates, tolerance: 0.01 };

  it.each([1, 100, 1e4, 1e8, 1e12])("meets the closed form of a normal mean at n = %d", async (n) => {
    expectAgreement(await redundancy(normal, { ...options, truth: { mu: 1 }, n }), normalExcess(n, 1, 2, 3), 0.015);
  });

  it.each([
    ["x ~ exponential(t); t ~ gamma(2, 1)", 2],
    ["x ~ poisson(t); t ~ gamma(2, 0.5)", 3.5],
    ["x ~ bernoulli(t); t ~ beta(0.5, 0.5)", 0.3],
  ])("meets the exact D_n of %s from n = 100 to 10¹²", async (text, t) => {
    for (const n of [100, 1e5, 1e12]) {
      const exact = await redundancy(model(text), { truth: { t }, n, method: "exact" });
      expectAgreement(await redundancy(model(text), { ...options, truth: { t }, n }), exact.value, 0.015);
    }
  });
});

it("gains from each order of control variates", async () => {
  const run = (controlVariates) => redundancy(cauchy, { truth: standard, n: 1000, replicates: 256, controlVariates });
  const [none, first, second] = [await run(0), await run(1), await run(2)].map(({ standardError }) => standardError);
  expect(first).toBeLessThan(none / 10);
  expect(second).toBeLessThan(first / 5);
});

it.each([
  ["x ~ cauchy(a, b); a ~ normal(0, 10); b ~ lognormal(0, 1)", { a: 0, b: 1 }],
  ["x ~ gumbel(a, b); a ~ normal(0, 10); b ~ lognormal(0, 1)", { a: 1, b: 2 }],
  ["x ~ beta(a, b); a ~ exponential(1); b ~ exponential(1)", { a: 2, b: 0.6 }],
  ["x ~ neg_binomial(a, b); a ~ exponential(0.2); b ~ exponential(0.5)", { a: 4, b: 2 }],
])("counts agree with observations for %s", async (text, truth) => {
  const run = (sampling) => redundancy(model(text), { truth, n: 400, sampling });
  const [counts, observations] = [await run("counts"), await run("observations")];
  expect([counts.sampling, observations.sampling]).toEqual(["counts", "observations"]);
  const standardError = Math.hypot(counts.standardError, observations.standardError);
  expectAgreement(
    { value: counts.value, standardError, error: counts.error + observations.error },
    observations.value,
    0.003,
  );
});

it.each([
  ["x ~ student_t(a, 0, b); a ~ gamma(2, 0.5); b ~ lognormal(0, 1)", { a: 4, b: 2 }],
  ["x ~ weibull(a, b); a ~ gamma(2, 0.5); b ~ lognormal(0, 1)", { a: 1.5, b: 2 }],
  ["x ~ logistic(a, b); a ~ normal(1e9, 5); b ~ lognormal(0, 1)", { a: 1e9 + 1, b: 2 }],
  ["x ~ geometric(a); a ~ truncate(normal(0, 1), 0, 1)", { a: 1e-4 }],
  ["x ~ truncate(normal(a, 1), 0, 4); a ~ normal(0, 5)", { a: 1 }],
])("D_n of %s tends to the expansion, so that D_n/n tends to 0", async (text, truth) => {
  for (const result of await redundancyCurve(model(text), { ...simulation, truth, sizes: [1e9, 1e12, 2 ** 53] })) {
    expect(Math.abs(result.value - result.expansion)).toBeLessThan(1e-4);
    expect(result.error).toBeLessThan(1e-4);
  }
});

it("adds n times the divergence for a misspecified model", async () => {
  const result = await redundancy(normal, { ...simulation, truth: "logistic(1, 2)", n: 1e4 });
  const spread = (2 * Math.PI) / Math.sqrt(3);
  const divergence = 0.5 * Math.log(8 * Math.PI) + spread ** 2 / 8 - Math.log(2) - 2;
  expectAgreement({ ...result, value: result.excess }, normalExcess(1e4, 1, 2, 3, spread), 1e-3);
  expect(result.value - result.excess).toBeCloseTo(1e4 * divergence, 7);
});

it("allows in a short run for the heavy tails that the controls leave", async () => {
  const m = model("x ~ exponential(t); t ~ gamma(2, 1)");
  const options = { truth: { t: 2 }, n: 100 };
  const { value: exact } = await redundancy(m, options);
  const scores = [];
  for (let seed = 1; seed <= 300; seed++) {
    const { value, standardError } = await redundancy(m, { ...options, ...simulation, replicates: 256, seed });
    scores.push(Math.abs(value - exact) / standardError);
  }
  expect(scores.filter((z) => z > 2).length).toBeLessThanOrEqual(18);
  expect(Math.max(...scores)).toBeLessThan(5);
});

it.each([
  ["inv_gamma(3, 1 / t)", "gamma(3, 1 / t)"],
  ["weibull(2, sqrt(t))", "exponential(1 / t)"],
  ["laplace(4, t)", "exponential(1 / t)"],
  ["half_normal(t)", "normal(0, t)"],
])("is exact for %s, which tells as much of t as %s", async (...laws) => {
  const options = { truth: { t: 1.5 }, n: 7, method: "exact" };
  const [a, b] = await Promise.all(laws.map((law) => redundancy(model(`x ~ ${law}; t ~ inv_gamma(2, 1)`), options)));
  expect(a.value).toBeCloseTo(b.value, 9);
});

it("has standard errors that miss by two about one time in twenty", async () => {
  const m = model("x ~ exponential(t); t ~ gamma(2, 1)");
  const options = { truth: { t: 2 }, n: 12 };
  const { value: exact } = await redundancy(m, { ...options, method: "exact" });
  const scores = [];
  for (let seed = 1; seed <= 120; seed++) {
    const { value, standardError } = await redundancy(m, { ...options, ...simulation, replicates: 256, seed });
    scores.push(Math.abs(value - exact) / standardError);
  }
  expect(scores.filter((z) => z > 2).length).toBeLessThanOrEqual(13);
  expect(scores.filter((z) => z > 1).length).toBeGreaterThanOrEqual(20);
  expect(Math.max(...scores)).toBeLessThan(5);
});

describe("a run", () => {
  const options = { truth: standard, n: 50, tolerance: 0.01 };

  it("is a function of its seed alone, whatever runs meanwhile", async () => {
    const alone = await redundancy(cauchy, { ...options, seed: 7 });
    const [together, other] = await Promise.all(
      [7, 8].map((seed) => redundancy(model(cauchy.text), { ...options, seed })),
    );
    expect(together).toEqual(alone);
    expect(other.value).not.toBe(alone.value);
  });

  it("takes the replicates that it is given", async () => {
    expect((await redundancy(cauchy, { truth: standard, n: 50, replicates: 100 })).replicates).toBe(100);
  });

  it("reports progress that ends at its result", async () => {
    const reports = [];
    const { value, standardError, replicates } = await redundancy(cauchy, {
      ...options,
      onProgress: (each) => reports.push(each),
    });
    expect(reports.length).toBeGreaterThan(3);
    expect(reports.at(-1)).toEqual({ n: 50, value, standardError, replicates, fraction: 1 });
  });

  it("stops for a signal with its reason, and the engine works on", async () => {
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error("enough"));
    const run = redundancy(cauchy, { ...options, tolerance: 2e-5, signal: controller.signal, onProgress });
    await expect(run).rejects.toThrow("enough");
    expect((await redundancy(cauchy, options)).standardError).toBeLessThanOrEqual(0.01);
  });

  it.each([{ maxReplicates: 300, tolerance: 1e-4 }, { tolerance: 1e-7 }])(
    "gives its estimate when %j cannot be met",
    async (limit) => {
      const run = redundancy(cauchy, { ...options, ...limit });
      await expect(run).rejects.toMatchObject({ code: "CONVERGENCE", estimate: expect.closeTo(4.53, 1) });
    },
  );

  it.each([
    { n: -1 },
    { n: 1.5 },
    { seed: 0.5 },
    { tolerance: 0 },
    { sampling: "rows" },
    { signal: {} },
    { replicate: 9 },
  ])("rejects %j", async (bad) => {
    await expect(redundancy(cauchy, { ...options, ...bad })).rejects.toMatchObject({ code: "OPTION" });
  });
});

it("keeps the other sizes of a curve when one fails", async () => {
  const m = model("x ~ laplace(mu, 1); mu ~ normal(0, 2)");
  const [none, huge, small] = await redundancyCurve(m, { truth: { mu: 0 }, sizes: [0, 1e12, 3], tolerance: 0.05 });
  expect(none).toMatchObject({ n: 0, value: 0, standardError: 0, expansion: null });
  expect(huge.failure).toBeInstanceOf(AsymbayesError);
  expect(huge).toMatchObject({ n: 1e12, failure: { code: "LIMIT" } });
  expect(small).toMatchObject({ n: 3, method: "simulation" });
});
