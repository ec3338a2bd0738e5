// Truths with lags, against formulas by hand.
import { describe, expect, test } from "vitest";
import * as library from "../../src/index.ts";
import { failsWith, near } from "../expectations.js";

const { codeLength, evidence, expansion, minimaxRedundancy, model, redundancy, sample, tailRate } = library;

const modelOf = (likelihood, ...names) =>
  model([likelihood, ...names.map((name) => `${name} ~ normal(0, 1)`)].join("; "));
const CHAIN = model("x ~ bernoulli(if(lag(x) == 1, q, p)); p ~ beta(0.5, 0.5); q ~ beta(0.5, 0.5)");
const FIRST = modelOf("y ~ normal(r * lag(y), 1)", "r");
const SECOND = modelOf("y ~ normal(r * lag(y) + q * lag(y, 2), 1)", "r", "q");
const THRESHOLD = modelOf("y ~ normal(if(lag(y) > 0, a, b) * lag(y), 1)", "a", "b");
const COUNTS = model("y ~ poisson(w + a * lag(y)); w ~ gamma(2, 1); a ~ gamma(2, 2)");

const limitAt = (m, truth, covariates) => expansion(m, { truth, covariates, n: 1000 });
/** The variance of a second-order autoregression whose noise has the variance 1. */
const varianceOf = (r, q) => (1 - q) / ((1 + q) * ((1 - q) ** 2 - r * r));

describe("the information is a mean over the stationary law", () => {
  test.each([
    ["a chain", CHAIN, { p: 0.2, q: 0.7 }, 0.6 / 0.16],
    ["a chain that seldom moves", CHAIN, { p: 1e-9, q: 1 - 3e-9 }, 0.75e9],
    [
      "a periodic chain with chances of 0",
      model("x ~ categorical([lag(x) > 0, if(lag(x) == 0, p, 0), if(lag(x) == 0, 1 - p, 0)]); p ~ beta(1, 1)"),
      { p: 0.3 },
      0.5 / 0.21,
    ],
    ["an autoregression", FIRST, { r: 0.999 }, 1 / (1 - 0.999 ** 2)],
    ["a coefficient of 1 whose roots are inside the circle", SECOND, { r: 1, q: -0.5 }, varianceOf(1, -0.5)],
    ["a season", modelOf("y ~ normal(r * lag(y, 12), 1)", "r"), { r: 0.6 }, 1 / 0.64],
    ["heavy noise", modelOf("y ~ student_t(5, r * lag(y), 1)", "r"), { r: 0.6 }, (0.75 * (5 / 3)) / 0.64],
    ["heavy noise and many lags", modelOf("y ~ logistic(r * lag(y, 3), 1)", "r"), { r: 0.6 }, Math.PI ** 2 / 9 / 0.64],
    ["a threshold that changes nothing", THRESHOLD, { a: 0.6, b: 0.6 }, 0.5 / 0.64],
    ["a driven series", modelOf("y ~ normal(r * lag(y) + x, 1)", "r"), { r: 0.5 }, 1.25 / 0.75, { x: [-0.5, 0.5] }],
    ["a covariate with a memory", modelOf("y ~ normal(b * x, 1)", "b"), { b: 1 }, 4 / 3, "x ~ normal(0.5 * lag(x), 1)"],
    ["a lagged covariate", modelOf("y ~ normal(b * lag(x, 2), 1)", "b"), { b: 1 }, 1 / 3, "x ~ uniform(0, 1)"],
    ["two series", modelOf("x ~ normal(r * lag(y), 1); observe y ~ normal(0.5 * lag(x), 1)", "r"), { r: 0.5 }, 4 / 3],
  ])("for %s", (_, m, truth, wanted, covariates) => {
    const { I, error } = limitAt(m, truth, covariates);
    near(I[0][0] / wanted, 1, 2 * error + 1e-7);
    expect(error).toBeLessThan(1e-3);
  });

  test("for counts, whose mean is w/(1 − a)", () => {
    const { I } = limitAt(COUNTS, { w: 1, a: 0.5 });
    // θᵀIθ is the mean of the rate.
    near(I[0][0] + I[0][1] + 0.25 * I[1][1], 2, 1e-9);
  });
});

describe("under a misspecified model I is the long-run variance of the score", () => {
  test.each([
    ["a mean of an autoregression", modelOf("y ~ normal(m, 1)", "m"), "y ~ normal(0.5 * lag(y), 1)", 4],
    ["a coin for a chain", model("x ~ bernoulli(p); p ~ beta(1, 1)"), "x ~ bernoulli(0.2 + 0.5 * lag(x))", 3 / 0.24],
    // The score is yₜyₜ₋₁, and the two interleaved series are independent.
    ["one lag for a second", FIRST, "y ~ normal(0.5 * lag(y, 2), 1)", 3 * (4 / 3) ** 2],
  ])("%s", (_, m, truth, wanted) => near(limitAt(m, truth).I[0][0], wanted, 1e-8));

  test.each([
    [2000, "observations"],
    [1e9, "counts"],
  ])("which D_n shows at n = %d", async (n, sampling) => {
    const options = { truth: "y ~ normal(0.5 * lag(y, 2), 1)", n };
    const found = await redundancy(FIRST, { ...options, tolerance: 0.02, workers: 1 });
    near(found.excess, 0.5 * Math.log((4 / 3) * n) - 2, 4 * found.standardError + found.error + 20 / n);
    expect(found.sampling).toBe(sampling);
  });
});

test.each([
  ["a random walk", FIRST, { r: 1 }],
  ["small coefficients with a root outside the circle", SECOND, { r: 0.6, q: 0.6 }],
  ["a walk with heavy steps", FIRST, "y ~ cauchy(lag(y), 1)"],
  ["a walk behind a threshold", THRESHOLD, { a: 1, b: 1 }],
  ["an explosion on one side", THRESHOLD, { a: 1.1, b: 0.5 }],
  ["counts that drift", COUNTS, { w: 1, a: 1 }],
  ["a chain with two traps", CHAIN, { p: 0, q: 1 }],
])("%s has no stationary law", (_, m, truth) => {
  failsWith("CONDITION", () => sample(m, { truth, n: 5 }));
  expect(() => limitAt(m, truth)).toThrow(/no single stationary law/);
});

test("D_n of a small chain is exact, from a stationary start", async () => {
  const { value, error, method } = await redundancy(CHAIN, { truth: { p: 0.2, q: 0.7 }, n: 12 });
  near(value, 1.110510877946, error + 1e-11);
  expect([method, error < 1e-6]).toEqual(["exact", true]);
});

test("so is that of three states, whose evidence is a product over the state that is left", async () => {
  const chances = [0, 1, 2].map((state) => `if(lag(x) == ${state}, stay, (1 - stay) / 2)`);
  const m = model(`x ~ categorical([${chances}]); stay = if(lag(x) == 0, a, if(lag(x) == 1, b, c))
    a ~ beta(2, 1); b ~ beta(1, 1); c ~ beta(1, 2)`);
  const { value, error } = await redundancy(m, { truth: { a: 0.8, b: 0.5, c: 0.2 }, n: 15, method: "exact" });
  near(value, 0.6500033567959, error + 1e-11);
});

test("D_n of a short autoregression starts from the stationary law", async () => {
  const m = model("y ~ normal(r * lag(y), 1); r ~ normal(0, 0.5)");
  const { value, standardError } = await redundancy(m, { truth: { r: 0.9 }, n: 10, tolerance: 0.005, workers: 1 });
  near(value, 1.886245764004, 4 * standardError);
});

test.each([
  ["an autoregression", FIRST, { r: 0.7 }, 600],
  ["a chain", modelOf("y ~ bernoulli(inv_logit(a + b * lag(y)))", "a", "b"), { a: -1, b: 2 }, 2000],
])("the cubic controls on the paths of %s leave the mean where it is", async (_, m, truth, n) => {
  const options = { truth, n, sampling: "observations", workers: 1 };
  const controlled = await redundancy(m, { ...options, tolerance: 0.002 });
  // A fixed number of replicates takes only the controls whose means are exact.
  const plain = await redundancy(m, { ...options, replicates: 8000 });
  expect(controlled.standardError ** 2 * controlled.replicates).toBeLessThan(0.75 * plain.standardError ** 2 * 8000);
  near(controlled.value, plain.value, 4 * Math.hypot(controlled.standardError, plain.standardError));
});

test("independent rows stand for a series only in the mean", async () => {
  const options = { truth: { r: 0.6 }, n: 1e9, workers: 1 };
  await expect(library.logRatioLaw(FIRST, options)).rejects.toMatchObject({ code: "LIMIT" });
  await expect(redundancy(FIRST, { ...options, n: 50, sampling: "counts" })).rejects.toMatchObject({
    code: "CONDITION",
  });
});

test("a tail may reach past the unit circle", () => {
  near(tailRate(FIRST, { truth: { r: 0.6 }, parameter: "r", epsilon: 0.5 }).upper, 0.125 / 0.64, 1e-9);
});

test("in the Jeffreys integral each θ has its own stationary law", () => {
  const integralOf = (m) => Math.exp(minimaxRedundancy(m, { n: 1000 }).logJeffreysIntegral);
  near(integralOf(CHAIN), 4 * 0.915965594177219, 1e-5);
  near(integralOf(model("y ~ normal(r * lag(y), 1); r ~ uniform(-1, 1)")), Math.PI, 1e-5);
  failsWith("CONDITION", () => integralOf(FIRST));
});

test("a chain's code is that of its transition counts, with a state that never occurs too", () => {
  const flat = model("x ~ bernoulli(if(lag(x) == 1, q, p)); p ~ beta(1, 1); q ~ beta(1, 1)");
  near(evidence(flat, [0, 1, 1, 0, 0]).logEvidence, -Math.log(36), 1e-6);
  near(evidence(flat, [0, 0, 0, 0]).logEvidence, -Math.log(4), 1e-6);
  const code = codeLength(CHAIN, sample(CHAIN, { truth: { p: 0.2, q: 0.7 }, n: 1e5 }));
  near(code.asymptoticRedundancyBits, code.redundancyBits, 1e-3);
  expect([code.n, code.contexts]).toEqual([1e5, 2]);
});
