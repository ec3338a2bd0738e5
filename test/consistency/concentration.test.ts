import { describe, expect, it } from "vitest";
import { concentration, model, sampleSize } from "../../src/index.ts";
import { logNormalCdf } from "../../src/kernel/math.ts";
import { expectAgreement } from "../asymptotics/agreement.js";

const { exp, log, sqrt, PI } = Math;
const normal = model("x ~ normal(mu, 1); mu ~ normal(0, 1)");
const tail = { truth: { mu: 0 }, parameter: "mu", epsilon: 0.5 };

/** The mean over samples of a function of the normal model's log tail, which depends on the sample's mean alone. */
function overSamples(n, f) {
  const step = 1e-3;
  let mean = 0;
  for (let z = -8; z < 8; z += step) {
    const [edge, center] = [0.5 * sqrt(n + 1), z * sqrt(n / (n + 1))];
    const logTail = log(exp(logNormalCdf(center - edge)) + exp(logNormalCdf(-center - edge)));
    mean += (step * f(logTail) * exp(-0.5 * z * z)) / sqrt(2 * PI);
  }
  return mean;
}

it.each([5, 60, 1000])("meets the exact mean exponent and the probability (2.6) at n = %i", async (n) => {
  const [result] = await concentration(normal, { ...tail, sizes: [n], r: 0.1 });
  expectAgreement(
    result,
    overSamples(n, (logTail) => -logTail / n),
    0.002,
  );
  expectAgreement(
    { ...result.probability, error: 1e-3 },
    overSamples(n, (logTail) => Number(logTail > -0.1 * n)),
    0.02,
  );
});

it.each([
  ["an asymmetric family", "x ~ exponential(t); t ~ gamma(2, 1)", { t: 2 }, 1, 0.5 - log(1.5)],
  ["the Cauchy, far out", "x ~ cauchy(t, 1); t ~ normal(0, 100)", { t: 0 }, 30, log(1 + 225)],
  ["a nuisance scale", "x ~ normal(t, s); t ~ normal(0, 5); s ~ lognormal(0, 1)", { t: 1, s: 2 }, 3, 0.5 * log(3.25)],
  [
    "counts, with one tail empty",
    "x ~ bernoulli(t); t ~ beta(0.5, 0.5)",
    { t: 0.2 },
    0.3,
    0.2 * log(0.4) + 0.8 * log(1.6),
  ],
])("converges to the rate for %s", async (_, text, truth, epsilon, rate) => {
  const [middle, large] = await concentration(model(text), { truth, parameter: "t", epsilon, sizes: [1e3, 1e9] });
  expect(large.rate).toBeCloseTo(rate, 7);
  expect(Math.abs(large.value - rate)).toBeLessThan(1e-4);
  expect(Math.abs(middle.value - rate)).toBeGreaterThan(10 * Math.abs(large.value - rate));
  expect(Math.abs(middle.value - rate)).toBeLessThan(0.02);
});

it("follows a likelihood with kinks by observations", async () => {
  const m = model("x ~ laplace(mu, 1); mu ~ normal(0, 2)");
  const [result] = await concentration(m, { ...tail, sizes: [2000] });
  expect(result.sampling).toBe("observations");
  expect(Math.abs(result.value - (exp(-0.5) - 0.5))).toBeLessThan(0.015);
});

it("gives empty tails an infinite exponent", async () => {
  const m = model("x ~ bernoulli(p); p ~ uniform(0, 1)");
  const [result] = await concentration(m, { truth: { p: 0.5 }, parameter: "p", epsilon: 0.6, sizes: [10] });
  expect(result).toMatchObject({ value: Infinity, rate: Infinity });
});

describe("the size for a tail", () => {
  it("brackets the n at which the exact assurance is reached", async () => {
    const { n, range, asymptotic } = await sampleSize(normal, {
      ...tail,
      delta: 0.01,
      assurance: 0.8,
      tolerance: 0.01,
    });
    const assurance = (size) => overSamples(size, (logTail) => Number(logTail < log(0.01)));
    expect(Math.abs(assurance(n) - 0.8)).toBeLessThan(0.04);
    expect(assurance(range[0])).toBeLessThan(0.8);
    expect(assurance(range[1])).toBeGreaterThan(0.8);
    expect(asymptotic).toBeCloseTo(8 * log(100), 6);
  });

  it("does not exist where the tail holds the true law too", async () => {
    const m = model("x ~ normal(mu^2, 1); mu ~ normal(0, 2)");
    await expect(sampleSize(m, { ...tail, truth: { mu: 1 }, delta: 0.01 })).rejects.toMatchObject({
      code: "CONDITION",
    });
  });
});

describe("a tail that the truth rules out", () => {
  const below = { truth: { t: 0.9 }, parameter: "t", epsilon: 0.2 };
  const uniform = (end) => model(`x ~ uniform(0, t); t ~ uniform(0, ${end})`);

  it("counts in the exponent until an observation rules it out too", async () => {
    // At n = 2 the posterior is proportional to 1/t² from the larger observation on.
    let exact = 0;
    for (let top = 0.45e-4; top < 0.9; top += 0.9e-4) {
      const mass = Math.max(0, 1 / top - 1 / 0.7) + (1 / 1.1 - 1 / 2);
      exact -= 1e-4 * (top / 0.9) * log(mass / (1 / top - 1 / 2));
    }
    const [result] = await concentration(uniform(2), { ...below, sizes: [2], tolerance: 0.005 });
    expectAgreement(result, exact, 0.01);
  });

  it("has its probability (2.6) where the rate is infinite", async () => {
    const [{ value, probability }] = await concentration(uniform(1), { ...below, sizes: [2], r: 10 });
    expect(value).toBe(Infinity);
    expectAgreement({ ...probability, error: 0 }, (0.7 / 0.9) ** 2, 0.02);
  });

  it("needs as many observations as refute it", async () => {
    const coin = model("x ~ bernoulli(p); p ~ discrete([0, 0.1], [0.5, 0.5])");
    const options = { truth: { p: 0.1 }, parameter: "p", epsilon: 0.05, delta: 0.01, assurance: 0.5 };
    // 0.9⁷ < ½ < 0.9⁶
    expect((await sampleSize(coin, options)).n).toBe(7);
  });
});

it("follows a truth whose draws round onto an end", async () => {
  const options = { truth: { t: 0.01 }, parameter: "t", epsilon: 0.01, sizes: [50], tolerance: 0.002 };
  const [[rounded], [plain]] = await Promise.all(
    ["beta(1, t)", "exponential(t)"].map((law) => concentration(model(`x ~ ${law}; t ~ gamma(1, 1)`), options)),
  );
  expect(rounded.rate).toBeCloseTo(1 - Math.LN2, 8);
  expectAgreement({ ...rounded, error: rounded.error + plain.error + 4 * plain.standardError }, plain.value, 0.02);
});
